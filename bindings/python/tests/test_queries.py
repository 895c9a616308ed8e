import numpy as np
import pytest

import tuff

DOWN, EAST = (0, -1, 0), (1, 0, 0)


def test_each_kind_of_collider_stops_at_its_own_size(world):
    colliders = [tuff.Box((1, 2, 1)), tuff.Sphere(0.5), tuff.Capsule((0, 1, 0), 0.25),
                 tuff.Box((3, 1, 1), rotation=(0, 0, 1, 1))]
    reached = [float(tuff.cast(world, (8, 10, 8), DOWN, each).distance) for each in colliders]
    assert reached == pytest.approx([8, 9.5, 8.75, 7], abs=1e-3)
    mixed = tuff.Collider([tuff.COLLIDER_POINT, tuff.COLLIDER_BOX, tuff.COLLIDER_SPHERE], half=2,
                          radius=[9, 9, 0.5])
    assert tuff.overlap(world, (8, 1, 8), mixed).hit.tolist() == [False, True, False]


def test_filters_are_given_once_or_for_each_row(world):
    world[4, 0, 4] = 3
    assert tuff.overlap(world, (4.5, 0.5, 4.5), sensors=True).block == 3
    assert not tuff.test_rays(world, (1, 1, 1), DOWN, layers=~tuff.LAYERS_WORLD).hit
    assert not tuff.test_rays(world, (1, 1, 1), DOWN, mask="only(32)").hit
    assert tuff.test_rays(world, (1, 1, 1), DOWN, mask=[0, 2**31]).hit.tolist() == [True, False]
    assert tuff.cast_rays(world, (1, 1, 1), (0, 1, 0), stop_at_unloaded=True).flags == (
        tuff.HIT_UNLOADED)


def test_a_list_grows_until_it_holds_everything(world):
    contacts = tuff.find_contacts(world, [(8, 9, 8), (8, 0.25, 8)], tuff.Box((6, 0.5, 6)),
                                  fields=("row", "cell", "depth", "normal", "flags"))
    assert contacts.row.tolist() == [1] * 144 and len(np.unique(contacts.cell, axis=0)) == 144
    assert (contacts.depth == 0.25).all() and (contacts.normal == (0, 1, 0)).all()
    assert contacts.flags.tolist() == [0, tuff.HIT]


def test_sounds_sensors_and_distances(world):
    world[4, 0, 4] = 3
    assert tuff.test_sounds(world, (9, 1, 1), [(12, 1, 1), (25, 1, 1)]).hit.tolist() == [0, 1]
    assert tuff.sense(world, (4.5, 1, 4.5), 0.25).layers == tuff.LAYERS_WATER
    assert tuff.measure_fluids(world, (4.5, 1, 4.5), 0.25).depth == 0.25
    assert tuff.find_distances(world, (18.5, 3, 5), [1, 2]).distance.tolist() == [1, 1.5]


def test_a_piercing_ray_spends_its_budget(world):
    world[22, 1, 1] = 1
    pierced = tuff.pierce_rays(world, (18, 1.5, 1.5), EAST, 10, budget=[1, 9], block_costs=[0, 2])
    assert pierced.row.tolist() == [0, 1, 1] and pierced.entry.tolist() == [2, 2, 4]
    assert (pierced.flags & tuff.PIERCE_STOPPED).tolist() == [tuff.PIERCE_STOPPED, 0]
    assert pierced.spent[1] == 4


def test_images_and_views_have_their_own_axes(world):
    camera = tuff.Pinhole(6, 4, fov=20, planar_depth=True)
    depth = tuff.cast_cameras(world, [(18, 2, 9), (19, 2, 9)], (0, -1, 0, 1), camera).distance
    assert depth.shape == (2, 4, 6) and depth.mean(axis=(1, 2)) == pytest.approx([2, 1], abs=1e-4)
    views = tuff.read_views(world, (19, 0, 9), (0, 0, -1), (0, 1, 1), turns=[1, -1]).block
    assert views[:, 0].tolist() == [[[0, 0, 1]] * 2, [[1, 0, 0]] * 2]


def test_a_lone_cube_is_drawn(world):
    world[5, 8, 5] = 1
    assert tuff.draw(world, (5, 8, 5), 2).corners.shape == (12, 2, 3)
    corners = tuff.draw(world, (5, 8, 5), 2, "triangles").corners
    assert corners.shape == (12, 3, 3) and corners.min(axis=(0, 1)).tolist() == [5, 8, 5]


def test_movers_and_masks_may_differ_by_row(world):
    world[5, 0, 5] = 2
    walk = dict(world=world, center=(4.5, 0, 5.5), half=0.25, motion=(1, -0.125, 0), at_feet=True)
    stopped, climbed, sunk = [4.75, 0, 5.5], [5.5, 0.5, 5.5], [5.5, -0.125, 5.5]
    assert tuff.move(**walk, mover=tuff.Mover(step=[0, 0.6])).center.tolist() == [stopped, climbed]
    assert tuff.move(**walk, mask=[0, 2**31]).center.tolist() == [stopped, sunk]
    assert tuff.move(**walk, mask=2**31).center.tolist() == sunk
    assert tuff.move(**walk, mover=tuff.Mover(step=[0.6, 0.6]), mask=[0, 2**31]
                     ).center.tolist() == [climbed, sunk]
    assert tuff.move(**walk, mover=tuff.Mover(step=[0]), mask=2**31).center.tolist() == [sunk]
    assert tuff.move(**walk).wall_normal.tolist() == [-1, 0, 0]
    with pytest.raises(tuff.ArgumentError, match="step"):
        tuff.move(**walk, mover=tuff.Mover(step=-1))


def test_a_box_in_a_corner_is_unstuck(world):
    assert tuff.unstick(world, (19.75, 0.25, 5), 0.5).center.tolist() == [19.5, 0.5, 5]
    assert tuff.unstick(world, (19.75, 0.25, 5), 0.5, any_direction=False).flags & tuff.MOVE_STUCK


def test_layers_and_their_rules():
    assert tuff.layers(1, 32) == tuff.parse_layers("[1, 32]") == 0x80000001
    assert tuff.parse_layers(tuff.format_layers(~tuff.layers(3))) == 0xFFFFFFFB
    assert tuff.physics_accepts(1, 2, [1, 2, 4], [0, 0, 1]).tolist() == [True, False, False]
    assert tuff.query_accepts(3, 2, [1, 2, 4]).tolist() == [True, False, False]
    for rule in tuff.render_accepts, tuff.audio_accepts:
        assert rule(2, [1, 2]).tolist() == [True, False]
    assert tuff.blend_accepts(True, 1, 2, [1, 2]).tolist() == [True, False]
    with pytest.raises(tuff.Error, match="33"):
        tuff.layers(33)
