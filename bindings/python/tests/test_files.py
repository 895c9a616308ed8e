import gzip
import json
import struct

import pytest

import tuff

TETRAHEDRON = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
SLAB_TYPE = {"name": "type", "type": "enum", "num_values": 2, "values": ["top", "bottom"]}
TABLE = (
    json.dumps([dict(name=name, minStateId=low, maxStateId=high, defaultState=high, states=states)
                for name, low, high, states in [("air", 0, 0, []), ("slab", 1, 2, [SLAB_TYPE])]]),
    json.dumps({"blocks": {"air": 0, "slab": [1, 2]},
                "shapes": {"0": [], "1": [[0, 0.5, 0, 1, 1, 1]], "2": [[0, 0, 0, 1, 0.5, 1]]}}))


def vox():
    def chunk(name, body, children=b""):
        return name + struct.pack("<II", len(body), len(children)) + body + children

    model = chunk(b"SIZE", struct.pack("<3I", 1, 1, 1)) + chunk(b"XYZI", b"\1\0\0\0\0\0\0\1")
    return b"VOX \x96\0\0\0" + chunk(b"MAIN", b"", model + chunk(b"RGBA", b"\1\2\3\xff" * 256))


def schematic():
    def tag(kind, name, body):
        return struct.pack(">bH", kind, len(name)) + name + body

    sizes = b"".join(tag(2, name, b"\0\1") for name in (b"Width", b"Height", b"Length"))
    palette = tag(10, b"Palette", tag(3, b"minecraft:slab[type=bottom]", bytes(4)) + b"\0")
    return gzip.compress(tag(10, b"Schematic", tag(3, b"Version", b"\0\0\0\2") + sizes + palette
                             + tag(7, b"BlockData", b"\0\0\0\1\0") + b"\0"))


def test_a_vox_file_opens_from_a_path_or_from_bytes(tmp_path):
    path = tmp_path / "modèle.vox"
    path.write_bytes(vox())
    for source in path, str(path), vox(), bytearray(vox()):
        scene = tuff.load(source)
        assert scene.info().format == tuff.detect_format(vox()) == "vox"
        assert scene.world.info().cells == 1 and scene.block_color(1) == 0x010203


def test_a_schematic_takes_its_shapes_from_a_table(tmp_path):
    (tmp_path / "blocks.json").write_text(TABLE[0])
    (tmp_path / "blockCollisionShapes.json").write_text(TABLE[1])
    table = tuff.BlockTable((TABLE[0].encode(), TABLE[1].encode()))
    assert table.find("slab[type=top]") == 1 and table.states("slab").tolist() == [1, 2]
    assert table.text(2) == "slab[type=bottom]" and table.submerged(2, 1) == 2
    assert table.info() == tuff.BlockTable(tmp_path).info() and table.make_blocks().info(1).solid
    for source in table, tmp_path:
        scene = tuff.load(schematic(), table=source, area=[(0, 0, 0), (9, 9, 9)])
        assert tuff.cast_rays(scene.world, (0.5, 2, 0.5), (0, -1, 0)).distance == 1.5
        assert "slab" in scene.block_name(2) and scene.entity_name(1) is None
    with pytest.raises(tuff.NotFoundError, match="stair"):
        table.find("stair")


def test_a_save_comes_back_the_same(world, tmp_path):
    entities = tuff.Entities()
    entities.add((1, 2, 3))
    tuff.save(tmp_path / "save", world, entities)
    assert (tmp_path / "save").read_bytes() == tuff.save_to_bytes(world, entities)
    scene = tuff.load(tmp_path / "save")
    assert (scene.world.hash(), scene.entities.hash()) == (world.hash(), entities.hash())


def test_a_mesh_becomes_a_shape(tmp_path):
    (tmp_path / "mesh.obj").write_bytes(TETRAHEDRON)
    mesh = tuff.load_mesh(tmp_path / "mesh.obj")
    assert (mesh.triangles == tuff.load_mesh(TETRAHEDRON).triangles).all()
    tuff.Shape.from_mesh(*mesh).save(tmp_path / "shape")
    inside = tuff.Shape.load(tmp_path / "shape").test_points([(0.2,) * 3, (0.5,) * 3]).hit
    assert inside.tolist() == [True, False]
    with pytest.raises(tuff.FormatError, match="open"):
        tuff.Shape.from_mesh(mesh.vertices, mesh.triangles[:3])
    repaired = tuff.Shape.from_mesh(mesh.vertices, mesh.triangles[:3], mode="repair")
    assert repaired.report.open_edges == 3
    with pytest.raises(tuff.Error, match="99"):
        tuff.Shape.from_mesh(mesh.vertices, [(0, 1, 99)])


def test_a_bad_file_raises_tuff_s_message(tmp_path):
    with pytest.raises(OSError, match="absent.vox"):
        tuff.load(tmp_path / "absent.vox")
    with pytest.raises(tuff.FormatError, match="byte"):
        tuff.load(vox()[:40])
    with pytest.raises(ValueError, match="null byte"):
        tuff.load("a\0b")
