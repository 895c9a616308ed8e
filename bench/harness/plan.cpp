#include "harness/plan.hpp"

#include <dlfcn.h>
#include <stdexcept>

#include "harness/recipes.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

/** Null if there is no path. */
ModuleEntry *open_module(const std::string &path) {
    if (path.empty()) {
        return nullptr;
    }
    void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void *symbol = library ? dlsym(library, module_entry_name) : nullptr;
    if (!symbol) {
        throw std::runtime_error(dlerror());
    }
    return reinterpret_cast<ModuleEntry *>(symbol);
}

Contender in_module(const std::string &name, Family family, ModuleEntry *module,
                    const std::string &backend) {
    return {name, family, [module, backend](const Job &job) {
                Trial trial;
                module(job, backend.c_str(), trial);
                return trial;
            }};
}

Contender on_backend(const Recipe &recipe, const std::string &backend) {
    return {backend, Family::tuff, [ours = recipe.ours, backend](const Job &job) {
                return ours({job, job.stage.get(), backend.c_str()});
            }};
}

std::vector<std::string> backends_for(const Recipe &recipe) {
    std::vector<std::string> backends;
    for (size_t i = 0; recipe.on_every_backend && i < tuff_backend_count(); i++) {
        backends.emplace_back(tuff_backend_name(i));
    }
    return backends.empty() ? std::vector{default_backend()} : backends;
}

std::vector<Contender> contenders_in(const Recipe &recipe, ModuleEntry *simd_off,
                                     ModuleEntry *release) {
    std::vector<Contender> contenders;
    if (recipe.plain) {
        contenders.push_back({"plain", Family::plain, recipe.plain});
    }
#ifdef TUFF_BENCH_PEERS
    if (recipe.peers & jolt) {
        contenders.push_back({"jolt", Family::peer, jolt_trial});
    }
    if (recipe.peers & embree) {
        contenders.push_back({"embree", Family::peer, embree_trial});
    }
#endif
    bool modules_can = recipe.ours == tuff_trial;
    if (simd_off && modules_can && recipe.on_every_backend) {
        contenders.push_back(in_module("simd_off", Family::tuff, simd_off, "scalar"));
    }
    for (const std::string &backend : backends_for(recipe)) {
        if (release && modules_can && recipe.with_release) {
            contenders.push_back(
                in_module("release_" + backend, Family::release, release, backend));
        }
        contenders.push_back(on_backend(recipe, backend));
    }
    return contenders;
}

Job make_job(const Recipe &recipe) {
    Job job;
    static_cast<Conditions &>(job) = recipe;
    job.kind = recipe.kind;
    job.rows = recipe.rows;
    job.stage = recipe.world ? stage_for(*recipe.world) : nullptr;
    recipe.inputs(job);
    return job;
}

} // namespace

std::string default_backend() {
    return tuff_context_backend(Context().get());
}

std::vector<Workload> plan_workloads(const Options &options) {
    ModuleEntry *simd_off = open_module(options.simd_off_module);
    ModuleEntry *release = open_module(options.release_module);
    std::vector<Workload> workloads;
    for (const Recipe &recipe : list_recipes(options)) {
        Workload workload{
            recipe.name, [recipe] { return make_job(recipe); }, on_backend(recipe, "scalar"), {}};
        for (const Contender &contender : contenders_in(recipe, simd_off, release)) {
            if (options.only ? std::regex_match(recipe.name + "/" + contender.name, *options.only)
                             : options.full || !recipe.only_when_full) {
                workload.contenders.push_back(contender);
            }
        }
        if (!workload.contenders.empty()) {
            workloads.push_back(workload);
        }
    }
    return workloads;
}

} // namespace bench
