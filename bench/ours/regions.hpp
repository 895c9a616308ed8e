// Trials of the calls in tuff/region.h. Each checks its own answers against single cells.
#ifndef TUFF_BENCH_REGIONS_HPP
#define TUFF_BENCH_REGIONS_HPP

#include "ours/ours.hpp"

namespace bench {

/** 9 x 9 x 9 cells around each row. */
Trial views_trial(const Setting &setting);
Trial turned_views_trial(const Setting &setting);
/** The same through tuff_world_get_cells(), from a list of cells that is ready. */
Trial views_by_cell_trial(const Setting &setting);

/** 33 x 33 x 33 cells around each row. */
Trial get_region_trial(const Setting &setting);
Trial set_region_trial(const Setting &setting);
Trial paste_trial(const Setting &setting);

} // namespace bench

#endif
