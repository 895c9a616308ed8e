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

namespace bench {

/** A context whose failures become exceptions. */
class Context {
  public:
    explicit Context(const char *backend = nullptr);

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

struct WorldSource {
    demo_world_def generated{}; /**< Used when there is no `file`. */
    std::string file;
    std::string block_folder;
};

class Stage {
  public:
    explicit Stage(WorldSource from);

    /** Centres of standing players, in random order and away from the world's sides. */
    std::vector<tuff_dvec3> standing_places(size_t count) const;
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

    std::map<std::type_index, std::shared_ptr<void>> forms;
};

} // namespace bench

#endif
