// The entities of a job: its own rows, or those that keep a query company.
#include <algorithm>

#include "ours/calls.hpp"
#include "workload/inputs.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

void add_entity(Job &job, tuff_entity_kind kind, tuff_dvec3 center, tuff_vec3 half) {
    tuff_entity_def &def = job.entities.emplace_back(tuff_default_entity_def());
    def.kind = kind;
    def.center = center;
    def.half = half;
}

/** Of each thousand, one is a giant, ten are large and three hundred are dropped items. */
tuff_vec3 mixed_size(size_t row) {
    size_t place = row % 1000;
    float half = place == 0 ? 8.0f : place <= 10 ? 1.5f : 0.125f;
    return place <= 310 ? tuff_vec3{half, half, half} : player_half;
}

void add_rows(Job &job) {
    const Batch &in = job.steps.back();
    for (size_t row = 0; row < job.rows; row++) {
        add_entity(job, TUFF_ENTITY_MOVER, position_at(in, row),
                   job.mixed_sizes ? mixed_size(row) : player_half);
        job.entities.back().velocity = {in.vector.x[row] / tick_seconds, 0.0f,
                                        in.vector.z[row] / tick_seconds};
    }
}

void add_standing(Job &job, tuff_entity_kind kind, tuff_vec3 half, uint64_t seed) {
    for (tuff_dvec3 place : job.stage->standing_places(job.company_size, half, seed)) {
        add_entity(job, kind, place, half);
    }
}

/** A box twice as wide as the world. */
void add_large(Job &job, tuff_entity_kind kind, double bottom, float height) {
    auto side = static_cast<float>(job.stage->source.generated.size);
    add_entity(job, kind, {side / 2, bottom + height / 2, side / 2}, {side, height / 2, side});
}

void stand_rows_at(Job &job, double height) {
    for (Batch &step : job.steps) {
        std::fill(step.position.y.begin(), step.position.y.end(), height + job.half.y);
        std::fill(step.vector.y.begin(), step.vector.y.end(),
                  -gravity * tick_seconds * tick_seconds);
    }
}

} // namespace

void make_entities(Job &job) {
    constexpr tuff_vec3 boat_half{0.6875f, 0.28125f, 0.6875f};
    switch (job.company) {
    case Company::none:
        if (job.kind == Kind::pairs || job.kind == Kind::crowd || job.kind == Kind::frame) {
            add_rows(job);
        }
        break;
    case Company::far_solid:
        add_entity(job, TUFF_ENTITY_SOLID, {-5000.0, 64.0, -5000.0}, boat_half);
        break;
    case Company::boats:
        add_standing(job, TUFF_ENTITY_SOLID, boat_half, 2);
        break;
    case Company::players: // With the seed that placed the rows.
        add_standing(job, TUFF_ENTITY_MOVER, player_half, 1);
        break;
    case Company::large_area:
        add_large(job, TUFF_ENTITY_AREA, 0.0, 2 * DEMO_HEIGHT);
        break;
    case Company::large_solid:
        add_large(job, TUFF_ENTITY_SOLID, DEMO_HEIGHT - 2, 1.0f);
        stand_rows_at(job, DEMO_HEIGHT - 1);
        break;
    }
}

} // namespace bench
