// Makes each workload's seeded inputs.
#ifndef TUFF_BENCH_INPUTS_HPP
#define TUFF_BENCH_INPUTS_HPP

#include "workload/job.hpp"

namespace bench {

/** Fills in the steps and entities of a job whose kind, conditions, stage and rows are set. */
void make_inputs(Job &job);
/** The same for capsules and turned boxes, whose lowest points lie where a player's would. */
void make_oriented_inputs(Job &job);
/** Gives a shape job a balanced tree of general planes, with 2^tree_depth - 1 of them. */
void make_tree(Job &job);
/** Gives a job with steps its entities, and puts the rows on top of a large solid. */
void make_entities(Job &job);
/** Entities that are also the rows. One in a hundred is a player, on `hunted_layer`. */
void make_hunt(Job &job);
constexpr tuff_layers hunted_layer = 1;
constexpr float hunting_range = 64.0f;
/** Movers on one spot. */
void make_heap(Job &job);
/** Empty results with room for each row of the job, but none yet for a list. */
Results make_results(const Job &job);

} // namespace bench

#endif
