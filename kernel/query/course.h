/* What the vector kernels for rays and casts share: reading a direction and a length, and writing a
 * hit on a cube. */
#ifndef TUFF_QUERY_COURSE_H
#define TUFF_QUERY_COURSE_H

#include <float.h>

#include "batch/rows.h"
#include "query/query.h"
#include "simd/backend.h"

typedef struct lane_course {
    lane_f32 unit[3], inverse[3], length;
    lane_mask valid;
} lane_course;

ALWAYS_INLINE void load_sounds(const query *asked, lane_rows rows, lane_f32 direction[3],
                               lane_f32 *length) {
    float values[4][LANES] = {{0}};
    for (int i = 0; i < rows.count; i++) {
        float towards[3];
        if (!tuff_read_course(asked, rows.first + (size_t)i, towards, &values[3][i])) {
            FOR_AXES (a) {
                values[a][i] = towards[a];
            }
        }
    }
    FOR_AXES (a) {
        direction[a] = lane_load_f32(values[a]);
    }
    *length = lane_load_f32(values[3]);
}

/** Lanes that are not valid get harmless numbers. */
ALWAYS_INLINE lane_course load_course(const query *asked, lane_rows rows) {
    lane_course course;
    lane_f32 direction[3];
    if (asked->scene.rule.kind == RULE_AUDIO) {
        load_sounds(asked, rows, direction, &course.length);
    } else {
        load_vectors(&asked->direction, rows, (tuff_vec3){0}, direction);
        course.length = load_floats(asked->lengths, rows, asked->length);
    }
    /* As integers, NaN and infinity are simply larger than every finite size. */
    lane_i32 largest = lane_max(
        lane_max(lane_bits_of(lane_abs(direction[0])), lane_bits_of(lane_abs(direction[1]))),
        lane_bits_of(lane_abs(direction[2])));
    course.valid = lane_within(largest - 1, 0x7F7FFFFF) & lane_at_least(course.length, 0.0f) &
                   lane_at_most(course.length, TUFF_MAX_LENGTH);
    course.length = lane_select(course.valid, lane_abs(course.length), 0.0f);
    FOR_AXES (a) {
        direction[a] = lane_select(course.valid, direction[a] / lane_from_bits(largest), 1.0f);
    }
    lane_f32 length = lane_sqrt(direction[0] * direction[0] + direction[1] * direction[1] +
                                direction[2] * direction[2]),
             shrink = 1.0f / length;
    FOR_AXES (a) {
        lane_mask moves = lane_at_least(lane_abs(direction[a]), MIN_DIRECTION);
        course.unit[a] = lane_select(moves, direction[a] * shrink, 0.0f);
        course.inverse[a] = lane_select(moves, length / direction[a], NEVER_INVERSE);
    }
    return course;
}

#endif
