// The inputs of work on entities alone that needs no world.
#include "workload/inputs.hpp"
#include "workload/random.hpp"

namespace bench {

void make_hunt(Job &job) {
    Random random;
    Batch &batch = job.steps.emplace_back();
    batch.position.resize(job.rows);
    batch.vector.resize(job.rows);
    for (size_t row = 0; row < job.rows; row++) {
        tuff_entity_def &def = job.entities.emplace_back(tuff_default_entity_def());
        def.center = {random.between(0, 512), random.between(48, 80), random.between(0, 512)};
        def.collision_layers = row % 100 == 0 ? hunted_layer : hunted_layer << 1;
        batch.position.set(row, def.center.x, def.center.y, def.center.z);
    }
}

void make_heap(Job &job) {
    Batch &batch = job.steps.emplace_back();
    batch.position.resize(job.rows);
    batch.vector.resize(job.rows);
    job.entities.assign(job.rows, tuff_default_entity_def());
}

} // namespace bench
