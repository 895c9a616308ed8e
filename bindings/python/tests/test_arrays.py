"""Layouts, broadcasting and buffers: every way of saying the same rows gives the same answer."""
import tracemalloc

import numpy as np
import pytest

import tuff

DOWN = (0, -1, 0)
PLACES = np.array([(1.5 + i, 1 + i, 2.5) for i in range(9)])


def in_records(rows, align):
    records = np.zeros(len(rows), np.dtype([("tag", "u1"), ("row", rows.dtype, 3)], align=align))
    records["row"] = rows
    return records["row"]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "every other row": lambda rows: np.repeat(rows, 2, axis=0)[::2],
    "every other column": lambda rows: np.repeat(rows, 2, axis=1)[:, ::2],
    "rows backwards": lambda rows: rows[::-1].copy()[::-1],
    "columns backwards": lambda rows: rows[:, ::-1].copy()[:, ::-1],
    "records": lambda rows: in_records(rows, True),
    "packed records": lambda rows: in_records(rows, False),
    "float32": lambda rows: rows.astype(np.float32),
}
INPUT_ONLY = {"big-endian": lambda rows: rows.astype(">f8"), "list": lambda rows: rows.tolist()}


@pytest.mark.parametrize("name", LAYOUTS | INPUT_ONLY)
def test_inputs_in_any_layout(world, name):
    lay_out = (LAYOUTS | INPUT_ONLY)[name]
    directions = np.array([(i / 8, -1, 0.25) for i in range(9)], np.float32)
    hits = tuff.cast_rays(world, lay_out(PLACES), lay_out(directions))
    assert hits.point == pytest.approx(PLACES + directions * PLACES[:, 1:2], abs=1e-4)


@pytest.mark.parametrize("name", LAYOUTS)
def test_buffers_in_any_layout(world, name):
    out = {"point": LAYOUTS[name](np.ones((9, 3))), "distance": np.ones(18, np.float32)[::2],
           "normal": LAYOUTS[name](np.ones((9, 3), np.float32))}
    hits = tuff.cast_rays(world, PLACES, DOWN, out=out)
    assert hits.point is out["point"] and not hasattr(hits, "cell")
    assert (out["point"] == PLACES * (1, 0, 1)).all() and (out["normal"] == (0, 1, 0)).all()
    assert (out["distance"] == PLACES[:, 1]).all()


@pytest.mark.parametrize("name", ["fortran", "every other row", "records", "float32"])
def test_strided_rows_are_not_copied(world, name):
    origin = LAYOUTS[name](np.full((50000, 3), 2.5))
    direction = LAYOUTS[name](np.full((50000, 3), DOWN, np.float32))
    out = {"point": LAYOUTS[name](np.zeros((50000, 3)))}
    tracemalloc.start()
    tuff.cast_rays(world, origin, direction, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50000 and (out["point"] == (2.5, 0, 2.5)).all()


def test_a_stride_of_zero_repeats_a_row(world):
    first = np.broadcast_to(PLACES[0], (9, 3))
    lengths = np.broadcast_to(np.array([0.5, 9, 9], np.float32)[0], 9)
    assert (tuff.cast_rays(world, first, DOWN).distance == 1).all()
    assert (tuff.cast_rays(world, PLACES, DOWN, lengths).distance == 0.5).all()


def test_rows_broadcast_over_many_axes(world):
    hits = tuff.cast_rays(world, PLACES[:3, None], [DOWN, (1, 0, 0)], length=[64, 18])
    assert hits.distance.tolist() == [[1, 18], [2, 17.5], [3, 16.5]]
    assert hits.normal.shape == (3, 2, 3)
    assert tuff.cast_rays(world, PLACES[0], DOWN).distance.shape == ()
    assert tuff.cast_rays(world, [], DOWN).point.shape == (0, 3)


def test_worlds_run_along_the_first_axis(world):
    worlds = [world, world.copy(), world.copy()]
    worlds[1][1, 0, 2] = 2
    assert tuff.cast_rays(worlds, PLACES[0], DOWN).distance.tolist() == [1, 0.5, 1]
    twice = np.tile(PLACES[0], (1, 2, 1))
    expected = [[1, 1], [0.5, 0.5], [1, 1]]
    assert tuff.cast_rays(worlds, twice, DOWN).distance.tolist() == expected
    assert tuff.cast_cameras(worlds, twice, pattern=DOWN).distance.tolist() == expected
    assert (1.25 - tuff.move(worlds, twice, 0.25, DOWN).center[..., 1]).tolist() == expected
    views = tuff.read_views(worlds, twice, DOWN, DOWN).block
    assert views.reshape(3, 2).tolist() == [[0, 0], [2, 2], [0, 0]]
    assert tuff.cast_rays([], PLACES[0], DOWN).distance.shape == (0,)


def test_a_buffer_may_overlap_an_input(world):
    rows = np.tile(PLACES, (200, 1))
    expected = rows[:-1] * (1, 0, 1)
    tuff.cast_rays(world, rows[:-1], DOWN, out={"point": rows[1:]})
    assert (rows[1:] == expected).all()


def test_exact_positions_keep_their_digits_far_away(world):
    far = 2**34
    world[far, -1, 0] = 1
    origin = tuff.exact.add(tuff.exact.from_coordinates([(far, 3, 0)] * 2), (2**-24, 0, 0.5))
    point = np.zeros(2, tuff.exact.dtype)
    assert tuff.cast_rays(world, origin, DOWN, out={"point": point}).point is point
    assert tuff.exact.subtract(origin, point).tolist() == [[0, 3, 0]] * 2
    assert point["offset"][0, 0] == 2**-24
    assert tuff.exact.cell(point[0]).tolist() == [far, 0, 0]
    assert tuff.exact.to_coordinates(point)[1].tolist() == [far, 0, 0.5]


SHARED = np.zeros((9, 3), np.float32)


@pytest.mark.parametrize("changes, error, message", [
    (dict(origin=PLACES[:, :2]), ValueError, r"origin must have the shape \(\.\.\., 3\)"),
    (dict(origin=PLACES.T), ValueError, "origin must have the shape"),
    (dict(origin=1), ValueError, "origin must have the shape"),
    (dict(origin=PLACES + 0j), TypeError, "origin must be real numbers"),
    (dict(origin=["1", "2", "3"]), TypeError, "origin must be real numbers"),
    (dict(origin=None), TypeError, "origin must be real numbers"),
    (dict(direction=None), TypeError, "direction must be real numbers"),
    (dict(origin=np.ma.masked_equal(PLACES, 1)), TypeError, "masked"),
    (dict(length=np.ones(8)), ValueError, r"origin \(9,\).*length \(8,\)"),
    (dict(origin=np.broadcast_to(0.0, (2**31, 3))), tuff.LimitError, "rows"),
    (dict(ignore=1.5), TypeError, "ignore must be whole numbers"),
    (dict(ignore=-1), ValueError, "ignore must be from 0"),
    (dict(layers=2**32), ValueError, "layers must be from 0"),
    (dict(mask="only(33)"), tuff.Error, "33"),
    (dict(row_layers=np.ones(1, np.uint32)), TypeError, "unexpected keyword row_layers"),
    (dict(world=tuff.Blocks()), TypeError, "must be a tuff.World"),
    (dict(world=[1] * 9), TypeError, "must be a tuff.World"),
    (dict(world=[None] * 2), ValueError, r"world \(2,\)"),
    (dict(entities=tuff.Entities.__new__(tuff.Entities)), TypeError, "must be a tuff.Entities"),
    (dict(out=["depth"]), ValueError, "has the fields flags, distance"),
    (dict(out=np.zeros(9, np.float32)), TypeError, "dict"),
    (dict(out={"distance": np.zeros(9)}), TypeError, "must be float32"),
    (dict(out={"distance": [0] * 9}), TypeError, "must be a NumPy array"),
    (dict(out={"distance": np.zeros(8, np.float32)}), ValueError, r"shape \(9,\)"),
    (dict(out={"distance": np.broadcast_to(np.float32(0), 9)}), ValueError, "read-only"),
    (dict(out={"point": SHARED, "normal": SHARED}), ValueError, "overlaps"),
])
def test_bad_input_is_refused_by_name(world, changes, error, message):
    with pytest.raises(error, match=message):
        tuff.cast_rays(**dict(world=world, origin=PLACES, direction=DOWN) | changes)


def test_a_bad_row_spoils_no_other(world):
    hits = tuff.cast_rays(world, [(np.nan, 1, 1), (1, 1, 1)], DOWN)
    assert hits.flags.tolist() == [tuff.HIT_INVALID, tuff.HIT]
