/* The allowances that the geometry makes, each with its reason.
 *
 * A collider overlaps what its core does: itself less TOUCH on every side, and no less than a
 * point. When it travels, the core's entry says what is hit and by which face, since a core has to
 * go truly into the solid and cannot catch on a face that is buried between neighbours. The
 * collider's own first touch says where it stops. */
#ifndef TUFF_GEOMETRY_TOLERANCES_H
#define TUFF_GEOMETRY_TOLERANCES_H

#include "base/grid.h"

/** Against sloped planes a core is nudged up each axis by less than a grid step, in no simple
 *  ratio. So it never meets an edge or vertex exactly, and solids stay half-open. */
static const double core_nudge[3] = {0.4142135623 * GRID_STEP, 0.7320508075 * GRID_STEP,
                                     0.2360679774 * GRID_STEP};

/** A time worked out in floats may be off by this share of itself plus one. A slope that is met so
 *  near in time to an axis plane wins, since that plane may be buried behind it. */
#define TIME_ROUNDING 0x1p-20f
/** Planes given in floats that should meet in an edge or a vertex leave slivers up to this thick.
 */
#define SLIVER 0x1p-20
/** How near in time a capsule's or turned box's contacts count as a tie, which a face wins. Well
 *  under a touch, so that the collider stops short of the loser too. */
#define TIE_SLACK(time) ((time)*TIME_ROUNDING + TUFF_TOUCH / 4)
/** Their reach is worked out in floats, so they stop short by this share of it. */
#define REACH_ROUNDING 0x1p-21f
/** Added to a reach, so that a core which runs along a plane is on the inner side. */
#define ON_SLAB 1e-20f
/** Past this distance a float's rounding could put a collider into what it hit, so it stops short
 * by the factor below. */
#define LONG_CAST 32.0f
#define LONG_CAST_SCALE (1.0f - 0x1p-21f)
/** Slower than this across a plane is along it. */
#define PARALLEL 1e-30
/** Rounding allowed, in doubles, when a point is projected onto a face. */
#define ON_FACE 1e-9
/** A time that never comes, and that can still be added to. */
#define NEVER 1e30f

#endif
