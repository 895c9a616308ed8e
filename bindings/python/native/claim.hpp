// Tuff's thread rules, enforced: a call waits for the earlier ones that it may not run beside.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <type_traits>
#include <vector>

#include "tuff/tuff.h"

/** The objects that a call reads and writes. All are taken at once, so claims cannot deadlock. */
class Claim {
  public:
    /** Shapes, props and block tables never change, and need no claim. */
    template <class T> void add(T *object) {
        constexpr bool writing = !std::is_const_v<T>;
        constexpr bool is_world = std::is_same_v<const T, const tuff_world>;
        constexpr bool is_store = std::is_same_v<const T, const tuff_entities>;
        if (is_world || is_store) {
            (writing ? writes : reads).push_back(object);
        }
        edits_world |= is_world && writing;
        uses_store |= is_store;
        reads_store |= is_store && !writing;
        everything |= std::is_same_v<T, tuff_blocks>;
    }

    /** Whether a thread that holds this claim may make a call that needs `inner`. While it has a
     *  store no world is edited, so it may read them all. */
    bool covers(const Claim &inner) const {
        auto may_write = [&](const void *object) { return has(writes, object); };
        auto may_read = [&](const void *object) { return may_write(object) || has(reads, object); };
        return !inner.everything &&
               std::all_of(inner.writes.begin(), inner.writes.end(), may_write) &&
               ((uses_store && !inner.reads_store) ||
                std::all_of(inner.reads.begin(), inner.reads.end(), may_read));
    }

    /** Waits in order of arrival, so that a stream of queries cannot starve an edit. */
    void take() const {
        std::unique_lock lock(line.mutex);
        line.claims.push_back(this);
        line.moved.wait(lock, [&] {
            auto first = line.claims.begin(), self = std::find(first, line.claims.end(), this);
            return std::none_of(first, self, [&](const Claim *earlier) {
                return excludes(*earlier) || earlier->excludes(*this);
            });
        });
    }

    void give_up() const {
        std::lock_guard lock(line.mutex);
        line.claims.erase(std::find(line.claims.begin(), line.claims.end(), this));
        line.moved.notify_all();
    }

  private:
    using Objects = std::vector<const void *>;
    struct Line {
        std::mutex mutex;
        std::condition_variable moved;
        std::vector<const Claim *> claims;
    };
    // Never destroyed, because a daemon thread may be waiting in it at exit.
    static inline Line &line = *new Line;

    Objects reads, writes;
    bool edits_world = false, uses_store = false, reads_store = false, everything = false;

    static bool has(const Objects &objects, const void *object) {
        return std::find(objects.begin(), objects.end(), object) != objects.end();
    }

    /** Any world may be a ship's grid in any store, so an edit of one waits for all stores. */
    bool excludes(const Claim &other) const {
        return everything || (edits_world && other.uses_store) ||
               std::any_of(writes.begin(), writes.end(), [&](const void *object) {
                   return has(other.writes, object) || has(other.reads, object);
               });
    }
};
