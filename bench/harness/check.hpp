// Holds each contender's answers against those of Tuff's scalar back end.
#ifndef TUFF_BENCH_CHECK_HPP
#define TUFF_BENCH_CHECK_HPP

#include "harness/plan.hpp"

namespace bench {

struct Tolerance {
    double distance; /**< In blocks; for a ray or cast, along the surface's normal. */
    double normal;   /**< In each component. */
    double share;    /**< Of the rows, which may differ by more, or in what they hit. */
};

Tolerance tolerance_for(const Job &job, Family family);

/** The rows of one step whose answers differ. */
std::vector<size_t> differing_rows(const Job &job, size_t step, const Results &expected,
                                   const Results &got, Family family);
/** A row's inputs and answer, for a message. */
std::string describe_row(const Job &job, size_t step, const Results &results, size_t row);

} // namespace bench

#endif
