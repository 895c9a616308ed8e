// A job's arrays as the arguments of Tuff's calls.
#ifndef TUFF_BENCH_CALLS_HPP
#define TUFF_BENCH_CALLS_HPP

#include "workload/job.hpp"

namespace bench {

inline tuff_positions positions_of(const Columns<double> &columns) {
    return tuff_positions_f64(columns.x.data(), columns.y.data(), columns.z.data());
}

inline tuff_positions_out positions_out(Columns<double> &columns) {
    return tuff_positions_out_f64(columns.x.data(), columns.y.data(), columns.z.data());
}

inline tuff_vectors vectors_of(const Columns<float> &columns) {
    return tuff_vectors_f32(columns.x.data(), columns.y.data(), columns.z.data());
}

inline tuff_dvec3 position_at(const Batch &batch, size_t row) {
    return {batch.position.x[row], batch.position.y[row], batch.position.z[row]};
}

inline tuff_vec3 vector_at(const Batch &batch, size_t row) {
    return {batch.vector.x[row], batch.vector.y[row], batch.vector.z[row]};
}

inline tuff_moves moves_of(const Batch &batch) {
    tuff_moves moves{};
    moves.count = batch.position.x.size();
    moves.center = positions_of(batch.position);
    moves.half = player_half;
    moves.motion = vectors_of(batch.vector);
    return moves;
}

inline tuff_mover walking_mover(Kind kind) {
    tuff_mover mover = tuff_default_mover();
    mover.mode = kind == Kind::move_axes ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
    mover.step = step_height;
    return mover;
}

/** Asks for what the other contenders give: flags, and whatever else the results have room for. */
inline tuff_hits hits_of(Results &out) {
    tuff_hits hits{};
    hits.flags = out.flags.data();
    if (!out.distance.empty()) {
        hits.distance = out.distance.data();
        hits.normal =
            tuff_vectors_out_f32(out.normal.x.data(), out.normal.y.data(), out.normal.z.data());
    }
    hits.cell = out.cell.empty() ? nullptr : out.cell.data();
    return hits;
}

/** The room in the list of contacts that is left after `out.count`. */
inline tuff_contacts contacts_of(Results &out) {
    tuff_contacts contacts{};
    if (out.count < out.first.size()) {
        contacts.capacity = out.first.size() - out.count;
        contacts.row = &out.first[out.count];
        contacts.cell = &out.cell[out.count];
    }
    return contacts;
}

} // namespace bench

#endif
