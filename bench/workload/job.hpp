// What a contender is asked, and where it puts its answers. All contenders read and write the very
// same arrays.
#ifndef TUFF_BENCH_JOB_HPP
#define TUFF_BENCH_JOB_HPP

#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tuff/tuff.h"

// Release 1.0's module shares these structs, and never reads the fields of these two types.
#if TUFF_VERSION < 10100
struct tuff_quat {
    float x, y, z, w;
};
enum tuff_collider_kind { TUFF_COLLIDER_BOX = 1 };
#endif

namespace bench {

class Stage;

constexpr tuff_vec3 player_half{0.3f, 0.9f, 0.3f};
constexpr float capsule_radius = 0.3f, capsule_half_axis = 0.6f;
constexpr float ray_length = 64.0f;
constexpr float cast_length = 4.0f;
constexpr float distance_limit = 4.0f;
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
    distance,
    pierce,
    camera,
    move_axes,
    move_slide,
    unstick,
    pairs,
    crowd,
    frame,
    edit,
    set_chunk,
    stream,
    copy,
    hash
};

inline bool is_move(Kind kind) {
    return kind == Kind::move_axes || kind == Kind::move_slide;
}

inline tuff_cell cell_at(tuff_dvec3 place) {
    auto floor = [](double value) { return static_cast<int64_t>(std::floor(value)); };
    return {floor(place.x), floor(place.y), floor(place.z)};
}

inline bool lists_cells(Kind kind) {
    return kind == Kind::contacts || kind == Kind::pierce;
}

/** The entities that a query is asked about, beside the blocks. */
enum class Company {
    none,
    far_solid,
    boats,
    players, /**< The first of them are the rows, and each ignores itself. */
    large_area,
    large_solid
};

/** How a workload departs from the bare case of its kind. */
struct Conditions {
    tuff_vec3 half = player_half;
    float radius = 0.0f; /**< If set, an overlap or a cast is of a sphere. */
    /** A capsule or a turned box is a player's size, and each row has its own orientation. */
    tuff_collider_kind collider = TUFF_COLLIDER_BOX;
    tuff_layers mask = 0;
    Company company = Company::none;
    size_t company_size = 1;
    int tree_depth = 0;
    bool all_outputs = false;
    bool sensing = false;
    bool mover_per_row = false;
    bool mixed_sizes = false;
    bool sorted_rows = false;
    bool one_item_calls = false;
    int threads = 1;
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
    std::vector<tuff_quat>
        rotations; /**< Of turned boxes; for capsules, they turn Y to the axis. */
    Columns<float> axis;
    std::vector<tuff_cell> cells;
    std::vector<tuff_block> ids;
};

struct Job : Conditions {
    Kind kind{};
    std::shared_ptr<Stage> stage;
    size_t rows = 0;
    std::vector<Batch> steps; /**< One iteration runs these in order, and can be repeated. */
    std::vector<uint8_t> bytecode;
    std::vector<tuff_entity_def> entities;
    bool is_aboard = false; /**< The rows are among a fleet, with no world. */
};

/** The outputs of one batch call. Only those that its kind of job needs have room. */
struct Results {
    std::vector<uint8_t> flags;
    std::vector<float> distance;
    Columns<float> normal;          /**< Of the hit, or of a mover's ground. */
    std::vector<tuff_cell> cell;    /**< One for each row, or for each contact. */
    std::vector<float> entry, exit; /**< For each thing that is pierced. */
    std::vector<tuff_block> block;
    std::vector<tuff_entity> entity; /**< When checked, one more than its index in the job. */
    Columns<double> center;          /**< Where a mover ends, or a hit's point. */
    std::vector<uint16_t> move_flags;
    Columns<float> velocity;
    std::vector<tuff_layers> sensed;
    std::vector<uint32_t> first,
        second;          /**< The rows of each pair; `first` also of each contact. */
    size_t count = 0;    /**< Contacts or pairs found. */
    uint64_t digest = 0; /**< For work that only Tuff does. */
};

/** Checks piercing rays by how far each goes through solids, as its distance. */
inline void sum_thicknesses(size_t, Results &out) {
    for (size_t i = 0; i < out.count; i++) {
        out.distance[out.first[i]] += out.exit[i] - out.entry[i];
    }
}

using Figures = std::map<std::string, double>;

/** One contender, set up for one job. Each function is given the number of a step. */
struct Trial {
    using Action = std::function<void(size_t step, Results &out)>;

    Action run;      /**< The work that is timed. */
    Action prepare;  /**< Optional, and not timed: what the game would have done beforehand. */
    Action inspect;  /**< Optional: fills in results that `run` leaves, when answers are checked. */
    Figures figures; /**< Reported beside the time. */
    std::function<Figures()> latest_figures; /**< Optional: more of them, after each turn. */
    std::string excuse;                      /**< If set, why the contender cannot take part. */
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

/** A trial on a game's own array of positions, which it has just written: `run(batch, out)`. */
template <typename Run> Trial on_fresh_positions(const Job &job, Run run) {
    auto own = std::make_shared<Batch>();
    Trial trial;
    trial.prepare = [&job, own](size_t step, Results &) {
        own->position = job.steps[step].position;
    };
    trial.run = [own, run](size_t, Results &out) mutable { run(*own, out); };
    return trial;
}

inline Trial excused(std::string reason) {
    Trial trial;
    trial.excuse = std::move(reason);
    return trial;
}

} // namespace bench

#endif
