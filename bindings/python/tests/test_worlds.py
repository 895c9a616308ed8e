import copy
import pickle

import numpy as np
import pytest

import tuff


@pytest.mark.parametrize("order", ["xyz", "yzx", "zyx", "xzy", "yxz", "zxy"])
def test_a_region_has_its_axes_in_the_named_order(world, order):
    ids = np.random.default_rng(1).integers(0, 4, (2, 3, 4))
    turned = np.einsum(f"xyz->{order}", ids)
    world.set_region((-1, 7, 5), turned, order=order)
    assert (world.get(np.moveaxis(np.mgrid[-1:1, 7:10, 5:9], 0, -1)) == ids).all()
    assert (world.get_region((0, 9, 8), (-1, 7, 5), order=order) == turned).all()


def test_a_failed_edit_changes_nothing(world):
    before = world.hash()
    with pytest.raises(tuff.NotFoundError, match="77"):
        world.set([(0, 5, 0), (0, 6, 0)], [1, 77])
    with pytest.raises(TypeError, match="whole numbers"):
        world[0.5, 1, 2] = 1
    with pytest.raises(ValueError, match="65535"):
        world[0, 1, 2] = 65537
    with pytest.raises(tuff.StateError):
        world.blocks.define(1, tuff.Part(sensor=True))
    assert world.hash() == before


def test_copies_and_chunks(world):
    twin = copy.copy(world)
    twin.drop_chunk((0, -1, 0))
    assert world.has_chunk((0, -1, 0)) and not twin.has_chunk((0, -1, 0))
    assert [0, -1, 0] in world.chunks().tolist() and len(twin.chunks()) == twin.info().chunks
    twin.copy_from(world)
    assert twin.hash() == world.hash() and twin.info().max == (31, 3, 31)


def test_a_paste_translates_between_tables(world):
    other = tuff.World(tuff.Blocks())
    other.blocks.define(1, tuff.Part(sensor=True))
    translation = other.blocks.translate(world.blocks)
    other.paste(world, (20, 0, 0), (20, 0, 2), (0, 0, 0), turns=1, translation=translation)
    assert other[2, 0, 0] == translation[1] != 1 and other.blocks.info(other[2, 0, 0]).cube


def test_parts_are_read_back():
    blocks = tuff.Blocks()
    ramp = tuff.Shape.from_planes([(-1, 1, 0, 0)])
    blocks.define(1, tuff.Part(shape=ramp), tuff.Part(sensor=True, collision_layers="[3]"))
    blocks.add_part(1, tuff.Part(boxes=[(0, 0.75, 0), (1, 1, 1)]), one_way=True)
    blocks.define_like(2, 1)
    shaped, sensor, top = blocks.parts(2)
    assert bytes(shaped.shape) == bytes(ramp) and sensor.sensor and sensor.collision_layers == 4
    assert top.boxes.tolist() == [[[0, 0.75, 0], [1, 1, 1]]] and blocks.is_one_way(2, 2)
    assert sorted(piece.part for piece in blocks.pieces(2)) == [0, 1, 2] and blocks.memory_bytes > 0


def test_shapes_are_built_and_asked():
    box = tuff.Shape.from_boxes([[(0, 0, 0), (1, 0.5, 0.25)]])
    assert box.mirrored("y").bounds().tolist() == [[0, 0.5, 0], [1, 1, 0.25]]
    assert box.turned("y").bounds().tolist() == [[0, 0, 0], [0.25, 0.5, 1]]
    both = tuff.Shape.union([box, box.transformed(scale=2, translation=(0, 4, 0))])
    both = pickle.loads(pickle.dumps(both))
    assert both.test_points([(0.5, 4.5, 0.1), (0.5, 2, 0.1)]).hit.tolist() == [True, False]
    assert both.cast_rays((0.5, 9, 0.1), (0, -1, 0)).distance == 4 and both.info().nodes > 6
    assert tuff.assemble(tuff.disassemble(bytes(both))) == bytes(both)
    with pytest.raises(tuff.FormatError, match="byte"):
        tuff.Shape(b"\0\0\0")
    with pytest.raises(tuff.ArgumentError):
        tuff.Shape.union([None])
