#include "harness/check.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "demo/generate_random.h"
#include "plain/grid.hpp"
#include "workload/arenas.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

bool has_list(Kind kind) {
    return lists_cells(kind) || kind == Kind::pairs || kind == Kind::crowd || kind == Kind::frame;
}

uint64_t mixed(uint64_t value) {
    return demo_next_bits(&value);
}

/** For each row, a sum over what is listed with it, so that the list's order plays no part. */
std::vector<uint64_t> list_sums(const Job &job, const Results &results) {
    std::vector<uint64_t> sums(job.rows);
    for (size_t i = 0; has_list(job.kind) && i < results.count; i++) {
        if (lists_cells(job.kind)) {
            tuff_cell cell = results.cell[i];
            sums.at(results.first[i]) +=
                mixed(static_cast<uint64_t>(cell.x + cell.y * 0x100000007 + cell.z * 0x1000003));
        } else {
            sums.at(results.first[i]) += mixed(results.second[i]);
            sums.at(results.second[i]) += mixed(results.first[i]);
        }
    }
    return sums;
}

bool within(const Vec &a, const Vec &b, double limit) {
    return std::abs(a[0] - b[0]) <= limit && std::abs(a[1] - b[1]) <= limit &&
           std::abs(a[2] - b[2]) <= limit;
}

bool impacts_agree(const Batch &in, const Results &a, const Results &b, size_t row,
                   const Tolerance &limit) {
    Vec normal = row_of(a.normal, row);
    double steepness = normal == Vec{} ? 1.0 : std::abs(dot(normal, row_of(in.vector, row)));
    return std::abs(a.distance[row] - b.distance[row]) * steepness <= limit.distance &&
           within(normal, row_of(b.normal, row), limit.normal);
}

int64_t cells_apart(tuff_cell a, tuff_cell b) {
    return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)});
}

/** Where a block overhangs another, as in a stack of fences, a rival may name either. */
bool cells_agree(const Stage &stage, tuff_cell a, tuff_cell b) {
    auto overhangs = [&](tuff_cell cell) {
        tuff_block id = tuff_world_get_cell(stage.world.get(), cell);
        return tuff_blocks_get_info(stage.blocks.get(), id).overhang;
    };
    int64_t apart = cells_apart(a, b);
    return apart == 0 || (apart == 1 && (overhangs(a) || overhangs(b)));
}

template <typename T> bool same_row(const std::vector<T> &a, const std::vector<T> &b, size_t row) {
    return a.empty() || a[row] == b[row];
}

template <typename T> bool same_row(const Columns<T> &a, const Columns<T> &b, size_t row) {
    return a.x.empty() || row_of(a, row) == row_of(b, row);
}

/** Builds of the same source agree in every output. */
bool rows_are_equal(const Job &job, const Results &a, const Results &b, size_t row) {
    auto same = [&](auto... output) { return (same_row(a.*output, b.*output, row) && ...); };
    return a.digest == b.digest &&
           same(&Results::flags, &Results::distance, &Results::normal, &Results::block,
                &Results::entity, &Results::center, &Results::move_flags, &Results::velocity,
                &Results::sensed) &&
           (a.cell.empty() || lists_cells(job.kind) || cells_apart(a.cell[row], b.cell[row]) == 0);
}

bool rows_agree(const Job &job, const Batch &in, const Results &a, const Results &b, size_t row,
                Family family) {
    if (family == Family::tuff) {
        return rows_are_equal(job, a, b, row);
    }
    Tolerance limit = tolerance_for(job, family);
    if (!a.move_flags.empty()) {
        int compared = family == Family::peer ? TUFF_MOVE_GROUNDED : 0xFFFF;
        return within(row_of(a.center, row), row_of(b.center, row), limit.distance) &&
               ((a.move_flags[row] ^ b.move_flags[row]) & compared) == 0 &&
               same_row(a.sensed, b.sensed, row);
    }
    if (job.kind == Kind::distance || job.kind == Kind::pierce || job.kind == Kind::camera) {
        return a.flags[row] == b.flags[row] && same_row(a.block, b.block, row) &&
               std::abs(a.distance[row] - b.distance[row]) <= limit.distance;
    }
    bool is_sweep = job.kind == Kind::ray || job.kind == Kind::cast;
    if (job.collider != TUFF_COLLIDER_BOX && a.flags[row] & TUFF_HIT_INSIDE) {
        return b.flags[row] && b.distance[row] <= limit.distance; // Jolt has no such flag.
    }
    if (a.flags[row] != b.flags[row] || (is_sweep && !impacts_agree(in, a, b, row, limit))) {
        return false;
    }
    // Of several entities that it starts inside, a rival may name any.
    return (!a.entity.empty() && a.flags[row] & TUFF_HIT_INSIDE) ||
           (same_row(a.entity, b.entity, row) &&
            (job.kind != Kind::ray || cells_agree(*job.stage, a.cell[row], b.cell[row])));
}

} // namespace

Tolerance tolerance_for(const Job &job, Family family) {
    if (family == Family::tuff) {
        return {0.0, 0.0, 0.0};
    }
    // Within the accuracy of distances, a sphere may meet the edge of a seam in place of the face.
    double normal = job.radius > 0.0f ? 0.03 : 5e-4;
    if (family == Family::release) { // How a mover meets a slope has changed since.
        return {2e-4, normal, is_move(job.kind) || job.kind == Kind::frame ? 0.02 : 0.002};
    }
    if (family == Family::plain) {
        return {5e-4, normal, is_move(job.kind) ? 0.005 : 0.001};
    }
    if (job.kind == Kind::move_slide) { // Jolt steps by rules of its own: this is only reported.
        return {0.03, 0.0, 1.0};
    }
    // Jolt's casts take their normal from an iteration that stops once the distance is good.
    return job.kind == Kind::cast ? Tolerance{5e-3, 0.9, 0.02} : Tolerance{1e-3, 5e-3, 0.005};
}

std::vector<size_t> differing_rows(const Job &job, size_t step, const Results &expected,
                                   const Results &got, Family family) {
    std::vector<uint64_t> expected_sums = list_sums(job, expected), sums = list_sums(job, got);
    std::vector<size_t> rows;
    for (size_t row = 0; row < job.rows; row++) {
        if (expected_sums[row] != sums[row] ||
            !rows_agree(job, job.steps[step], expected, got, row, family)) {
            rows.push_back(row);
        }
    }
    return rows;
}

std::string describe_row(const Job &job, size_t step, const Results &results, size_t row) {
    std::ostringstream text;
    text << std::setprecision(10) << "flags "
         << (results.move_flags.empty() ? results.flags[row] : results.move_flags[row]);
    auto add = [&](const char *name, const auto &columns) {
        if (!columns.x.empty()) {
            text << name << columns.x[row] << " " << columns.y[row] << " " << columns.z[row];
        }
    };
    if (!results.distance.empty()) {
        text << ", distance " << results.distance[row];
    }
    if (has_list(job.kind)) {
        text << ", " << results.count << " listed in all";
    }
    add(", normal ", results.normal);
    add(", centre ", results.center);
    row = job.kind == Kind::camera ? row / image_pixels : row;
    add("; from ", job.steps[step].position);
    add(" along ", job.steps[step].vector);
    return text.str();
}

} // namespace bench
