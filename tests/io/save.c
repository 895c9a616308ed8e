/* Tuff's own format. */
#include "io/harness.h"
#include "io/save_sample.h"

#include <math.h>

static sample_state state;

static void begin(void) {
    harness_begin();
    state = sample_state_create(context);
}

static void end(void) {
    sample_state_destroy(state);
    harness_end();
}

TestSuite(save, .init = begin, .fini = end);

static bytes saved(tuff_save_def def) {
    tuff_buffer file;
    bytes copy = {0};
    SUCCEEDS(tuff_save_to_memory(context, &def, &file));
    put_bytes(&copy, file.data, file.size);
    tuff_buffer_release(&file);
    return copy;
}

static sample_state state_of(tuff_scene *scene) {
    return (sample_state){tuff_scene_blocks(scene), tuff_scene_world(scene),
                          tuff_scene_entities(scene)};
}

/** Plays ticks with edits, rays and area events, and sums up all that happened. */
static uint64_t play(sample_state played) {
    uint64_t sum = 0;
    for (int tick = 0; tick < 40; tick++) {
        tuff_entity_def def = tuff_default_entity_def();
        def.center = (tuff_dvec3){tick - 20.3, 4, tick * 0.7};
        tuff_entity id, areas[200];
        SUCCEEDS(tuff_entities_add(context, played.entities, &def, 1, &id));
        SUCCEEDS(tuff_entities_commit(context, played.entities));
        tuff_area_events events = {.capacity = LENGTH_OF(areas), .area = areas};
        SUCCEEDS(tuff_take_area_events(context, played.entities, &events));
        SUCCEEDS(tuff_step_entities(context, played.world, played.entities, NULL, NULL));
        SUCCEEDS(tuff_entities_commit(context, played.entities));
        sum = (sum * 31 + id) * 31 + events.count + tuff_entities_hash(played.entities);
        for (int i = 0; i < 50; i++) {
            tuff_ray ray = {
                .origin = {i - 25.4, 18, tick * 0.77}, .direction = {0.1f, -1, 0.2f}, .length = 40};
            tuff_hit hit;
            uint32_t bits;
            SUCCEEDS(tuff_cast_ray(context, played.world, NULL, &ray, NULL, &hit));
            memcpy(&bits, &hit.distance, sizeof bits);
            sum = sum * 31 + bits;
        }
    }
    return sum;
}

static void expect_the_sample(tuff_scene *scene) {
    const sample_state loaded = state_of(scene);
    cr_expect_eq(tuff_world_hash(loaded.world), tuff_world_hash(state.world));
    cr_expect_eq(tuff_entities_hash(loaded.entities), tuff_entities_hash(state.entities));
    tuff_part fence, water, ramp, alike;
    cr_assert(tuff_blocks_get_part(loaded.blocks, TYPE_WET_FENCE, 0, &fence) &&
              tuff_blocks_get_part(loaded.blocks, TYPE_WET_FENCE, 1, &water) &&
              tuff_blocks_get_part(loaded.blocks, TYPE_RAMP, 0, &ramp) &&
              tuff_blocks_get_part(loaded.blocks, FIRST_ALIKE + 7, 0, &alike));
    cr_expect(fence.boxes[0].max.y == 1.5f && fence.collision_mask == 64 &&
              fence.audio_mask == 384);
    cr_expect(water.sensor && water.collision_layers == TUFF_LAYERS_WATER);
    cr_expect(tuff_blocks_is_one_way(loaded.blocks, TYPE_LEDGE, 0) &&
              !tuff_blocks_is_one_way(loaded.blocks, TYPE_WET_FENCE, 0));
    cr_expect(ramp.bounds.max.x == 1.25f && ramp.shape == alike.shape);
    cr_expect_eq(play(loaded), play(state));
    EXPECT_WARNINGS(scene, NULL);
}

Test(save, a_loaded_state_has_the_same_hashes_and_plays_on_the_same) {
    const tuff_save_def def = save_def_of(state);
    SUCCEEDS(tuff_save_to_file(context, &def, test_path("state")));
    tuff_import_def from_file = tuff_default_import_def();
    from_file.path = test_path("state");
    expect_the_sample(import(from_file));
    expect_the_sample(load(saved(def), NULL));
}

Test(save, the_last_ticks_travel_is_kept) {
    SUCCEEDS(tuff_tick_entities(context, state.world, state.entities, NULL, NULL));
    const tuff_entities *stores[] = {state.entities,
                                     tuff_scene_entities(load(saved(save_def_of(state)), NULL))};
    float travel[2][3][20] = {0};
    for (int i = 0; i < 2; i++) {
        tuff_entity_history history = {sizeof history,
                                       .travel = {travel[i][0], travel[i][1], travel[i][2]}};
        SUCCEEDS(tuff_entities_get_history(context, stores[i], &history));
    }
    cr_expect_neq(travel[0][0][1], 0);
    cr_expect_arr_eq(travel[0], travel[1], sizeof *travel);
}

Test(save, version_1_still_loads_and_is_the_same_at_every_chunk_size) {
    tuff_buffer file;
    SUCCEEDS(tuff_file_read(context, SOURCE_FOLDER "/version1.tuff", 1 << 20, &file));
    bytes fresh = saved(save_def_of(state)), old = {0};
    bytes bodies[] = {save_body(file.data, file.size), save_body(fresh.data, fresh.size)};
    size_t same = 0;
    while (same < bodies[0].size && same < bodies[1].size &&
           bodies[0].data[same] == bodies[1].data[same]) {
        same++;
    }
    size_t entities_at = 0;
    while (memcmp(bodies[0].data + entities_at, "ENTS", 4) != 0) {
        entities_at++;
    }
    cr_expect_geq(same, entities_at, "types and cells are written as they were");
    put_bytes(&old, file.data, file.size);
    expect_the_sample(load(old, NULL));
    tuff_buffer_release(&file);
    free(fresh.data);
    free(bodies[0].data);
    free(bodies[1].data);
}

Test(save, names_and_colours_are_kept_and_any_part_may_be_left_out) {
    bytes files[] = {sample_vox(), sample_schem(2), bytes_of(sample_scene)};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        tuff_scene *scene = load(files[i], sample_table());
        tuff_save_def def = save_def_of(state_of(scene));
        def.names = scene;
        scene = load(saved(def), NULL);
        uint32_t rgb = 0;
        tuff_entity_view all = tuff_entities_view(tuff_scene_entities(scene));
        cr_expect_eq(tuff_scene_block_color(scene, 2, &rgb), i == 0);
        cr_expect(i != 0 || rgb == 0xFFFFCC);
        cr_expect(i != 1 ||
                  strcmp(tuff_scene_block_name(scene, STATE_WATER), "minecraft:water") == 0);
        cr_expect(i != 2 || strcmp(tuff_scene_entity_name(scene, all.id[1]), "Player") == 0);
    }
    tuff_scene *empty = load(saved(tuff_default_save_def()), NULL);
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(empty)).chunks, 0);
}

Test(save, a_chunk_that_the_file_covers_in_part_is_air_elsewhere) {
    const uint8_t body[] = {'T', 'Y', 'P', 'E', 23, 0,        0,        0,   1,   0,   0,
                            0,   1,   0,   0,   0,  1,        [30] = 0, 'C', 'E', 'L', 'L',
                            27,  0,   0,   0,   1,  [55] = 2, [63] = 1, 1,   0};
    tuff_world_info info =
        tuff_world_get_info(tuff_scene_world(load(save_around(body, sizeof body), NULL)));
    cr_expect(info.cells == 512 && info.min.x == 8 && info.max.y == 7 && info.chunks == 1);
}

Test(save, any_cut_or_changed_byte_is_refused_with_its_cause) {
    bytes file = saved(save_def_of(state));
    for (size_t at = 8; at < file.size; at++) {
        tuff_scene *scene = NULL;
        expect_error(tuff_scene_read(context, file.data, at, NULL, &scene), TUFF_ERROR_FORMAT,
                     "cut off");
        file.data[at] ^= 0x10;
        expect_error(tuff_scene_read(context, file.data, file.size, NULL, &scene),
                     at < 12 ? TUFF_ERROR_UNSUPPORTED : TUFF_ERROR_FORMAT,
                     at < 12               ? "version"
                     : at < 16 || at >= 20 ? "checksum"
                                           : "byte offset");
        file.data[at] ^= 0x10;
    }
    free(file.data);
}

Test(save, only_a_section_with_a_small_letter_may_be_unknown) {
    EXPECT_WARNINGS(load(save_around((const uint8_t *)"note\1\0\0\0!", 9), NULL),
                    "section note is not known");
    expect_refused(save_around((const uint8_t *)"NEXT\0\0\0\0", 8), TUFF_ERROR_UNSUPPORTED,
                   "in section NEXT: it needs a newer release");
    expect_refused(save_around((const uint8_t *)"ENTS\4\0\0\0\xFF\xFF\xFF\x7F", 12),
                   TUFF_ERROR_FORMAT,
                   "byte offset 12 of the unpacked data, in section ENTS: it ends too soon");
}

Test(save, a_state_that_could_not_be_loaded_is_not_saved) {
    write_file("kept", bytes_of("old"));
    tuff_blocks *other;
    SUCCEEDS(tuff_blocks_create(context, &other));
    tuff_save_def def = save_def_of(state);
    def.blocks = other;
    expect_error(tuff_save_to_file(context, &def, test_path("kept")), TUFF_ERROR_ARGUMENT,
                 "not its own");
    tuff_blocks_destroy(other);
    def = save_def_of(state);
    tuff_entities_edit(state.entities).x[0] = NAN;
    expect_error(tuff_save_to_file(context, &def, test_path("kept")), TUFF_ERROR_STATE, "commit");
    expect_error(tuff_save_to_file(context, &(tuff_save_def){0}, test_path("kept")),
                 TUFF_ERROR_ARGUMENT, "tuff_default_save_def");
    tuff_buffer kept;
    SUCCEEDS(tuff_file_read(context, test_path("kept"), 99, &kept));
    cr_expect_str_eq((const char *)kept.data, "old");
    tuff_buffer_release(&kept);
}

Test(save, ids_that_no_store_could_have_are_refused_and_change_nothing) {
    const tuff_entity_view view = tuff_entities_view(state.entities);
    const uint64_t hash = tuff_entities_hash(state.entities);
    tuff_entity next[3];
    tuff_entity_history history = tuff_default_entity_history();
    history.next_ids = next;
    history.next_id_count = 3;
    SUCCEEDS(tuff_entities_get_history(context, state.entities, &history));
    cr_expect(history.next_id_count == 3 && history.visit_count > 0);
    history.visit_count = 0;
    next[1] = view.id[0];
    expect_error(tuff_entities_restore_ids(context, state.entities, view.id, &history),
                 TUFF_ERROR_ARGUMENT, "cannot have come from the same store");
    cr_expect_eq(tuff_entities_hash(state.entities), hash);
}

Test(save, a_type_can_be_changed_before_an_import_uses_it) {
    bytes file = sample_schem(2);
    tuff_import_def def = tuff_default_import_def();
    def.bytes = file.data;
    def.byte_count = file.size;
    def.block_table = sample_table();
    def.changed_types = state.blocks;
    tuff_blocks *types = tuff_scene_blocks(import(def));
    cr_expect(tuff_blocks_get_info(types, STATE_WATER).overhang, "its id is that of the wet fence");
    cr_expect(tuff_blocks_get_info(types, STATE_SLAB).sensor &&
              !tuff_blocks_get_info(types, TYPE_RAMP).defined);
    free(file.data);
}
