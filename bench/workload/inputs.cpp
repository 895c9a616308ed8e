#include "workload/inputs.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "ours/calls.hpp"
#include "workload/random.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

constexpr float walking_speed = 4.3f;
constexpr double eyes_above_center = 0.72;

/** Standing players, raised by `lift` and shifted by up to `scatter`, each with a direction. */
Batch around_players(const Job &job, double lift, float scatter) {
    Random random;
    Batch batch;
    batch.position.resize(job.rows);
    batch.vector.resize(job.rows);
    size_t row = 0;
    for (tuff_dvec3 place : job.stage->standing_places(job.rows)) {
        tuff_vec3 shift = random.in_cube(scatter), direction = random.direction();
        batch.position.set(row, place.x + shift.x, place.y + lift + shift.y, place.z + shift.z);
        batch.vector.set(row++, direction.x, direction.y, direction.z);
    }
    return batch;
}

/** Players who walk straight on, fall off ledges, and take a new bearing at a wall. */
class Walkers {
  public:
    explicit Walkers(const Job &job)
        : now(around_players(job, 0.0, 0.0f)), stage(*job.stage),
          flags(job.rows, TUFF_BLOCKED_SIDEWAYS | TUFF_MOVE_GROUNDED) {
        steer();
    }

    void tick() {
        tuff_moves moves = moves_of(now);
        tuff_mover mover = walking_mover(Kind::move_axes);
        tuff_move_results out{};
        out.center = positions_out(now.position);
        out.flags = flags.data();
        stage.context.check(
            tuff_move_boxes(stage.context.get(), stage.world.get(), nullptr, &moves, &mover, &out));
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
    std::vector<uint16_t> flags;
    Random random;
};

/** Every contender replays the same recorded ticks, so a difference cannot grow from one tick to
 *  the next, and there are too many rows for a branch predictor to learn. */
std::vector<Batch> record_walk(const Job &job, int skipped, int recorded) {
    Walkers walkers(job);
    std::vector<Batch> ticks;
    for (int tick = 0; tick < skipped + recorded; tick++) {
        walkers.tick();
        if (tick >= skipped) {
            ticks.push_back(walkers.now);
        }
    }
    return ticks;
}

Batch on_one_spot(size_t rows) {
    Batch batch;
    batch.position.resize(rows);
    batch.vector.resize(rows);
    return batch;
}

tuff_cell cell_at(tuff_dvec3 place) {
    auto floor = [](double value) { return static_cast<int64_t>(std::floor(value)); };
    return {floor(place.x), floor(place.y), floor(place.z)};
}

/** A small model has no room for them all: their pairs would run into billions. */
size_t players_that_fit(const Job &job) {
    constexpr size_t most_in_a_column = 16;
    std::set<std::pair<int64_t, int64_t>> columns;
    for (tuff_dvec3 place : job.stage->standing_places(job.rows)) {
        columns.emplace(cell_at(place).x, cell_at(place).z);
    }
    return std::min(job.rows, most_in_a_column * columns.size());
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

} // namespace

void make_inputs(Job &job) {
    switch (job.kind) {
    case Kind::point:
        job.steps = {around_players(job, 0.0, 2.0f)};
        break;
    case Kind::overlap:
    case Kind::contacts:
        job.steps = {around_players(job, 0.0, 0.5f)};
        break;
    case Kind::ray:
        job.steps = {around_players(job, eyes_above_center, 0.0f)};
        break;
    case Kind::cast:
        job.steps = {around_players(job, 0.0, 0.0f)};
        break;
    case Kind::move_axes:
    case Kind::move_slide:
        job.steps = record_walk(job, 20, 6);
        break;
    case Kind::pairs: // There and back, so that each step moves everyone by one tick.
        job.rows = job.stage->source.file.empty() ? job.rows : players_that_fit(job);
        job.steps = record_walk(job, 0, 3);
        job.steps.push_back(job.steps[1]);
        break;
    case Kind::frame:
        job.steps = record_walk(job, 2, 1);
        break;
    case Kind::crowd:
        job.steps = {on_one_spot(job.rows)};
        break;
    case Kind::edit:
        job.steps = edit_and_undo(job);
        break;
    case Kind::set_chunk:
        job.steps = surface_chunks(job);
        break;
    case Kind::shape:
        job.steps.resize(1);
        break;
    }
}

Results make_results(const Job &job) {
    Results out;
    out.flags.resize(job.rows);
    if (job.kind == Kind::ray || job.kind == Kind::cast || job.kind == Kind::frame) {
        out.distance.resize(job.rows);
        out.normal.resize(job.rows);
    }
    if (job.kind == Kind::ray) {
        out.cell.resize(job.rows);
    }
    if (job.kind == Kind::move_axes || job.kind == Kind::move_slide) {
        out.center.resize(job.rows);
        out.move_flags.resize(job.rows);
    }
    return out;
}

} // namespace bench
