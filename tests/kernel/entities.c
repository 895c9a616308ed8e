#include "kernel/fixture.h"

FIXTURE(entities);

static tuff_entity add_at(double x) {
    return add_body(TUFF_ENTITY_MOVER, AT(x, 0, 0), CUBE(0.5));
}

Test(entities, layers_default_to_all_and_masks_to_none) {
    const tuff_entity_def def = tuff_default_entity_def();
    EXPECT((def.collision_layers & def.render_layers & def.audio_layer & def.blend_layers) ==
           TUFF_LAYERS_ALL);
    EXPECT((def.collision_mask | def.render_mask | def.audio_mask | def.blend_mask) == 0);
    EXPECT_XYZ(def.half, 0.3, 0.9, 0.3);
}

Test(entities, removal_moves_the_last_row_with_all_its_fields) {
    const tuff_entity first = add_at(0);
    add_at(5);
    const tuff_entity last = add_defined(&(tuff_entity_def){
        {1, 2, 3}, {4, 5, 6}, {7, 8, 9}, TUFF_ENTITY_AREA, 10, 11, 12, 13, 14, 15, 16, 17, 18});
    OK(tuff_entities_remove(context, entities, &first, 1));
    const tuff_entity_view v = tuff_entities_view(entities);
    size_t row = 9;
    EXPECT(v.count == 2 && v.id[0] == last && tuff_entities_find(entities, last, &row) && row == 0);
    EXPECT(v.x[0] == 1 && v.y[0] == 2 && v.z[0] == 3 && v.kind[0] == TUFF_ENTITY_AREA);
    EXPECT(v.velocity_x[0] == 4 && v.velocity_y[0] == 5 && v.velocity_z[0] == 6);
    EXPECT(v.half_x[0] == 7 && v.half_y[0] == 8 && v.half_z[0] == 9 && v.user[0] == 18);
    EXPECT(v.collision_layers[0] == 10 && v.collision_mask[0] == 11 && v.render_layers[0] == 12);
    EXPECT(v.render_mask[0] == 13 && v.audio_layer[0] == 14 && v.audio_mask[0] == 15);
    EXPECT(v.blend_layers[0] == 16 && v.blend_mask[0] == 17);
}

Test(entities, a_stale_id_stays_stale_when_its_slot_is_reused) {
    const tuff_entity old = add_at(0);
    OK(tuff_entities_remove(context, entities, &old, 1));
    const tuff_entity fresh = add_at(0);
    EXPECT(fresh != old && fresh != TUFF_NO_ENTITY && !tuff_entities_find(entities, old, NULL));
    EXPECT(!tuff_entities_find(entities, TUFF_NO_ENTITY, NULL));
    EXPECT(!tuff_entities_find(entities, UINT64_MAX, NULL));
    tuff_hit hit;
    OK(tuff_test_point(context, NULL, entities, &(tuff_point){AT(0, 0, 0), old}, NULL, &hit));
    EXPECT(hit.entity == fresh);
}

Test(entities, one_stale_or_repeated_id_removes_none) {
    const tuff_entity a = add_at(0), b = add_at(2);
    const uint64_t before = tuff_entities_hash(entities);
    REFUSED(tuff_entities_remove(context, entities, (tuff_entity[]){a, b, a}, 3), NOT_FOUND, "");
    REFUSED(tuff_entities_remove(context, entities, (tuff_entity[]){b, 12345}, 2), NOT_FOUND, "");
    EXPECT(tuff_entities_hash(entities) == before && test_point(AT(2, 0, 0)).entity == b);
}

Test(entities, one_bad_definition_adds_none) {
    const uint64_t before = tuff_entities_hash(entities);
    for (int fault = 0; fault < 5; fault++) {
        tuff_entity_def defs[2] = {tuff_default_entity_def(), tuff_default_entity_def()};
        defs[1].center.y = fault == 0 ? NAN : fault == 1 ? 1e12 : 0;
        defs[1].half.z = fault == 2 ? -1 : fault == 3 ? TUFF_MAX_SIZE + 1 : 1;
        defs[1].kind = (tuff_entity_kind)(fault == 4 ? 256 : 0);
        EXPECT(tuff_entities_add(context, entities, defs, 2, NULL) != TUFF_OK);
    }
    const tuff_entity_def def = tuff_default_entity_def();
    REFUSED(tuff_entities_add(context, entities, &def, TUFF_MAX_ENTITIES + 1, NULL), LIMIT, "");
    EXPECT(tuff_entities_hash(entities) == before && !test_point(AT(0, 0, 0)).flags);
}

Test(entities, a_query_during_an_edit_is_an_error_and_no_stale_answer) {
    const tuff_entity id = add_at(0);
    tuff_entities_edit(entities).x[0] = 10;
    tuff_hit hit;
    tuff_move_result moved;
    REFUSED(tuff_test_point(context, world, entities, &(tuff_point){0}, NULL, &hit), STATE,
            "commit");
    REFUSED(tuff_move_box(context, world, entities, &(tuff_move){0}, NULL, &moved), STATE,
            "commit");
    REFUSED(tuff_find_pairs(context, entities, &(tuff_pairs){0}), STATE, "commit");
    REFUSED(tuff_find_neighbors(context, entities, NULL, NULL, NULL), STATE, "commit");
    REFUSED(tuff_take_area_events(context, entities, &(tuff_area_events){0}), STATE, "commit");
    REFUSED(tuff_cull_entities(context, entities, &(tuff_camera){0}, &(tuff_visible){0}), STATE,
            "commit");
    OK(tuff_entities_commit(context, entities));
    EXPECT(test_point(AT(10, 0, 0)).entity == id && !test_point(AT(0, 0, 0)).flags);
}

Test(entities, a_commit_names_the_bad_row_and_stays_open) {
    for (int i = 0; i < 40; i++) {
        add_at(2 * i);
    }
    const tuff_entity_arrays arrays = tuff_entities_edit(entities);
    arrays.z[37] = NAN;
    REFUSED(tuff_entities_commit(context, entities), ARGUMENT, "37");
    REFUSED(tuff_find_pairs(context, entities, &(tuff_pairs){0}), STATE, "");
    arrays.z[37] = 0;
    arrays.kind[21] = 3;
    REFUSED(tuff_entities_commit(context, entities), ARGUMENT, "21");
    arrays.kind[21] = TUFF_ENTITY_SOLID;
    OK(tuff_entities_commit(context, entities));
    EXPECT(test_point(AT(74, 0, 0)).entity == arrays.id[37]);
}

Test(entities, the_arrays_go_to_a_query_and_each_row_ignores_itself) {
    const tuff_entity a = add_at(0), b = add_at(0.75);
    add_at(5);
    const tuff_boxes boxes = tuff_entities_boxes(entities);
    tuff_entity met[3];
    OK(tuff_overlap_boxes(context, NULL, entities, &boxes, NULL, &(tuff_hits){.entity = met}));
    EXPECT(boxes.center.x == tuff_entities_view(entities).x);
    EXPECT(met[0] == b && met[1] == a && met[2] == TUFF_NO_ENTITY);
}

Test(entities, a_restored_store_gives_out_the_same_ids_again) {
    const tuff_entity gone = add_at(0);
    add_at(2);
    OK(tuff_entities_remove(context, entities, &gone, 1));
    OK(tuff_entities_commit(context, entities));
    tuff_entities *saved = NULL;
    OK(tuff_entities_create(context, &saved));
    OK(tuff_entities_copy(context, saved, entities));
    const tuff_entity next = add_at(4);
    EXPECT(tuff_entities_hash(entities) != tuff_entities_hash(saved));
    OK(tuff_entities_copy(context, entities, saved));
    EXPECT(tuff_entities_hash(entities) == tuff_entities_hash(saved));
    EXPECT(!test_point(AT(4, 0, 0)).flags && add_at(4) == next);
    tuff_entities_destroy(saved);
}

Test(entities, the_hash_covers_every_array) {
    add_at(0);
    const tuff_entity_arrays a = tuff_entities_edit(entities);
    void *const arrays[] = {a.x,
                            a.y,
                            a.z,
                            a.velocity_x,
                            a.velocity_y,
                            a.velocity_z,
                            a.half_x,
                            a.half_y,
                            a.half_z,
                            a.kind,
                            a.collision_layers,
                            a.collision_mask,
                            a.render_layers,
                            a.render_mask,
                            a.audio_layer,
                            a.audio_mask,
                            a.blend_layers,
                            a.blend_mask,
                            a.user,
                            a.move_flags};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const uint64_t before = tuff_entities_hash(entities);
        *(uint8_t *)arrays[i] ^= 1;
        EXPECT(tuff_entities_hash(entities) != before);
    }
}
