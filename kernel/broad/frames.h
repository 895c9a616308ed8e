/* The frames of ships, in lanes. */
#ifndef TUFF_BROAD_FRAMES_H
#define TUFF_BROAD_FRAMES_H

#include "entity/fleet.h"
#include "simd/wide.h"

/** In the order of a ship's own fields. */
typedef struct wide_frame {
    wide turn[3][3], position[3], cells[2][3], bounds[2][3];
} wide_frame;

ALWAYS_INLINE wide_frame load_frames(const ship *const frames[WIDE]) {
    enum { WORDS = sizeof(wide_frame) / sizeof(wide) };
    _Static_assert(offsetof(ship, is_aligned) - offsetof(ship, turn) == WORDS * sizeof(double),
                   "the doubles lie together");
    union {
        wide words[WORDS];
        wide_frame frame;
    } loaded;
    UNROLLED
    for (size_t word = 0; word < WORDS; word += 4) {
        const double *addresses[WIDE];
        FOR_WIDE(i) {
            addresses[i] = (const void *)((const char *)frames[i] + offsetof(ship, turn) +
                                          word * sizeof(double));
        }
        wide_gather_quads(addresses, loaded.words + word);
    }
    return loaded.frame;
}

/** into_ship() in lanes, for one of the ship's axes. */
ALWAYS_INLINE wide part_aboard(const wide_frame *frame, const wide from[3], int axis) {
    return frame->turn[0][axis] * from[0] + frame->turn[1][axis] * from[1] +
           frame->turn[2][axis] * from[2];
}

#endif
