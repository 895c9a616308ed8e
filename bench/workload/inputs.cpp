#include "workload/inputs.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "ours/calls.hpp"
#include "workload/arenas.hpp"
#include "workload/fleet.hpp"
#include "workload/random.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

constexpr float walking_speed = 4.3f;
constexpr double eyes_above_center = 0.72;

/** The half extents of a job's box, or of the box around its sphere. */
tuff_vec3 size_of(const Job &job) {
    return job.radius > 0.0f ? tuff_vec3{job.radius, job.radius, job.radius} : job.half;
}

/** Standing players, raised by `lift` and shifted by up to `scatter`, each with a direction. */
Batch around_players(const Job &job, double lift, float scatter) {
    Random random;
    Batch batch;
    batch.position.resize(job.rows);
    batch.vector.resize(job.rows);
    size_t row = 0;
    for (tuff_dvec3 place :
         job.is_aboard ? places_aboard(job) : job.stage->standing_places(job.rows, size_of(job))) {
        tuff_vec3 shift = random.in_cube(scatter), direction = random.direction();
        batch.position.set(row, place.x + shift.x, place.y + lift + shift.y, place.z + shift.z);
        batch.vector.set(row++, direction.x, direction.y, direction.z);
    }
    return batch;
}

/** Players who walk straight on, fall off ledges, and take a new bearing at a wall. */
class Walkers {
  public:
    /** With a fleet they walk on that alone, and slide, since its decks slope. */
    Walkers(const Job &job, const tuff_entities *ships)
        : now(around_players(job, 0.0, 0.0f)), stage(*job.stage), fleet(ships), half(job.half),
          flags(job.rows, TUFF_BLOCKED_SIDEWAYS | TUFF_MOVE_GROUNDED) {
        steer();
    }

    void tick() {
        tuff_moves moves = moves_of(now, half);
        tuff_mover mover = walking_mover(fleet ? Kind::move_slide : Kind::move_axes);
        tuff_move_results out{};
        out.center = positions_out(now.position);
        out.flags = flags.data();
        stage.context.check(tuff_move_boxes(
            stage.context.get(), fleet ? nullptr : stage.world.get(), fleet, &moves, &mover, &out));
        steer();
    }

    Batch now; /**< Where each one is, and its motion in the coming tick. */

  private:
    void steer() {
        const float stride = walking_speed * tick_seconds;
        for (size_t row = 0; row < flags.size(); row++) {
            float fall = flags[row] & TUFF_MOVE_GROUNDED ? 0.0f : now.vector.y[row];
            if (flags[row] & TUFF_BLOCKED_SIDEWAYS) {
                tuff_vec3 bearing = random.bearing(0.0f);
                now.vector.set(row, stride * bearing.x, 0.0f, stride * bearing.z);
            }
            now.vector.y[row] = fall - gravity * tick_seconds * tick_seconds;
        }
    }

    const Stage &stage;
    const tuff_entities *fleet;
    tuff_vec3 half;
    std::vector<uint16_t> flags;
    Random random;
};

/** Every contender replays the same recorded ticks, so a difference cannot grow from one tick to
 *  the next, and there are too many rows for a branch predictor to learn. */
std::vector<Batch> record_walk(const Job &job, int skipped, int recorded) {
    const auto fleet = job.is_aboard ? launch_fleet(job.stage->context, job.company_size) : nullptr;
    Walkers walkers(job, fleet.get());
    std::vector<Batch> ticks;
    for (int tick = 0; tick < skipped + recorded; tick++) {
        walkers.tick();
        if (tick >= skipped) {
            ticks.push_back(walkers.now);
        }
    }
    return ticks;
}

Batch on_one_spot(size_t rows, double coordinate) {
    Batch batch;
    std::vector<double> column(rows, coordinate);
    batch.position = {column, column, column};
    batch.vector.resize(rows);
    return batch;
}

/** A small model has no room for them all: their pairs would run into billions. */
size_t players_that_fit(const Stage &stage, size_t wanted) {
    constexpr size_t most_in_a_column = 16;
    if (stage.source.file.empty()) {
        return wanted;
    }
    std::set<std::pair<int64_t, int64_t>> columns;
    for (tuff_dvec3 place : stage.standing_places(wanted)) {
        columns.emplace(cell_at(place).x, cell_at(place).z);
    }
    return std::min(wanted, most_in_a_column * columns.size());
}

Batch sorted_by_tile(const Batch &batch) {
    auto tile_of = [&](size_t row) {
        tuff_cell cell = cell_at(position_at(batch, row));
        return std::pair(cell.z >> 4, cell.x >> 4);
    };
    std::vector<size_t> order(batch.position.x.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return tile_of(a) < tile_of(b); });
    Batch sorted = batch;
    for (size_t row = 0; row < order.size(); row++) {
        tuff_dvec3 position = position_at(batch, order[row]);
        tuff_vec3 vector = vector_at(batch, order[row]);
        sorted.position.set(row, position.x, position.y, position.z);
        sorted.vector.set(row, vector.x, vector.y, vector.z);
    }
    return sorted;
}

/** Digs and builds beside players' feet, each cell once, and then undoes it. */
std::vector<Batch> edit_and_undo(Job &job) {
    Batch edit, undo;
    std::set<std::tuple<int64_t, int64_t, int64_t>> used;
    Random random;
    for (tuff_dvec3 place : job.stage->standing_places(job.rows)) {
        place.y += random.between(-1.0f, 1.0f) - player_half.y;
        tuff_cell cell = cell_at(place);
        if (used.emplace(cell.x, cell.y, cell.z).second) {
            tuff_block id = tuff_world_get_cell(job.stage->world.get(), cell);
            edit.cells.push_back(cell);
            edit.ids.push_back(id == TUFF_AIR ? tuff_block{DEMO_STONE} : TUFF_AIR);
            undo.ids.push_back(id);
        }
    }
    undo.cells = edit.cells;
    job.rows = edit.cells.size();
    return {edit, undo};
}

/** Chunks that players stand on, to be set in a row; and then each replaced by the next. */
std::vector<Batch> surface_chunks(const Job &job) {
    const Stage &stage = *job.stage;
    Batch batch;
    batch.ids.resize(job.rows * TUFF_CHUNK_CELLS);
    tuff_block *ids = batch.ids.data();
    for (tuff_dvec3 place : stage.standing_places(job.rows)) {
        place.y -= 1.0;
        stage.context.check(tuff_world_get_chunk(stage.context.get(), stage.world.get(),
                                                 tuff_chunk_of(cell_at(place)), ids,
                                                 TUFF_ORDER_YZX));
        ids += TUFF_CHUNK_CELLS;
    }
    Batch shifted = batch;
    std::rotate(shifted.ids.begin(), shifted.ids.begin() + TUFF_CHUNK_CELLS, shifted.ids.end());
    return {batch, shifted};
}

/** Players 40,000 blocks apart join, and then walk along X with a square of chunks around them. */
Batch streamed_chunks(Job &job) {
    constexpr int64_t players = 32, view = 7, height = 3, spacing = 40000, dim = TUFF_CHUNK_DIM;
    Batch batch = surface_chunks(job)[0];
    auto name_slice = [&](int64_t player, int64_t x) {
        for (int64_t i = 0; i < view * height; i++) {
            batch.cells.push_back({player % 6 * spacing + x * dim, i % height * dim,
                                   player / 6 * spacing + i / height * dim});
        }
    };
    for (int64_t x = 0; x < view + static_cast<int64_t>(job.rows) / 4; x++) {
        for (int64_t player = 0; player < players; player++) {
            name_slice(player, x);
            if (x >= view) {
                name_slice(player, x - view);
            }
        }
    }
    job.rows = batch.cells.size();
    return batch;
}

void make_steps(Job &job) {
    switch (job.kind) {
    case Kind::point:
        job.steps = {around_players(job, 0.0, 2.0f)};
        break;
    case Kind::overlap:
    case Kind::contacts:
        job.steps = {around_players(job, 0.0, 0.5f)};
        break;
    case Kind::distance: // From the ground to about the limit above it.
        job.steps = {around_players(job, 2.0 - player_half.y, 2.0f)};
        break;
    case Kind::camera:
        make_agents(job);
        break;
    case Kind::ray:
    case Kind::pierce:
        job.steps = {around_players(job, eyes_above_center, 0.0f)};
        break;
    case Kind::cast: // A sphere, or a box of its size, is thrown from a player's centre.
        job.steps = {around_players(job, player_half.y - size_of(job).y, 0.0f)};
        break;
    case Kind::move_axes:
    case Kind::move_slide:
        job.steps = record_walk(job, 20, 6);
        break;
    case Kind::unstick:
        job.steps = {on_one_spot(job.rows, job.stage->source.generated.size / 2.0)};
        break;
    case Kind::pairs: // There and back, so that each step moves everyone by one tick.
        job.rows = players_that_fit(*job.stage, job.rows);
        job.steps = record_walk(job, 0, 3);
        job.steps.push_back(job.steps[1]);
        break;
    case Kind::frame:
        job.steps = record_walk(job, 2, 1);
        if (job.sorted_rows) {
            job.steps = {sorted_by_tile(job.steps[0])};
        }
        break;
    case Kind::crowd:
        job.steps = {on_one_spot(job.rows, 0.0)};
        break;
    case Kind::edit:
        job.steps = edit_and_undo(job);
        break;
    case Kind::set_chunk:
        job.steps = surface_chunks(job);
        break;
    case Kind::stream:
        job.steps = {streamed_chunks(job)};
        break;
    case Kind::copy:
    case Kind::hash:
        job.steps = edit_and_undo(job);
        job.rows = 1;
        break;
    case Kind::shape:
        make_tree(job);
        break;
    }
}

} // namespace

void make_inputs(Job &job) {
    if (job.company == Company::players) {
        job.company_size = players_that_fit(*job.stage, job.company_size);
        job.rows = std::min(job.rows, job.company_size);
    }
    make_steps(job);
    make_entities(job);
}

Results make_results(const Job &job) {
    auto rows_if = [&](bool wanted) { return wanted ? job.rows : 0; };
    bool all = job.all_outputs, moves = is_move(job.kind) || job.kind == Kind::unstick;
    bool sweeps = job.kind == Kind::ray || job.kind == Kind::cast || job.kind == Kind::frame;
    bool senses =
        job.kind == Kind::distance || job.kind == Kind::pierce || job.kind == Kind::camera;
    Results out;
    out.flags.resize(job.rows);
    out.distance.resize(rows_if(senses || sweeps || all));
    out.normal.resize(rows_if(sweeps || all));
    out.cell.resize(rows_if(job.kind == Kind::ray || all));
    out.block.resize(rows_if(job.kind == Kind::camera || all));
    out.entity.resize(rows_if(job.company == Company::players));
    out.center.resize(rows_if(moves || all));
    out.move_flags.resize(rows_if(moves));
    out.velocity.resize(rows_if(moves && all));
    out.sensed.resize(rows_if(job.sensing));
    return out;
}

} // namespace bench
