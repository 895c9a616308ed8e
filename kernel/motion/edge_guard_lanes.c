/* The edge guard: a box keeps something under it, no more than its step below. */
#include "motion/body.h"

/** A slide looks for footing this often along its way, halves the last stride a few times, and
 * stops this far short of the edge. A box that is longer than WIDE_BOX takes strides to match. */
#define STRIDE 0.25
#define WIDE_BOX 2.0
#define HALVINGS 4
#define EDGE_MARGIN (1.0 / 32)
/** Minecraft shortens a motion by this much at a time. A longer one than the limit, which would
 * take too many turns, is guarded as a slide is. */
#define BACK_OFF 0.05
#define MAX_BACKED_OFF 16.0

typedef struct footing {
    question asked;
    wide_bounds core;
    wide feet;
    wide_mask found, near_slope;
} footing;

static void fold_footing(question *asked, const nearby *near) {
    footing *under = (footing *)asked;
    for (int i = 0; i < near->used[LIST_BOXES]; i++) {
        under->found |= bounds_overlap(&near->boxes[i].bounds, &under->core);
    }
    for (int i = 0; i < near->used[LIST_CONVEXES]; i++) {
        const convex_slot *slot = &near->convexes[i];
        const wide_mask met =
            ~slot->missing & convex_overlaps(&slot->shape, &under->core, asked->from, asked->half);
        const wide_mask overhead =
            wide_greater(slot->shape.bounds.max[1], under->feet + CONTACT_DEPTH);
        under->found |= met & ~(slot->one_way & overhead);
        under->near_slope |= met;
    }
    asked->knows_inside = under->found & under->near_slope;
    asked->horizon = wide_select(asked->knows_inside, (double)ROW_FINISHED, 1.0);
}

/** A sliding box is stretched down, and not just lowered, so that rising ground counts too. */
wide_mask has_footing(const body *box, const wide at[3], wide_mask active) {
    footing under;
    ground below;
    if (!wide_any(active)) {
        return active;
    }
    under.feet = at[1] - box->half[1];
    const wide bottom = under.feet - box->step - 3 * TOUCH,
               top = wide_select(box->by_axes, under.feet, at[1] + box->half[1]);
    const wide half[3] = {box->half[0], (top - bottom) / 2, box->half[2]};
    begin_question(&under.asked, (const wide[3]){at[0], (top + bottom) / 2, at[2]}, half, active);
    under.asked.ends_early = true;
    under.core = core_bounds(under.asked.from, half);
    under.found = under.near_slope = wide_where(false);
    ask(box->around, box->near, &under.asked, fold_footing);
    if (!wide_any(active & under.near_slope)) {
        return active & under.found;
    }
    /* What it would come down on first has the last word, since all else is buried under that. */
    find_ground(box, at, box->step + 2 * TOUCH, active & under.near_slope, &below);
    return active & (below.found | (under.found & ~below.hit.sloped));
}

ALWAYS_INLINE wide_mask has_footing_after(const body *box, const wide at[3], wide x, wide z,
                                          wide_mask active) {
    return has_footing(box, (const wide[3]){at[0] + x, at[1], at[2] + z}, active);
}

/** The share of a level motion that can be made before the first edge. */
static wide safe_share(const body *box, const wide at[3], wide x, wide z, wide_mask active) {
    const wide length = wide_sqrt(x * x + z * z), per_block = 1.0 / wide_max(length, GRID_STEP);
    const wide own_length =
                   2.0 * wide_min(box->half[0] / wide_max(wide_abs(x) * per_block, ALONG_PLANE),
                                  box->half[2] / wide_max(wide_abs(z) * per_block, ALONG_PLANE)),
               stride = wide_select(wide_greater(own_length, WIDE_BOX), own_length / 4, STRIDE);
    wide safe = wide_number(0.0), unsafe = wide_number(1.0);
    wide_mask at_edge = wide_where(false);
    for (active &= wide_greater(length, 0.0); wide_any(active); active &= wide_less(safe, 1.0)) {
        const wide next = wide_min(safe + stride * per_block, 1.0);
        const wide_mask holds = has_footing_after(box, at, x * next, z * next, active);
        safe = wide_select(holds, next, safe);
        unsafe = wide_select(active, next, unsafe);
        at_edge |= active & ~holds;
        active = holds;
    }
    active = at_edge;
    for (wide left = stride; wide_any(active &= wide_greater(left, STRIDE / (1 << HALVINGS)));
         left /= 2) {
        const wide middle = (safe + unsafe) / 2;
        const wide_mask holds = has_footing_after(box, at, x * middle, z * middle, active);
        safe = wide_select(holds, middle, safe);
        unsafe = wide_select(active & ~holds, middle, unsafe);
    }
    return wide_select(at_edge, wide_max(safe - EDGE_MARGIN * per_block, 0.0), 1.0);
}

/** When the straight way is unsafe it takes each axis by itself, so that it can go along an edge.
 */
static void guard_path(const body *box, const wide at[3], wide motion[3], wide_mask active) {
    const wide zero = wide_number(0.0);
    active &= wide_less(safe_share(box, at, motion[0], motion[2], active), 1.0);
    if (wide_any(active)) {
        motion[0] = wide_on_grid(motion[0] * safe_share(box, at, motion[0], zero, active));
        motion[2] = wide_on_grid(motion[2] *
                                 safe_share(box, (const wide[3]){at[0] + motion[0], at[1], at[2]},
                                            zero, motion[2], active));
    }
}

ALWAYS_INLINE wide backed_off(wide motion) {
    return motion - wide_min(wide_max(motion, -BACK_OFF), BACK_OFF);
}

/** Shortens the chosen parts of a motion, with any other left out, until they end on footing. */
static void back_off(const body *box, const wide at[3], wide motion[3], bool on_x, bool on_z,
                     wide_mask active) {
    const wide zero = wide_number(0.0);
    while (wide_any(active)) {
        active &= ~((wide_where(on_x) & wide_equal(motion[0], 0.0)) |
                    (wide_where(on_z) & wide_equal(motion[2], 0.0)));
        active &=
            ~has_footing_after(box, at, on_x ? motion[0] : zero, on_z ? motion[2] : zero, active);
        motion[0] = wide_select(active & wide_where(on_x), backed_off(motion[0]), motion[0]);
        motion[2] = wide_select(active & wide_where(on_z), backed_off(motion[2]), motion[2]);
    }
}

void guard_edges(const body *box, const wide at[3], wide motion[3], wide_mask active) {
    const wide_mask is_long =
        wide_greater(wide_max(wide_abs(motion[0]), wide_abs(motion[2])), MAX_BACKED_OFF);
    guard_path(box, at, motion, active & (is_long | ~box->by_axes));
    active &= box->by_axes & ~is_long;
    back_off(box, at, motion, true, false, active);
    back_off(box, at, motion, false, true, active);
    back_off(box, at, motion, true, true, active);
    motion[0] = wide_on_grid(motion[0]);
    motion[2] = wide_on_grid(motion[2]);
}
