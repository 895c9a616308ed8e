// A job's arrays as the arguments of Tuff's calls.
#ifndef TUFF_BENCH_CALLS_HPP
#define TUFF_BENCH_CALLS_HPP

#include "workload/job.hpp"

namespace bench {

/** Null for an output that has no room, and so is not wanted. */
template <typename T> T *if_wanted(std::vector<T> &values) {
    return values.empty() ? nullptr : values.data();
}

inline tuff_positions positions_of(const Columns<double> &columns) {
    return tuff_positions_f64(columns.x.data(), columns.y.data(), columns.z.data());
}

inline tuff_positions_out positions_out(Columns<double> &columns) {
    return tuff_positions_out_f64(if_wanted(columns.x), columns.y.data(), columns.z.data());
}

inline tuff_vectors vectors_of(const Columns<float> &columns) {
    return tuff_vectors_f32(columns.x.data(), columns.y.data(), columns.z.data());
}

inline tuff_vectors_out vectors_out(Columns<float> &columns) {
    return tuff_vectors_out_f32(if_wanted(columns.x), columns.y.data(), columns.z.data());
}

inline tuff_dvec3 position_at(const Batch &batch, size_t row) {
    return {batch.position.x[row], batch.position.y[row], batch.position.z[row]};
}

inline tuff_vec3 vector_at(const Batch &batch, size_t row) {
    return {batch.vector.x[row], batch.vector.y[row], batch.vector.z[row]};
}

inline tuff_moves moves_of(const Batch &batch, tuff_vec3 half) {
    tuff_moves moves{};
    moves.count = batch.position.x.size();
    moves.center = positions_of(batch.position);
    moves.half = half;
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
    hits.distance = if_wanted(out.distance);
    hits.point = positions_out(out.center);
    hits.normal = vectors_out(out.normal);
    hits.cell = if_wanted(out.cell);
    hits.block = if_wanted(out.block);
    hits.entity = if_wanted(out.entity);
    return hits;
}

inline tuff_move_results move_results_of(Results &out) {
    tuff_move_results results{};
    results.center = positions_out(out.center);
    results.flags = out.move_flags.data();
    results.velocity = vectors_out(out.velocity);
    results.ground_normal = vectors_out(out.normal);
    results.support_cell = if_wanted(out.cell);
    results.support_block = if_wanted(out.block);
    results.stepped = if_wanted(out.distance);
    results.sensed = if_wanted(out.sensed);
    return results;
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
