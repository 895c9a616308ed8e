// What a contender is asked, and where it puts its answers. All contenders read and write the very
// same arrays.
#ifndef TUFF_BENCH_JOB_HPP
#define TUFF_BENCH_JOB_HPP

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tuff/tuff.h"

namespace bench {

class Stage;

constexpr tuff_vec3 player_half{0.3f, 0.9f, 0.3f};
constexpr float ray_length = 64.0f;
constexpr float cast_length = 4.0f;
constexpr float step_height = 0.6f;
constexpr float tick_seconds = 0.05f;
constexpr float gravity = 32.0f;
constexpr uint32_t neighbor_cap = 8;

enum class Kind {
    shape,
    point,
    overlap,
    contacts,
    ray,
    cast,
    move_axes,
    move_slide,
    pairs,
    crowd,
    frame,
    edit,
    set_chunk
};

template <typename T> struct Columns {
    std::vector<T> x, y, z;

    void resize(size_t count) {
        x.resize(count);
        y.resize(count);
        z.resize(count);
    }
    void set(size_t row, T new_x, T new_y, T new_z) {
        x[row] = new_x;
        y[row] = new_y;
        z[row] = new_z;
    }
};

/** The inputs of one batch call. */
struct Batch {
    Columns<double> position;
    Columns<float>
        vector; /**< Directions, motions, velocities, or the points to test in a shape. */
    std::vector<tuff_cell> cells;
    std::vector<tuff_block> ids;
};

struct Job {
    Kind kind{};
    std::shared_ptr<Stage> stage;
    size_t rows = 0;
    std::vector<Batch> steps; /**< One iteration runs these in order, and can be repeated. */
    std::vector<uint8_t> bytecode;
    bool one_item_calls = false;
    int threads = 1;
};

/** The outputs of one batch call. Only those that its kind of job needs have room. */
struct Results {
    std::vector<uint8_t> flags;
    std::vector<float> distance;
    Columns<float> normal;
    std::vector<tuff_cell> cell; /**< One for each ray, or for each contact. */
    Columns<double> center;
    std::vector<uint16_t> move_flags;
    std::vector<uint32_t> first,
        second;          /**< The rows of each pair; `first` also of each contact. */
    size_t count = 0;    /**< Contacts or pairs found. */
    uint64_t digest = 0; /**< For work that only Tuff does. */
};

/** One contender, set up for one job. Each function is given the number of a step. */
struct Trial {
    using Action = std::function<void(size_t step, Results &out)>;

    Action run;     /**< The work that is timed. */
    Action prepare; /**< Optional, and not timed: what the game would have done beforehand. */
    Action inspect; /**< Optional: fills in results that `run` leaves, when answers are checked. */
    std::map<std::string, double> figures; /**< Reported beside the time. */
};

/** A trial whose `run` calls `answer(batch, row, out)` for each row. The job must outlive it. */
template <typename Answer> Trial row_by_row(const Job &job, Answer answer) {
    Trial trial;
    trial.run = [&job, answer](size_t step, Results &out) {
        // A copy, whose state can stay in registers.
        Answer local = answer; // NOLINT(performance-unnecessary-copy-initialization)
        const Batch &batch = job.steps[step];
        out.count = 0;
        for (size_t row = 0, rows = job.rows; row < rows; row++) {
            local(batch, row, out);
        }
    };
    return trial;
}

} // namespace bench

#endif
