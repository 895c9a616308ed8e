// The fields of each struct that crosses to Python. The headers give their types and defaults.
#pragma once

#include "convert.hpp"
#include "tuff/save.h"

#define F(name) describe<std::decay_t<decltype(S().name)>>(#name, offsetof(S, name))
#define LAYOUT(name, start, ...)                                                                   \
    template <> inline const Layout &layout_of<tuff_##name>() {                                    \
        using S = tuff_##name;                                                                     \
        static const Layout layout{                                                                \
            sizeof(S), [](void *to) { *static_cast<S *>(to) = start; }, {__VA_ARGS__}};            \
        return layout;                                                                             \
    }
#define FROM_ZERO(name, ...) LAYOUT(name, S(), __VA_ARGS__)
#define FROM_DEFAULT(name, ...) LAYOUT(name, tuff_default_##name(), __VA_ARGS__)

FROM_DEFAULT(filter, F(layers), F(mask), F(sensors), F(unloaded), F(row_layers), F(row_masks))
FROM_ZERO(hits, F(flags), F(distance), F(point), F(normal), F(cell), F(block), F(part), F(entity))
FROM_ZERO(hit, F(flags), F(distance), F(point), F(normal), F(cell), F(block), F(part), F(entity))
FROM_ZERO(sensed, F(flags), F(layers))
FROM_ZERO(points, F(count), F(position), F(ignore))
FROM_ZERO(boxes, F(count), F(center), F(half), F(halves), F(ignore))
FROM_ZERO(rays, F(count), F(origin), F(direction), F(length), F(lengths), F(ignore))
FROM_ZERO(sounds, F(count), F(source), F(listener), F(audio_layer), F(audio_layers), F(ignore))
FROM_DEFAULT(colliders, F(count), F(center), F(kind), F(kinds), F(half), F(halves), F(radius),
             F(radii), F(axis), F(axes), F(rotation), F(rotations), F(direction), F(length),
             F(lengths), F(ignore), F(worlds), F(rows_per_world))
FROM_DEFAULT(contact_list, F(capacity), F(count), F(row), F(cell), F(block), F(part), F(entity),
             F(depth), F(normal), F(flags), F(stages))
FROM_DEFAULT(distances, F(count), F(position), F(limit), F(limits), F(ignore))
FROM_DEFAULT(ray_pattern, F(width), F(height), F(half_width), F(half_height), F(directions),
             F(length), F(planar_depth))
FROM_DEFAULT(cameras, F(count), F(position), F(rotations), F(ignore), F(worlds))
FROM_DEFAULT(piercing, F(max_hits), F(budget), F(budgets), F(block_costs), F(block_cost_count),
             F(block_cost), F(entity_cost), F(margin), F(margins))
FROM_DEFAULT(pierced, F(capacity), F(count), F(row), F(entry), F(exit), F(cell), F(block), F(part),
             F(entity), F(flags), F(distance), F(spent))
FROM_DEFAULT(drawing, F(primitive), F(capacity), F(count), F(corners), F(row), F(cell), F(block),
             F(part), F(entity), F(flags))
FROM_DEFAULT(views, F(count), F(position), F(turns), F(worlds), F(min), F(max), F(order),
             F(missing))
FROM_DEFAULT(paste, F(from), F(to), F(at), F(turns), F(skip_air), F(translation),
             F(translation_count))
FROM_DEFAULT(mover, F(mode), F(step), F(snap), F(max_slope), F(edge_guard), F(unloaded), F(layers),
             F(mask))
FROM_ZERO(moves, F(count), F(center), F(half), F(halves), F(motion), F(velocity), F(ignore),
          F(movers), F(row_layers), F(row_masks))
FROM_ZERO(move_results, F(center), F(flags), F(velocity), F(ground_normal), F(support_cell),
          F(support_block), F(support_entity), F(stepped), F(sensed), F(vector_rows))
FROM_ZERO(unsticks, F(count), F(center), F(half), F(halves), F(limit), F(limits), F(ignore),
          F(row_layers), F(row_masks))
FROM_DEFAULT(characters, F(moves), F(at_feet), F(previous_flags), F(carry_seconds), F(worlds),
             F(rows_per_world))
FROM_DEFAULT(character_results, F(moved), F(wall_normal), F(support_velocity), F(crushed_by))
FROM_DEFAULT(step_def, F(seconds), F(gravity), F(mover), F(movers))
FROM_DEFAULT(tick_def, F(seconds), F(gravity), F(mover), F(movers), F(fluid_layers), F(buoyancy),
             F(fluid_drag), F(sleeps))
FROM_DEFAULT(tick_results, F(moved), F(wall_normal), F(support_velocity), F(crushed_by),
             F(fluid_depth), F(sleeping_rows))
FROM_DEFAULT(entity_def, F(center), F(velocity), F(half), F(kind), F(collision_layers),
             F(collision_mask), F(render_layers), F(render_mask), F(audio_layer), F(audio_mask),
             F(blend_layers), F(blend_mask), F(user))
FROM_DEFAULT(entity_traits, F(weight), F(gravity_scale), F(drag), F(flags))
FROM_ZERO(entity_arrays, F(count), F(id), F(x), F(y), F(z), F(velocity_x), F(velocity_y),
          F(velocity_z), F(half_x), F(half_y), F(half_z), F(kind), F(collision_layers),
          F(collision_mask), F(render_layers), F(render_mask), F(audio_layer), F(audio_mask),
          F(blend_layers), F(blend_mask), F(user), F(move_flags))
FROM_ZERO(entity_view, F(count), F(id), F(x), F(y), F(z), F(velocity_x), F(velocity_y),
          F(velocity_z), F(half_x), F(half_y), F(half_z), F(kind), F(collision_layers),
          F(collision_mask), F(render_layers), F(render_mask), F(audio_layer), F(audio_mask),
          F(blend_layers), F(blend_mask), F(user), F(move_flags))
FROM_DEFAULT(trait_arrays, F(weight), F(gravity_scale), F(drag), F(flags))
FROM_DEFAULT(entity_history, F(next_ids), F(next_id_count), F(visit_areas), F(visit_entities),
             F(visit_count), F(travel[0]), F(travel[1]), F(travel[2]))
FROM_DEFAULT(ship, F(grid), F(prop), F(rotation), F(spin))
FROM_DEFAULT(ship_contacts, F(capacity), F(count), F(own_cell), F(cell), F(block), F(entity),
             F(point), F(normal), F(depth))
FROM_ZERO(pairs, F(capacity), F(count), F(first_row), F(second_row), F(first), F(second))
FROM_DEFAULT(neighbor_def, F(cap), F(margin))
FROM_ZERO(area_events, F(capacity), F(count), F(area), F(entity), F(entered))
FROM_ZERO(camera, F(origin), F(planes), F(plane_count), F(render_mask))
FROM_ZERO(visible, F(capacity), F(count), F(row), F(entity))
FROM_DEFAULT(nearest_def, F(max_hits), F(limit), F(limits))
FROM_DEFAULT(nearest, F(flags), F(found), F(entity), F(distance))
FROM_DEFAULT(separate_def, F(limit), F(rounds), F(mover))
FROM_DEFAULT(part, F(form), F(boxes), F(box_count), F(shape), F(bounds), F(collision_layers),
             F(collision_mask), F(audio_mask), F(sensor))
FROM_ZERO(block_info, F(defined), F(solid), F(sensor), F(cube), F(overhang), F(parts), F(pieces))
FROM_ZERO(piece_info, F(bounds), F(part), F(sensor), F(box))
FROM_ZERO(world_info, F(chunks), F(mixed_chunks), F(cells), F(solid_cells), F(min), F(max),
          F(memory_bytes))
FROM_ZERO(shape_info, F(nodes), F(depth), F(unknown_types), F(memory_bytes))
FROM_DEFAULT(transform, F(scale), F(rotation), F(translation))
FROM_ZERO(mesh, F(vertices), F(vertex_count), F(indices), F(triangle_count), F(fit_cell))
FROM_DEFAULT(mesh_def, F(mode), F(thickness))
FROM_DEFAULT(mesh_report, F(welded_vertices), F(t_junctions), F(open_edges), F(duplicate_triangles),
             F(flipped_triangles), F(closed_holes), F(sheet_triangles), F(thickness), F(voxel_size))
FROM_DEFAULT(block_table_def, F(folder), F(blocks_json), F(shapes_json), F(blocks_size),
             F(shapes_size), F(data_version), F(details))
FROM_ZERO(block_table_info, F(blocks), F(states), F(shapes))
FROM_DEFAULT(import_def, F(path), F(bytes), F(byte_count), F(block_table), F(table_folder),
             F(table_details), F(changed_types), F(area_min), F(area_max), F(dimension),
             F(memory_limit), F(progress))
FROM_ZERO(scene_info, F(format), F(version), F(block_types), F(models), F(instances),
          F(hidden_instances), F(placed_voxels), F(size), F(data_version), F(palette_size),
          F(nodes))
FROM_DEFAULT(save_def, F(blocks), F(world), F(entities), F(names))
