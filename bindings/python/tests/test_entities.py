import numpy as np
import pytest

import tuff

DOWN = (0, -1, 0)


@pytest.mark.parametrize("count", [3, 300])
def test_rows_are_added_changed_and_removed(count):
    entities = tuff.Entities()
    ids = entities.add([(i, 0, 0) for i in range(count)], user=range(count), weight=2)
    entities.remove(ids[0])
    entities.update(ids[1:], velocity=(1, 2, 3), drag=np.arange(1, count))
    entities.half = 0.5
    entities.sort()
    assert len(entities) == count - 1 and ids[0] not in entities and ids[1] in entities
    assert (entities.id[entities.rows(ids[1:])] == ids[1:]).all()
    assert (entities.drag == entities.user).all() and (entities.center[:, 0] == entities.user).all()
    assert (entities.velocity == (1, 2, 3)).all() and (entities.half == 0.5).all()
    assert (entities.weight == 2).all() and entities.memory_bytes > 0
    with pytest.raises(tuff.NotFoundError, match=str(ids[0])):
        entities.update(ids, drag=0)


def test_a_failed_change_leaves_the_store_as_it_was():
    entities = tuff.Entities()
    entities.add([(0, 0, 0), (5, 0, 0)])
    before = entities.hash()
    with pytest.raises(tuff.Error, match="1"):
        entities.update(user=7, center=[(1, 1, 1), (np.nan, 0, 0)])
    with pytest.raises(ValueError, match="broadcast"):
        entities.center = np.zeros((3, 3))
    with pytest.raises(TypeError, match="unexpected keyword id"):
        entities.id = 5
    with pytest.raises(ValueError, match="read-only"):
        entities.center[0] = 1
    with pytest.raises(tuff.Error):
        entities.add([(0, 0, 0)] * 2, half=[(1, 1, 1), (-1, 1, 1)])
    assert entities.hash() == before and tuff.overlap(None, (5, 0, 0), entities=entities).hit


def test_an_empty_store_answers(world):
    entities = tuff.Entities()
    entities.velocity = (0, 0, 0)
    assert entities.add([]).shape == entities.weight.shape == entities.tick(world).sensed.shape
    assert entities.center.shape == (0, 3) and len(entities.find_neighbors().counts) == 0


@pytest.mark.parametrize("advance", [tuff.Entities.tick, tuff.Entities.step])
def test_movers_fall_with_a_mover_each(world, advance):
    world.fill((6, 0, 0), (19, 0, 31), 2)
    entities = tuff.Entities()
    entities.add([(4, 0.5, 4), (4, 0.5, 8)], half=0.5, velocity=(4, 0, 0))
    for _ in range(20):
        result = advance(entities, world, mover=tuff.Mover(step=[0, 0.6]))
    assert entities.center[:, 1].tolist() == [0.5, 1] and result.support_block.tolist() == [1, 2]
    with pytest.raises(ValueError, match="broadcast"):
        advance(entities, world, mover=tuff.Mover(step=[0, 0, 0]))


def test_pairs_neighbours_and_the_nearest(world):
    entities = tuff.Entities()
    a, b, c = entities.add([(4, 0.5, 4), (4.75, 0.5, 4), (9, 0.5, 4)], half=0.5)
    pairs = entities.find_pairs()
    assert (pairs.first.tolist(), pairs.second.tolist()) == ([a], [b])
    assert entities.find_neighbors().counts.tolist() == [1, 1, 0]
    assert entities.cull([(-1, 0, 0, 0)], origin=(7, 0, 0)).entity.tolist() == [c]
    push = entities.measure_pairs(a, [b, c])
    assert push.depth.tolist() == [0.25, 0] and push.normal[0].tolist() == [-1, 0, 0]
    assert entities.find_nearest([(9, 0.5, 4)], 2, ignore=c).entity.tolist() == [[b, a]]
    with pytest.raises(ValueError, match="one value"):
        entities.separate(world, mover=tuff.Mover(step=[0, 1, 0]))
    assert entities.separate(world) == 2 and len(entities.find_pairs().first) == 0


def test_a_store_is_made_again_from_its_history():
    entities = tuff.Entities()
    entities.remove(entities.add((0, 0, 0)))
    area = entities.add((0, 0, 0), half=9, kind=tuff.ENTITY_AREA)
    visitors = entities.add(np.zeros((100, 3)))
    events = entities.take_area_events()
    assert sorted(events.entity) == sorted(visitors) and (events.area == area).all()
    twin = tuff.Entities()
    twin.add(entities.center, half=entities.half, kind=entities.kind)
    twin.restore_ids(entities.id, entities.history())
    assert twin.hash() == entities.hash() == entities.copy().hash()
    with pytest.raises(ValueError, match="101 rows"):
        twin.restore_ids(entities.id[:5], entities.history())


def test_ships_and_props_are_met_where_they_turn(world):
    deck = tuff.World(world.blocks)
    deck.fill((0, 0, 0), (5, 0, 0), 1)
    crate = tuff.Prop(tuff.Shape.from_boxes([(0, 0, 0), (1, 2, 1)]))
    entities = tuff.Entities()
    ship = entities.add_ships((0, 0, 0), grid=deck, spin=(0, 1, 0))
    props = entities.add_ships([(9, 0, 9), (12, 0, 9)], prop=crate)
    entities.set_ships(ship, rotation=(0, 1, 0, 0))
    hits = tuff.cast_rays(None, [(-4.5, 5, -0.5), (12.5, 5, 9.5)], DOWN, entities=entities)
    assert hits.entity.tolist() == [ship, props[1]]
    assert hits.distance == pytest.approx([4, 3], abs=1e-3)
    assert entities.ship(ship) == (deck, None, (0, 1, 0, 0), (0, 1, 0))
    assert entities.ship(props[0]).prop.bounds.tolist() == crate.shape.bounds().tolist()


def test_a_ship_is_asked_against_the_world(world):
    deck = tuff.World(world.blocks)
    deck.fill((0, 0, 0), (5, 0, 0), 1)
    entities = tuff.Entities()
    afloat, aground = entities.add_ships([(2, 3, 2), (2, -0.25, 9)], grid=deck)
    low, high = entities.bounds(afloat)
    assert (low <= (2, 3, 2)).all() and (high >= (8, 4, 3)).all()
    assert entities.cast_ship(world, afloat, DOWN, 9).distance == pytest.approx(3, abs=1e-3)
    assert entities.overlap_ship(world, aground).block == 1
    assert not entities.overlap_ship(world, aground, mask=tuff.LAYERS_WORLD).hit
    assert entities.find_ship_contacts(world, aground).depth.max() == pytest.approx(0.25, abs=1e-3)
    with pytest.raises(ValueError, match="broadcast"):
        entities.overlap_ship(world, aground, mask=[])
