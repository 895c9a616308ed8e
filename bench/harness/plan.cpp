#include "harness/plan.hpp"

#include <dlfcn.h>
#include <stdexcept>

#include "ours/ours.hpp"
#include "peers/peers.hpp"
#include "plain/plain.hpp"
#include "workload/inputs.hpp"

namespace bench {
namespace {

enum Peers { no_peer = 0, jolt = 1, embree = 2 };

/** What a job is made from. */
struct Recipe {
    std::string name;
    Kind kind;
    size_t rows;
    Trial (*plain)(const Job &) = nullptr;
    int peers = no_peer;
    int tree_depth = 0;
    bool one_item_calls = false;
    int threads = 1;
};

std::vector<Recipe> main_recipes() {
    constexpr size_t batch = 65536;
    return {{"shape_small", Kind::shape, batch, plain_shape, no_peer, 4},
            {"shape_large", Kind::shape, batch, plain_shape, no_peer, 10},
            {"point", Kind::point, batch, plain_point, jolt | embree},
            {"overlap", Kind::overlap, batch, plain_overlap, jolt},
            {"contacts", Kind::contacts, batch, plain_contacts},
            {"ray", Kind::ray, batch, plain_ray, jolt | embree},
            {"cast", Kind::cast, batch, plain_cast, jolt},
            {"move_axes", Kind::move_axes, 10000, plain_move},
            {"move_slide", Kind::move_slide, 10000, nullptr, jolt},
            {"pairs", Kind::pairs, 100000, plain_pairs, jolt}};
}

/** Gives a stage, and makes it the first time. */
using LazyStage = std::function<std::shared_ptr<Stage>()>;

LazyStage lazy_stage(const WorldSource &source) {
    return [source, made = std::make_shared<std::shared_ptr<Stage>>()] {
        return *made ? *made : *made = std::make_shared<Stage>(source);
    };
}

LazyStage generated(int size, bool village) {
    return lazy_stage({{1, size, village ? size * 3 / 4 : 0}, "", ""});
}

Contender module_contender(const std::string &path) {
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, module_entry_name) : nullptr;
    if (!symbol) {
        throw std::runtime_error(dlerror());
    }
    return {"simd_off", Family::tuff, [symbol](const Job &job) {
                Trial trial;
                reinterpret_cast<ModuleEntry *>(symbol)(job, trial);
                return trial;
            }};
}

std::vector<Contender> rivals_in(const Recipe &recipe) {
    std::vector<Contender> rivals;
    if (recipe.plain) {
        rivals.push_back({"plain", Family::plain, recipe.plain});
    }
#ifdef TUFF_BENCH_PEERS
    if (recipe.peers & jolt) {
        rivals.push_back({"jolt", Family::peer, jolt_trial});
    }
    if (recipe.peers & embree) {
        rivals.push_back({"embree", Family::peer, embree_trial});
    }
#endif
    return rivals;
}

Job make_job(const Recipe &recipe, const LazyStage &stage) {
    Job job;
    job.kind = recipe.kind;
    job.rows = recipe.rows;
    job.one_item_calls = recipe.one_item_calls;
    job.threads = recipe.threads;
    if (recipe.kind == Kind::shape) {
        make_tree(job, recipe.tree_depth);
    } else {
        job.stage = stage ? stage() : nullptr;
        make_inputs(job);
    }
    return job;
}

/** A recipe under a longer name, with no rivals. */
Recipe variant(Recipe recipe, const std::string &suffix) {
    recipe.name += "@" + suffix;
    recipe.plain = nullptr;
    recipe.peers = no_peer;
    return recipe;
}

class Planner {
  public:
    explicit Planner(const Options &chosen)
        : options(chosen), terrain(generated(options.brief ? 64 : 512, false)),
          village(generated(options.brief ? 64 : 512, true)),
          large_world(generated(options.brief ? 192 : 1632, false)) {
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            backends.push_back(tuff_contender(tuff_backend_name(i)));
        }
    }

    void add_main(const LazyStage &stage) {
        std::vector<Contender> builds = backends;
        if (!options.module.empty()) {
            builds.insert(builds.begin(), module_contender(options.module));
        }
        for (const Recipe &recipe : main_recipes()) {
            add(recipe, stage, builds);
        }
    }

    /** The workloads that depend on a world, in another one. */
    void add_elsewhere(const std::string &suffix, const LazyStage &stage) {
        for (const Recipe &recipe : main_recipes()) {
            if (recipe.kind != Kind::shape) {
                Recipe moved = variant(recipe, suffix);
                moved.plain = recipe.plain;
                add(moved, stage, best);
            }
        }
    }

    void add_variants(const Recipe &recipe) {
        if (recipe.kind != Kind::shape) {
            Recipe more = variant(recipe, "many");
            more.rows *= 10;
            // Ten times the players on the same ground would have ten times the pairs each.
            add(more, recipe.kind == Kind::pairs ? large_world : terrain, best);
        }
        Recipe threaded = variant(recipe, "threads");
        threaded.threads = 2;
        add(threaded, terrain, best);
        if (recipe.plain && recipe.kind != Kind::pairs) {
            Recipe single = variant(recipe, "single");
            single.one_item_calls = true;
            add(single, terrain, best);
        }
    }

    void add_further() {
        add_elsewhere("village", village);
        add_elsewhere("large", large_world);
        for (const Recipe &recipe : main_recipes()) {
            add_variants(recipe);
        }
        add({"edit", Kind::edit, 8192, nullptr, jolt}, terrain, best);
        add({"set_chunk", Kind::set_chunk, 256}, terrain, best);
        add({"crowd_450", Kind::crowd, 450}, nullptr, best);
        add({"crowd_4500", Kind::crowd, 4500}, nullptr, best);
        add({"frame_10000", Kind::frame, 10000}, terrain, best);
        add({"frame_100000", Kind::frame, 100000}, terrain, best);
        add({"frame_1000000", Kind::frame, 1000000}, large_world, best);
    }

    const Options &options;
    const LazyStage terrain, village, large_world;
    std::vector<Workload> workloads;

  private:
    void add(Recipe recipe, const LazyStage &stage, const std::vector<Contender> &builds) {
        if (options.brief) {
            recipe.rows = recipe.rows / 32 + 1;
        }
        Workload workload{recipe.name, [recipe, stage] { return make_job(recipe, stage); }, {}};
        for (const std::vector<Contender> &group : {rivals_in(recipe), builds}) {
            for (const Contender &contender : group) {
                if (std::regex_match(recipe.name + "/" + contender.name, options.only)) {
                    workload.contenders.push_back(contender);
                }
            }
        }
        if (!workload.contenders.empty()) {
            workloads.push_back(workload);
        }
    }

    std::vector<Contender> backends, best{tuff_contender(default_backend())};
};

} // namespace

Contender tuff_contender(const std::string &backend) {
    return {backend, Family::tuff, [backend](const Job &job) {
                return tuff_trial(job, job.stage.get(), backend.c_str());
            }};
}

std::string default_backend() {
    return tuff_context_backend(Context().get());
}

std::vector<Workload> plan_workloads(const Options &options) {
    Planner planner(options);
    if (options.world == "terrain") {
        planner.add_main(planner.terrain);
        planner.add_further();
    } else {
        planner.add_main(options.world == "village"
                             ? planner.village
                             : lazy_stage({{}, options.world, options.block_folder}));
        planner.add_elsewhere("terrain", planner.terrain);
    }
    return planner.workloads;
}

} // namespace bench
