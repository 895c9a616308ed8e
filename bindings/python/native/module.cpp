// tuff._native: the C API under its own names. The package's Python code is its only caller.
#include "call.hpp"
#include "tuff/shape_io.h"

namespace {

struct Function {
    const char *name;
    nb::object (*call)(const nb::args &);
};

#define C(name)                                                                                    \
    Function {                                                                                     \
        "tuff_" #name, [](const nb::args &values) { return call_function(tuff_##name, values); }   \
    }

const Function functions[] = {C(backend_count),
                              C(backend_name),
                              C(context_backend),
                              C(context_error),

                              C(layers_with),
                              C(layers_parse),
                              C(layers_format),
                              C(physics_filter),
                              C(query_filter),
                              C(render_filter),
                              C(audio_filter),
                              C(blend_filter),

                              C(position_from_f64),
                              C(position_to_f64),
                              C(position_cell),
                              C(position_add),
                              C(position_subtract),

                              C(shape_load),
                              C(shape_write),
                              C(shape_get_info),
                              C(shape_bounds),
                              C(shape_from_boxes),
                              C(shape_from_planes),
                              C(shape_union),
                              C(shape_turn),
                              C(shape_mirror),
                              C(shape_transform),
                              C(shape_convert_mesh),
                              C(shape_test_points),
                              C(shape_cast_rays),
                              C(shape_load_file),
                              C(shape_save_file),
                              C(shape_assemble),
                              C(shape_disassemble),
                              C(mesh_load),
                              C(mesh_read),
                              C(mesh_release),
                              C(prop_create),
                              C(prop_get_shape),

                              C(blocks_create),
                              C(blocks_define),
                              C(blocks_add_part),
                              C(blocks_add_one_way_part),
                              C(blocks_is_one_way),
                              C(blocks_define_like),
                              C(blocks_get_info),
                              C(blocks_get_part),
                              C(blocks_list_pieces),
                              C(blocks_memory),
                              C(blocks_translate),

                              C(world_create),
                              C(world_get_cells),
                              C(world_set_cells),
                              C(world_fill),
                              C(world_get_region),
                              C(world_set_region),
                              C(world_drop_chunk),
                              C(world_has_chunk),
                              C(world_next_chunk),
                              C(world_get_info),
                              C(world_copy),
                              C(world_hash),
                              C(world_paste),
                              C(world_get_blocks),

                              C(entities_create),
                              C(entities_add_with_traits),
                              C(entities_add_ships),
                              C(entities_set_ships),
                              C(entities_get_ship),
                              C(entities_get_bounds),
                              C(overlap_ship),
                              C(list_ship_contacts),
                              C(cast_ship),
                              C(entities_remove),
                              C(entities_find),
                              C(entities_view),
                              C(entities_get_traits),
                              C(entities_edit),
                              C(entities_commit),
                              C(entities_sort),
                              C(entities_copy),
                              C(entities_hash),
                              C(entities_memory),
                              C(entities_get_history),
                              C(entities_restore_ids),
                              C(step_entities),
                              C(tick_entities),
                              C(separate_entities),
                              C(find_pairs),
                              C(measure_pairs),
                              C(find_neighbors),
                              C(find_nearest),
                              C(take_area_events),
                              C(cull_entities),

                              C(overlap_colliders),
                              C(list_contacts),
                              C(cast_colliders),
                              C(test_rays),
                              C(test_sounds),
                              C(sense_boxes),
                              C(measure_fluids),
                              C(find_distances),
                              C(pierce_rays),
                              C(cast_cameras),
                              C(read_views),
                              C(draw_in_boxes),
                              C(move_characters),
                              C(unstick_boxes),
                              C(unstick_boxes_any_direction),

                              C(detect_format),
                              C(block_table_create),
                              C(block_table_get_info),
                              C(block_table_find),
                              C(block_table_list_states),
                              C(block_table_state_text),
                              C(block_table_submerged),
                              C(block_table_make_blocks),
                              C(scene_import),
                              C(scene_blocks),
                              C(scene_world),
                              C(scene_entities),
                              C(scene_get_info),
                              C(scene_entity_name),
                              C(scene_block_name),
                              C(scene_block_color),
                              C(scene_warning),
                              C(save_to_memory),
                              C(save_to_file)};

} // namespace

NB_MODULE(_native, module) {
    // Objects that a daemon thread holds at exit are no leak.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = TUFF_VERSION_STRING;
    module.attr("CHUNK_DIM") = TUFF_CHUNK_DIM;
    for (const Function &function : functions) {
        module.def(function.name,
                   [call = function.call](const nb::args &values) { return call(values); });
    }
    module.def("set_backend", [](const nb::args &name) {
        tuff_context *context = thread_context();
        call_function(tuff_context_set_backend, name);
        chosen_backend = tuff_context_backend(context);
    });
    module.def("set_threads", [](size_t count) { thread_count = count; });

    nb::class_<Handle>(module, "Handle")
        .def_rw("owner", &Handle::owner)
        .def_prop_ro("address", [](const Handle &handle) {
            return reinterpret_cast<uintptr_t>(handle.pointer);
        });
    nb::class_<Memory>(module, "Memory")
        .def(
            "view",
            [](const Memory &memory, size_t count) {
                static double nothing;
                return nb::ndarray<nb::numpy>(count ? memory.data : &nothing, {count}, nb::handle(),
                                              {}, memory.dtype);
            },
            nb::rv_policy::reference);
    nb::class_<Hold>(module, "Hold")
        .def(nb::init<const nb::list &, const nb::list &>())
        .def("__enter__", &Hold::enter)
        .def("__exit__", [](Hold &hold, const nb::args &) { hold.exit(); });
}
