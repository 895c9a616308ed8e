/* Two convex pieces, each turned in any way, by separating axes in doubles. */
#ifndef TUFF_GEOMETRY_CONVEX_PAIR_H
#define TUFF_GEOMETRY_CONVEX_PAIR_H

#include "geometry/piece.h"

/** A point p of the piece lies at `turn` * p + `at`. */
typedef struct posed_piece {
    double turn[3][3], at[3];
    double min[3], max[3];
    const piece *hull; /**< NULL for a box. */
    /** A bit for each side of its bounds that a neighbour covers: -X, +X, -Y and so on. */
    unsigned buried;
} posed_piece;

/** Whether they overlap, or come within `margin` of it along every axis. */
bool tuff_pieces_overlap(const posed_piece *one, const posed_piece *other, double margin);
/** How far `one` must go along `normal` to leave `other`. It is the shortest such push, but for a
 *  handicap on those that lead through buried faces. */
double tuff_push_piece(const posed_piece *one, const posed_piece *other, double normal[3]);

typedef struct piece_sweep {
    double enter; /**< As hits are ranked, and below zero from inside. */
    double touch, normal[3];
} piece_sweep;

/** False if `one`, travelling along a unit direction, does not touch `other` by `horizon`. */
bool tuff_sweep_piece(const posed_piece *one, const posed_piece *other, const double unit[3],
                      double horizon, piece_sweep *out);
/** The middle of what they share, when each is grown by `slack`. */
void tuff_shared_point(const posed_piece *one, const posed_piece *other, double slack,
                       double point[3]);
/** The mean of its corners, in its own frame. */
void tuff_piece_middle(const posed_piece *one, double middle[3]);

#endif
