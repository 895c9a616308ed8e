// Boxes of cells as dense arrays: agents' views, and reading, writing and pasting regions.
#include <stdexcept>
#include <tuple>

#include "ours/calls.hpp"
#include "ours/regions.hpp"

namespace bench {
namespace {

using Cells = std::vector<tuff_cell>;
using Ids = std::vector<tuff_block>;

constexpr int64_t view_reach = 4, region_reach = 16;

/** The cells around a row's position, in YZX order after `turns` quarter turns. */
void list_cells(const Batch &in, size_t row, int64_t reach, int turns, Cells &cells) {
    tuff_cell middle = cell_at(position_at(in, row));
    for (int64_t y = -reach; y <= reach; y++) {
        for (int64_t z = -reach; z <= reach; z++) {
            for (int64_t x = -reach; x <= reach; x++) {
                tuff_cell offset{x, y, z};
                for (int turn = 0; turn < turns; turn++) {
                    offset = {offset.z, y, -offset.x};
                }
                cells.push_back({middle.x + offset.x, middle.y + y, middle.z + offset.z});
            }
        }
    }
}

Cells cells_of_views(const Job &job, const std::vector<uint8_t> &turns) {
    Cells cells;
    for (size_t row = 0; row < job.rows; row++) {
        list_cells(job.steps[0], row, view_reach, turns.empty() ? 0 : turns[row], cells);
    }
    return cells;
}

Ids read_cells(const Setting &s, const tuff_world *world, const Cells &cells) {
    Ids ids(cells.size());
    s.call(tuff_world_get_cells, world, cells.data(), cells.size(), ids.data());
    return ids;
}

void expect_same(const Ids &got, const Ids &wanted) {
    if (got != wanted) {
        throw std::runtime_error("a region differs from its cells, read one by one");
    }
}

Trial read_views(const Setting &s, const std::vector<uint8_t> &turns) {
    constexpr size_t side = 2 * view_reach + 1;
    auto ids = std::make_shared<Ids>(s.job.rows * side * side * side);
    Trial trial;
    trial.run = [s, turns, ids](size_t, Results &) {
        tuff_views views = tuff_default_views();
        views.count = s.job.rows;
        views.position = positions_of(s.job.steps[0].position);
        views.turns = turns.empty() ? nullptr : turns.data();
        s.call(tuff_read_views, s.world, &views, ids->data(), ids->size(), nullptr);
    };
    trial.inspect = [s, turns, ids](size_t, Results &) {
        expect_same(*ids, read_cells(s, s.world, cells_of_views(s.job, turns)));
    };
    return trial;
}

Cells cells_of_region(const Job &job, size_t row, int turns = 0) {
    Cells cells;
    list_cells(job.steps[0], row, region_reach, turns, cells);
    return cells;
}

std::pair<tuff_cell, tuff_cell> corners_of_region(const Batch &in, size_t row) {
    tuff_cell at = cell_at(position_at(in, row));
    return {{at.x - region_reach, at.y - region_reach, at.z - region_reach},
            {at.x + region_reach, at.y + region_reach, at.z + region_reach}};
}

} // namespace

Trial views_trial(const Setting &setting) {
    return read_views(setting, {});
}

Trial turned_views_trial(const Setting &setting) {
    const Columns<float> &facing = setting.job.steps[0].vector;
    std::vector<uint8_t> turns;
    for (size_t row = 0; row < setting.job.rows; row++) {
        turns.push_back(static_cast<uint8_t>((facing.x[row] > 0) + 2 * (facing.z[row] > 0)));
    }
    return read_views(setting, turns);
}

Trial views_by_cell_trial(const Setting &setting) {
    auto cells = std::make_shared<Cells>(cells_of_views(setting.job, {}));
    auto ids = std::make_shared<Ids>(cells->size());
    Trial trial;
    trial.run = [s = setting, cells, ids](size_t, Results &) {
        s.call(tuff_world_get_cells, s.world, cells->data(), cells->size(), ids->data());
    };
    return trial;
}

Trial get_region_trial(const Setting &setting) {
    auto last = std::make_shared<Cells>(cells_of_region(setting.job, setting.job.rows - 1));
    auto ids = std::make_shared<Ids>(last->size());
    Trial trial = row_by_row(setting.job, [s = setting, ids](const Batch &in, size_t row,
                                                             Results &) {
        auto [from, to] = corners_of_region(in, row);
        s.call(tuff_world_get_region, s.world, from, to, ids->data(), ids->size(), TUFF_ORDER_YZX);
    });
    trial.inspect = [s = setting, last, ids](size_t, Results &) {
        expect_same(*ids, read_cells(s, s.world, *last));
    };
    return trial;
}

Trial set_region_trial(const Setting &setting) {
    auto world = setting.stage->empty_world();
    auto ids =
        std::make_shared<Ids>(read_cells(setting, setting.world, cells_of_region(setting.job, 0)));
    Trial trial =
        row_by_row(setting.job, [s = setting, world, ids](const Batch &in, size_t row, Results &) {
            auto [from, to] = corners_of_region(in, row);
            s.call(tuff_world_set_region, world.get(), from, to, ids->data(), ids->size(),
                   TUFF_ORDER_YZX);
        });
    trial.inspect = [s = setting, world, ids](size_t, Results &) {
        expect_same(*ids, read_cells(s, world.get(), cells_of_region(s.job, s.job.rows - 1)));
    };
    return trial;
}

Trial paste_trial(const Setting &setting) {
    auto world = setting.stage->empty_world();
    Trial trial =
        row_by_row(setting.job, [s = setting, world](const Batch &in, size_t row, Results &) {
            tuff_paste paste = tuff_default_paste();
            std::tie(paste.from, paste.to) = corners_of_region(in, row);
            paste.at = paste.from;
            paste.turns = 1;
            s.call(tuff_world_paste, world.get(), s.world, &paste);
        });
    trial.inspect = [s = setting, world](size_t, Results &) {
        Cells from = cells_of_region(s.job, s.job.rows - 1),
              to = cells_of_region(s.job, s.job.rows - 1, 1);
        Ids wanted = read_cells(s, s.world, from), got = read_cells(s, world.get(), to);
        for (size_t i = 0; i < from.size(); i++) {
            got[i] = tuff_world_has_chunk(s.world, tuff_chunk_of(from[i])) ? got[i] : TUFF_AIR;
        }
        expect_same(got, wanted);
    };
    return trial;
}

} // namespace bench
