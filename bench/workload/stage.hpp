// A world to measure in, and owners for Tuff's objects.
#ifndef TUFF_BENCH_STAGE_HPP
#define TUFF_BENCH_STAGE_HPP

#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "demo/generate.h"
#include "tuff/io.h"
#include "workload/job.hpp"

namespace bench {

/** A context whose failures become exceptions. */
class Context {
  public:
    explicit Context(const char *backend = nullptr, tuff_allocator allocator = {});

    tuff_context *get() const {
        return context.get();
    }
    void check(tuff_status status) const {
        if (status != TUFF_OK) {
            fail();
        }
    }
    /** Calls `create(context, arguments..., &object)`, and owns the object. */
    template <typename T, typename Create, typename... Arguments>
    std::shared_ptr<T> make(void (*destroy)(T *), Create create, Arguments... arguments) const {
        T *object = nullptr;
        check(create(get(), arguments..., &object));
        return std::shared_ptr<T>(object, destroy);
    }

  private:
    [[noreturn]] void fail() const;

    std::shared_ptr<tuff_context> context;
};

/** What is made of a generated world. */
enum class Scenery {
    terrain,
    glass,         /**< The terrain, with one cube on `glass_layer` in a corner. */
    glass_removed, /**< The same, once that cube is gone again. */
    flooded,       /**< The terrain, with water in place of all its air. */
    mesh_floor,    /**< One layer of a block that was converted from a mesh. */
    stone          /**< A solid cube. */
};

constexpr tuff_layers glass_layer = 1u << 4;

struct WorldSource {
    demo_world_def generated{}; /**< Used when there is no `file`. */
    std::string file;
    std::string block_folder;
    Scenery scenery = Scenery::terrain;
    /** Over 1, the world is cut into this many squares a side, which are set far apart. */
    int areas_a_side = 1;
};

class Stage {
  public:
    explicit Stage(WorldSource from);

    /** Centres of standing boxes, in random order and away from the world's sides. */
    std::vector<tuff_dvec3> standing_places(size_t count, tuff_vec3 half = player_half,
                                            uint64_t seed = 1) const;
    /** A world with the same block types and no chunks. */
    std::shared_ptr<tuff_world> empty_world() const;

    /** A contender's own form of this world, made as `T(stage)` when it is first asked for. */
    template <typename T> T &converted() {
        std::shared_ptr<void> &form = forms[typeid(T)];
        if (!form) {
            form = std::make_shared<T>(*this);
        }
        return *static_cast<T *>(form.get());
    }

    WorldSource source;
    Context context;
    std::shared_ptr<tuff_blocks> blocks;
    std::shared_ptr<tuff_world> world;
    tuff_world_info info{};

  private:
    void load_file();
    void scatter();

    std::shared_ptr<Stage> uncut; /**< The world that this one's areas were cut from. */
    std::map<std::type_index, std::shared_ptr<void>> forms;
};

/** The one stage for a source, made when it is first asked for. */
std::shared_ptr<Stage> stage_for(const WorldSource &source);
/** Fills the empty world of a stage that has no file. */
void build_scenery(const Stage &stage);

} // namespace bench

#endif
