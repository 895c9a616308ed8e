/* Names what a box stands on aboard a ship. */
#include "motion/aboard.h"

/** A point that is measured from a row's chunk, in a ship's frame. */
static void point_aboard(const surroundings *around, int row, const ship *frame,
                         const double point[3], double local[3]) {
    double offset[3];
    origin_from_chunk(frame, around->home[row], offset);
    FOR_AXES (a) {
        offset[a] = point[a] + GRID_STEP / 2 - offset[a];
    }
    into_ship(frame, offset, local);
}

bool is_under_center(const surroundings *around, int row, const double foot[3],
                     const obstacle_name *name) {
    const ship *frame = ship_at_end(around->job, entity_row_of(name));
    if (!frame) {
        return false;
    }
    const plate cells = plate_of_name(name);
    double local[3];
    point_aboard(around, row, frame, foot, local);
    const double *up = frame->turn[1];
    const int upright = fabs(up[1]) >= max_f64(fabs(up[0]), fabs(up[2])) ? 1
                        : fabs(up[0]) >= fabs(up[2])                     ? 0
                                                                         : 2;
    bool is_under = true;
    FOR_AXES (a) {
        is_under &= a == upright ||
                    (uint64_t)(floor_i64(local[a]) - cells.cell[a]) <= (uint64_t)cells.more[a];
    }
    return is_under;
}

void write_ship_support(const surroundings *around, int row, const double foot[3],
                        const obstacle_name *name, float velocity[3]) {
    const move_job *job = around->job;
    const ship *frame = ship_at_end(job, entity_row_of(name));
    if (!frame) {
        return;
    }
    const double spin[3] = {frame->spin.x, frame->spin.y, frame->spin.z};
    double origin[3];
    origin_from_chunk(frame, around->home[row], origin);
    FOR_AXES (a) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        velocity[a] += (float)(spin[b] * (foot[c] - origin[c]) - spin[c] * (foot[b] - origin[b]));
    }
    if (!frame->is_prop) {
        const plate cells = plate_of_name(name);
        double local[3];
        int64_t at[3];
        point_aboard(around, row, frame, foot, local);
        FOR_AXES (a) {
            at[a] =
                min_i64(max_i64(floor_i64(local[a]), cells.cell[a]), cells.cell[a] + cells.more[a]);
        }
        const tuff_cell cell = {at[0], at[1], at[2]};
        const tuff_block block = world_block_at(frame->grid, at);
        WRITE_ROW(job->out.support_cell, (size_t)around->numbers[row], cell);
        WRITE_ROW(job->out.support_block, (size_t)around->numbers[row], block);
    }
}
