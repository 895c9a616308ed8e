#include "harness/recipes.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "ours/regions.hpp"
#include "plain/plain.hpp"
#include "workload/arenas.hpp"
#include "workload/fleet.hpp"

namespace bench {
namespace {

using Names = std::vector<std::string>;

constexpr size_t batch = 65536;
constexpr float sphere_radius = 0.25f;

Names operator+(Names first, const Names &second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

class Catalogue {
  public:
    explicit Catalogue(const Options &chosen) : options(chosen) {
        add_main();
        if (options.world == "terrain") {
            add_built_world("village", village);
        }
        for (const std::string &file : options.built_worlds) {
            add_built_world(std::filesystem::path(file).filename(), load(file));
        }
        if (options.world != "terrain") {
            add_built_world("terrain", terrain);
            return;
        }
        vary(shapes + queries + entity_queries + Names{"sphere_cast"}, "single",
             [](Recipe &r) { r.one_item_calls = true; });
        long_ones = true;
        add_colliders();
        add_sensors();
        add_scales();
        add_frames();
        add_crowds();
        add_edits();
        add_regions();
        add_ships();
        add_company_cliffs();
        add_world_cliffs();
        add_input_cliffs();
        add_size_cliffs();
    }

    std::vector<Recipe> recipes;

  private:
    /** The reference holds until the next one is added. */
    Recipe &add(const std::string &name, Kind kind, size_t rows, std::optional<WorldSource> world) {
        Recipe &recipe = recipes.emplace_back();
        recipe.name = name;
        recipe.kind = kind;
        recipe.rows = sized(rows, rows / 32 + 1);
        recipe.world = std::move(world);
        recipe.only_when_full = long_ones;
        return recipe;
    }

    const Recipe &named(const std::string &name) const {
        auto found = std::find_if(recipes.begin(), recipes.end(),
                                  [&](const Recipe &recipe) { return recipe.name == name; });
        return found != recipes.end() ? *found : throw std::logic_error("no workload " + name);
    }

    /** Adds NAME@SUFFIX for each name: a changed copy, on the default back end and with no rivals.
     */
    void vary(const Names &names, const std::string &suffix,
              const std::function<void(Recipe &)> &change) {
        for (const std::string &name : names) {
            Recipe recipe = named(name);
            recipe.plain = nullptr;
            recipe.peers = no_peer;
            recipe.on_every_backend = false;
            recipe.only_when_full = long_ones;
            change(recipe);
            recipe.name += "@" + suffix;
            recipes.push_back(recipe);
        }
    }

    template <typename T> T sized(T full, T brief) const {
        return options.brief ? brief : full;
    }

    static WorldSource generate(int size, Scenery scenery = Scenery::terrain,
                                int village_size = 0) {
        return {{1, size, village_size}, "", "", scenery};
    }

    WorldSource load(const std::string &file) const {
        return {{}, file, options.block_folder};
    }

    void add_main() {
        WorldSource world = options.world == "terrain"   ? terrain
                            : options.world == "village" ? village
                                                         : load(options.world);
        auto race = [&](const char *name, Kind kind, size_t rows, Trial (*plain)(const Job &),
                        int peers = no_peer) -> Recipe & {
            Recipe &recipe = add(name, kind, rows, world);
            recipe.plain = plain;
            recipe.peers = peers;
            recipe.on_every_backend = true;
            return recipe;
        };
        auto grow_tree = [](Recipe &recipe, int depth) {
            recipe.tree_depth = depth;
            recipe.world.reset();
        };
        auto add_players = [&](Recipe &recipe) {
            recipe.company = Company::players;
            recipe.company_size = sized<size_t>(100000, 3000);
        };
        grow_tree(race("shape_small", Kind::shape, batch, plain_shape), 4);
        grow_tree(race("shape_large", Kind::shape, batch, plain_shape), 10);
        race("point", Kind::point, batch, plain_point, jolt | embree);
        race("overlap", Kind::overlap, batch, plain_overlap, jolt);
        race("contacts", Kind::contacts, batch, plain_contacts);
        race("ray", Kind::ray, batch, plain_ray, jolt | embree);
        race("cast", Kind::cast, batch, plain_cast, jolt);
        race("move_axes", Kind::move_axes, 10000, plain_move);
        race("move_slide", Kind::move_slide, 10000, nullptr, jolt);
        race("pairs", Kind::pairs, 100000, plain_pairs, jolt);
        race("sphere_cast", Kind::cast, batch, plain_sphere_cast).radius = sphere_radius;
        add_players(race("ray_entities", Kind::ray, batch, plain_ray_entities));
        add_players(race("cast_entities", Kind::cast, batch, plain_cast_entities));
    }

    void add_built_world(const std::string &suffix, const WorldSource &world) {
        vary(queries + Names{"sphere_cast"}, suffix, [&](Recipe &r) {
            r.world = world;
            r.plain = named(r.name).plain;
            r.peers = r.kind == Kind::ray ? embree : no_peer;
        });
    }

    void add_colliders() {
        for (auto [name, collider] : {std::pair{"capsule", TUFF_COLLIDER_CAPSULE},
                                      std::pair{"turned", TUFF_COLLIDER_TURNED_BOX}}) {
            for (Kind kind : {Kind::overlap, Kind::cast}) {
                std::string whole = name + std::string(kind == Kind::cast ? "_cast" : "_overlap");
                Recipe &recipe = add(whole, kind, batch, terrain);
                recipe.collider = collider;
                recipe.inputs = make_oriented_inputs;
                recipe.ours = collider_trial;
                recipe.peers = jolt;
                vary({whole}, "village", [&](Recipe &r) {
                    r.world = village;
                    r.peers = jolt;
                });
            }
        }
    }

    void add_sensors() {
        auto race = [&](const char *name, Kind kind, size_t rows, Trial (*ours)(const Setting &),
                        Trial (*plain)(const Job &)) {
            Recipe &recipe = add(name, kind, rows, terrain);
            recipe.ours = ours;
            recipe.plain = plain;
            recipe.on_every_backend = true;
        };
        race("distance", Kind::distance, batch, distance_trial, plain_distance);
        race("pierce", Kind::pierce, batch / 4, pierce_trial, plain_pierce);
        race("cameras", Kind::camera, 4096 * image_pixels, camera_trial, plain_cameras);
        vary({"distance", "pierce"}, "village", [&](Recipe &r) {
            r.world = village;
            r.plain = r.kind == Kind::distance ? plain_distance : nullptr;
        });
    }

    void add_scales() {
        const Names on_terrain = queries + Names{"pairs"};
        vary(on_terrain, "large", [&](Recipe &r) {
            r.world = large_world;
            r.plain = named(r.name).plain;
        });
        vary(on_terrain, "many", [&](Recipe &r) {
            r.rows *= 10;
            // Ten times the players on the same ground would have ten times the pairs each.
            r.world = r.kind == Kind::pairs ? large_world : terrain;
            r.with_release = false;
        });
        vary(shapes + on_terrain, "threads", [](Recipe &r) {
            r.threads = 2;
            r.with_release = false;
        });
        for (size_t rows : {450u, 4500u}) { // Which neighbours come first is up to each release.
            add("crowd_" + std::to_string(rows), Kind::crowd, rows, {}).with_release = false;
        }
    }

    void add_frames() {
        add("tick_resting", Kind::frame, 20000, terrain).ours = resting_tick_trial;
        vary({"tick_resting"}, "awake", [](Recipe &r) { r.ours = sleepless_tick_trial; });
        add("frame_10000", Kind::frame, 10000, terrain);
        add("frame_100000", Kind::frame, 100000, terrain);
        add("frame_1000000", Kind::frame, 1000000, large_world);
        vary({"frame_1000000"}, "sorted", [](Recipe &r) { r.sorted_rows = true; });
        vary({"frame_1000000"}, "threads", [](Recipe &r) { r.threads = 2; });
    }

    void add_crowds() {
        Recipe &nearest = add("nearest", Kind::point, 20000, {});
        nearest.company = Company::players;
        nearest.inputs = make_hunt;
        nearest.ours = nearest_trial;
        nearest.plain = plain_nearest;
        for (auto [name, trial] :
             {std::pair{"heap", &heap_trial}, {"heap_pairs", &heap_pairs_trial}}) {
            Recipe &heap = add(name, Kind::crowd, 500, {});
            heap.inputs = make_heap;
            heap.ours = trial;
        }
    }

    void add_edits() {
        add("edit", Kind::edit, 8192, terrain).peers = jolt;
        add("set_chunk", Kind::set_chunk, 256, terrain);
        add("stream", Kind::stream, 64, terrain);
        add("copy", Kind::copy, 0, terrain).rows = 10;
        add("hash", Kind::hash, 0, terrain).rows = 10;
    }

    /** Around the eyes of players, who face as their rays would. */
    void add_regions() {
        add("views", Kind::ray, 4096, terrain).ours = views_trial;
        add("views_turned", Kind::ray, 4096, terrain).ours = turned_views_trial;
        add("views_by_cell", Kind::ray, 4096, terrain).ours = views_by_cell_trial;
        add("get_region", Kind::ray, 64, terrain).ours = get_region_trial;
        add("set_region", Kind::ray, 64, terrain).ours = set_region_trial;
        add("paste", Kind::ray, 64, terrain).ours = paste_trial;
    }

    void add_ships() {
        auto with_fleet = [&](Recipe &r) {
            r.ours = fleet_trial;
            r.company_size = sized<size_t>(100, 10);
        };
        for (auto [name, kind, rows] : {std::tuple{"ray_ships", Kind::ray, batch},
                                        {"move_ships", Kind::move_slide, size_t{10000}}}) {
            Recipe &aboard = add(name, kind, rows, terrain);
            with_fleet(aboard);
            aboard.inputs = make_inputs_aboard;
            aboard.peers = jolt;
        }
        vary(queries, "far_ships", with_fleet);
    }

    void add_company_cliffs() {
        vary(queries, "far_entity", [](Recipe &r) { r.company = Company::far_solid; });
        vary(queries, "boats", [&](Recipe &r) {
            r.company = Company::boats;
            r.company_size = sized<size_t>(400, 20);
        });
        vary(moves, "in_area", [](Recipe &r) {
            r.company = Company::large_area;
            r.sensing = true;
        });
        vary(moves, "on_solid", [](Recipe &r) { r.company = Company::large_solid; });
    }

    void add_world_cliffs() {
        auto masking = [](Scenery scenery) {
            return [scenery](Recipe &r) {
                r.world->scenery = scenery;
                r.mask = glass_layer;
            };
        };
        vary(queries, "glass", masking(Scenery::glass));
        vary(queries, "glass_removed", masking(Scenery::glass_removed));
        vary(queries, "4_areas", [](Recipe &r) { r.world->areas_a_side = 2; });
        vary(queries + Names{"pairs"}, "16_areas", [](Recipe &r) { r.world->areas_a_side = 4; });
        vary(queries, "water", [](Recipe &r) { r.world->scenery = Scenery::flooded; });
        vary(moves, "water_sensing", [](Recipe &r) {
            r.world->scenery = Scenery::flooded;
            r.sensing = true;
        });
    }

    void add_input_cliffs() {
        vary(Names{"point", "overlap", "ray", "cast"} + moves, "outputs",
             [](Recipe &r) { r.all_outputs = true; });
        vary(moves, "movers", [](Recipe &r) { r.mover_per_row = true; });
        vary({"pairs"}, "mixed", [](Recipe &r) { r.mixed_sizes = true; });
    }

    void add_size_cliffs() {
        auto cube = [](float half) { return [half](Recipe &r) { r.half = {half, half, half}; }; };
        vary(moves, "half_1.5", cube(1.5f));
        vary(moves, "half_2", cube(2.0f));

        add("sphere_overlap", Kind::overlap, batch, terrain).radius = sphere_radius;
        cube(sphere_radius)(add("small_overlap", Kind::overlap, batch, terrain));
        cube(sphere_radius)(add("small_cast", Kind::cast, batch, terrain));
        vary({"sphere_overlap", "small_overlap", "sphere_cast", "small_cast"}, "meshes",
             [](Recipe &r) {
                 r.world = generate(64, Scenery::mesh_floor);
                 r.rows /= 16;
             });

        auto bury = [&](const char *name, float half, int side) {
            Recipe &recipe = add(name, Kind::unstick, 1, generate(side, Scenery::stone));
            cube(half)(recipe);
            recipe.ours = unstick_trial;
        };
        bury("unstick_128", sized(128.0f, 8.0f), sized(288, 32));
        // 101^3 chunks are about the most that one fill may touch.
        bury("unstick_4096", sized(TUFF_MAX_SIZE, 64.0f), sized(101 * TUFF_CHUNK_DIM, 32));
    }

    const Options &options;
    const WorldSource terrain = generate(sized(512, 64));
    const WorldSource village = generate(sized(512, 64), Scenery::terrain, sized(384, 48));
    const WorldSource large_world = generate(sized(1632, 192));
    const Names shapes{"shape_small", "shape_large"}, moves{"move_axes", "move_slide"};
    const Names queries = Names{"point", "overlap", "contacts", "ray", "cast"} + moves;
    const Names entity_queries{"ray_entities", "cast_entities"};
    bool long_ones = false;
};

} // namespace

std::vector<Recipe> list_recipes(const Options &options) {
    return Catalogue(options).recipes;
}

} // namespace bench
