"""The package keeps up with the C headers."""
import re
from pathlib import Path

import tuff

ROOT = Path(__file__).parents[3]
HEADERS = "".join(path.read_text() for path in (ROOT / "include/tuff").glob("*.h"))
SOURCE = "".join(path.read_text() for path in Path(tuff.__file__).parent.glob("*.py"))

ONE_ITEM_TWINS = """
    overlap_collider list_collider_contacts cast_collider test_ray test_sound sense_box
    measure_fluid find_distance pierce_ray cast_camera draw_in_box move_character unstick_box
    unstick_box_any_direction find_nearest_to_point shape_test_point shape_cast_ray world_get_cell
    world_set_cell physics_accepts query_accepts render_accepts audio_accepts blend_accepts"""
SHORT_FORMS = """
    test_point test_points overlap_box overlap_boxes overlap_sphere overlap_spheres find_contacts
    find_box_contacts cast_ray cast_rays cast_box cast_boxes cast_sphere cast_spheres move_box
    move_boxes entities_add entities_boxes world_get_chunk world_set_chunk shape_from_mesh
    shape_assemble_file block_table_load block_table_read scene_load scene_read"""
PYTHON_HAS_ITS_OWN = """
    layers_from_bits layers_bits layers_intersect layers_one layers_without layers_push layers_pop
    layers_pushed layers_popped chunk_at chunk_of chunk_corner file_read file_write"""
THE_NATIVE_MODULE_S_JOB = """
    version chunk_dim status_name buffer_release context_create context_fail context_allocator
    context_set_backend context_set_parallel_for"""
PLUMBING = re.compile(r"default_.*|.*_destroy|(positions|vectors)_.*")


def test_every_c_function_has_a_counterpart_or_needs_none():
    exported = set(re.findall(r"^TUFF_API [^(;]*?\btuff_(\w+)\(", HEADERS, re.M))
    called = set(re.findall(r"native\.tuff_(\w+)", SOURCE))
    unbound = {name for name in exported - called if not PLUMBING.fullmatch(name)}
    assert unbound == set(
        (ONE_ITEM_TWINS + SHORT_FORMS + PYTHON_HAS_ITS_OWN + THE_NATIVE_MODULE_S_JOB).split())
    assert called == {name[5:] for name in dir(tuff._native) if name.startswith("tuff_")}


def test_every_field_of_a_bound_struct_is_listed():
    layouts = re.findall(r"^FROM_\w+\((\w+),(.*?\))\)$",
                         (ROOT / "bindings/python/native/structs.hpp").read_text(), re.M | re.S)
    code = re.sub(r"/\*.*?\*/", "", HEADERS, flags=re.S)
    assert len(layouts) > 40
    for name, listed in layouts:
        body = re.search(r"struct tuff_%s \{(.*?)\}" % name, code, re.S)[1]
        declared = set(re.findall(r"(\w+)(?:\[\d\])?[,;]", body))
        unlisted = declared - set(re.findall(r"F\((\w+)", listed))
        assert unlisted <= {"size", "rotation_stride", "progress_user"}, name


def test_constants_have_their_c_values():
    def value(name):
        text = re.search(rf"\bTUFF_{name}(?: =\s+| (?=[(\d]))(.*?)(?:,|;|\}}|/\*|\n)", HEADERS)[1]
        text = re.sub(r"\((tuff_\w+|size_t)\)|(?<=[\dA-F])u|(?<=\.0)f", "", text)
        text = re.sub(r"TUFF_(\w+)", lambda found: str(value(found[1])), text)
        return eval(text, {"INT32_MAX": 2**31 - 1})

    names = [name for name in dir(tuff._constants) if name.isupper()]
    assert {name: getattr(tuff, name) for name in names} == {name: value(name) for name in names}
