// Shapes, world queries and moves: as one batch call, and as a call for each row.
#include <algorithm>

#include "ours/calls.hpp"
#include "ours/ours.hpp"

namespace bench {
namespace {

std::shared_ptr<tuff_shape> load_shape(const Setting &s) {
    return s.context.make(tuff_shape_destroy, tuff_shape_load, s.job.bytecode.data(),
                          s.job.bytecode.size(), TUFF_LOAD_STRICT);
}

tuff_boxes boxes_of(const Setting &s, const Batch &in) {
    return {s.job.rows, positions_of(in.position), s.job.half, {}, nullptr};
}

void test_points(const Setting &s, const Batch &in, Results &out) {
    tuff_points points{s.job.rows, positions_of(in.position), nullptr};
    tuff_hits hits = hits_of(out);
    s.query(tuff_test_points, &points, s.filter(), &hits);
}

void overlap_boxes(const Setting &s, const Batch &in, Results &out) {
    tuff_boxes boxes = boxes_of(s, in);
    tuff_hits hits = hits_of(out);
    s.query(tuff_overlap_boxes, &boxes, s.filter(), &hits);
}

void overlap_spheres(const Setting &s, const Batch &in, Results &out) {
    tuff_spheres spheres{s.job.rows, positions_of(in.position), s.job.radius, nullptr, nullptr};
    tuff_hits hits = hits_of(out);
    s.query(tuff_overlap_spheres, &spheres, s.filter(), &hits);
}

void find_contacts(const Setting &s, const Batch &in, Results &out) {
    out.count = 0;
    tuff_boxes boxes = boxes_of(s, in);
    tuff_contacts contacts = contacts_of(out);
    s.query(tuff_find_contacts, &boxes, s.filter(), &contacts);
    out.count = contacts.count;
}

void cast_rays(const Setting &s, const Batch &in, Results &out) {
    tuff_rays rays{
        s.job.rows, positions_of(in.position), vectors_of(in.vector), ray_length, nullptr,
        s.ignored};
    tuff_hits hits = hits_of(out);
    s.query(tuff_cast_rays, &rays, s.filter(), &hits);
}

void cast_boxes(const Setting &s, const Batch &in, Results &out) {
    tuff_box_casts casts{};
    casts.count = s.job.rows;
    casts.origin = positions_of(in.position);
    casts.direction = vectors_of(in.vector);
    casts.length = cast_length;
    casts.half = s.job.half;
    casts.ignore = s.ignored;
    tuff_hits hits = hits_of(out);
    s.query(tuff_cast_boxes, &casts, s.filter(), &hits);
}

void cast_spheres(const Setting &s, const Batch &in, Results &out) {
    tuff_sphere_casts casts{};
    casts.count = s.job.rows;
    casts.origin = positions_of(in.position);
    casts.direction = vectors_of(in.vector);
    casts.length = cast_length;
    casts.radius = s.job.radius;
    tuff_hits hits = hits_of(out);
    s.query(tuff_cast_spheres, &casts, s.filter(), &hits);
}

class BatchMover {
  public:
    explicit BatchMover(const Job &job) : mover(walking_mover(job.kind)) {
        mover.mask = job.mask;
        movers.resize(job.mover_per_row ? job.rows : 0, mover);
        for (size_t row = 1; row < movers.size(); row += 2) {
            movers[row].step = 0.5f;
        }
    }

    void operator()(const Setting &s, const Batch &in, Results &out,
                    size_t *vector_rows = nullptr) const {
        tuff_moves moves = moves_of(in, s.job.half);
        moves.movers = movers.empty() ? nullptr : movers.data();
        tuff_move_results results = move_results_of(out);
        results.vector_rows = vector_rows;
        s.query(tuff_move_boxes, &moves, &mover, &results);
    }

  private:
    tuff_mover mover;
    std::vector<tuff_mover> movers;
};

double share_on_vector_path(const Setting &s, const BatchMover &move) {
    Results out;
    out.move_flags.resize(s.job.rows);
    out.sensed.resize(s.job.sensing ? s.job.rows : 0);
    size_t total = 0;
    for (const Batch &in : s.job.steps) {
        size_t vector_rows = 0;
        move(s, in, out, &vector_rows);
        total += vector_rows;
    }
    return static_cast<double>(total) / static_cast<double>(s.job.rows * s.job.steps.size());
}

template <typename Call> Trial each_batch(const Setting &s, Call call) {
    Trial trial;
    trial.run = [s, call](size_t step, Results &out) { call(s, s.job.steps[step], out); };
    return trial;
}

template <typename Query, typename Item>
tuff_hit ask_one(const Setting &s, Query query, const Item &item, size_t row, Results &out) {
    tuff_hit hit;
    s.query(query, &item, s.filter(), &hit);
    out.flags[row] = hit.flags;
    return hit;
}

void write_impact(const tuff_hit &hit, size_t row, Results &out) {
    out.distance[row] = hit.distance;
    out.normal.set(row, hit.normal.x, hit.normal.y, hit.normal.z);
    if (!out.entity.empty()) {
        out.entity[row] = hit.entity;
    }
}

void test_point(const Setting &s, const Batch &in, size_t row, Results &out) {
    ask_one(s, tuff_test_point, tuff_point{position_at(in, row), 0}, row, out);
}

void overlap_box(const Setting &s, const Batch &in, size_t row, Results &out) {
    ask_one(s, tuff_overlap_box, tuff_box{position_at(in, row), s.job.half, 0}, row, out);
}

void find_box_contacts(const Setting &s, const Batch &in, size_t row, Results &out) {
    tuff_box box{position_at(in, row), s.job.half, 0};
    tuff_contacts contacts = contacts_of(out);
    contacts.row = nullptr;
    s.query(tuff_find_box_contacts, &box, s.filter(), &contacts);
    for (size_t i = 0; i < std::min(contacts.count, contacts.capacity); i++) {
        out.first[out.count + i] = static_cast<uint32_t>(row);
    }
    out.count += contacts.count;
}

void cast_ray(const Setting &s, const Batch &in, size_t row, Results &out) {
    tuff_ray ray{position_at(in, row), vector_at(in, row), ray_length, s.ignored_by(row)};
    tuff_hit hit = ask_one(s, tuff_cast_ray, ray, row, out);
    write_impact(hit, row, out);
    out.cell[row] = hit.cell;
}

void cast_box(const Setting &s, const Batch &in, size_t row, Results &out) {
    tuff_box_cast cast{position_at(in, row), vector_at(in, row), cast_length, s.job.half,
                       s.ignored_by(row)};
    write_impact(ask_one(s, tuff_cast_box, cast, row, out), row, out);
}

void cast_sphere(const Setting &s, const Batch &in, size_t row, Results &out) {
    tuff_sphere_cast cast{position_at(in, row), vector_at(in, row), cast_length, s.job.radius, 0};
    write_impact(ask_one(s, tuff_cast_sphere, cast, row, out), row, out);
}

template <auto call> Trial each_row(const Setting &s) {
    return row_by_row(s.job,
                      [s](const Batch &in, size_t row, Results &out) { call(s, in, row, out); });
}

Trial move_each_row(const Setting &s) {
    tuff_mover mover = walking_mover(s.job.kind);
    return row_by_row(s.job, [s, mover](const Batch &in, size_t row, Results &out) {
        tuff_move move{position_at(in, row), s.job.half, vector_at(in, row), {}, 0};
        tuff_move_result result;
        s.query(tuff_move_box, &move, &mover, &result);
        out.center.set(row, result.center.x, result.center.y, result.center.z);
        out.move_flags[row] = result.flags;
    });
}

} // namespace

Trial batch_trial(const Setting &setting) {
    switch (setting.job.kind) {
    case Kind::shape:
        return each_batch(setting, [shape = load_shape(setting)](const Setting &s, const Batch &in,
                                                                 Results &out) {
            s.call(tuff_shape_test_points, shape.get(), vectors_of(in.vector), s.job.rows,
                   out.flags.data());
        });
    case Kind::point:
        return each_batch(setting, test_points);
    case Kind::overlap:
        return each_batch(setting, setting.job.radius > 0.0f ? overlap_spheres : overlap_boxes);
    case Kind::contacts:
        return each_batch(setting, find_contacts);
    case Kind::ray:
        return each_batch(setting, cast_rays);
    case Kind::cast:
        return each_batch(setting, setting.job.radius > 0.0f ? cast_spheres : cast_boxes);
    default:
        BatchMover move(setting.job);
        Trial trial = each_batch(setting, move);
        trial.figures["vector_share"] = share_on_vector_path(setting, move);
        return trial;
    }
}

Trial one_item_trial(const Setting &setting) {
    switch (setting.job.kind) {
    case Kind::shape:
        return row_by_row(
            setting.job, [shape = load_shape(setting)](const Batch &in, size_t row, Results &out) {
                out.flags[row] = tuff_shape_test_point(shape.get(), vector_at(in, row));
            });
    case Kind::point:
        return each_row<test_point>(setting);
    case Kind::overlap:
        return each_row<overlap_box>(setting);
    case Kind::contacts:
        return each_row<find_box_contacts>(setting);
    case Kind::ray:
        return each_row<cast_ray>(setting);
    case Kind::cast:
        return setting.job.radius > 0.0f ? each_row<cast_sphere>(setting)
                                         : each_row<cast_box>(setting);
    default:
        return move_each_row(setting);
    }
}

} // namespace bench
