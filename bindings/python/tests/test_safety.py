"""No order of deletion and no use from threads may crash or give a torn answer."""
import gc
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tuff

DOWN = (0, -1, 0)


@pytest.mark.parametrize("survivor", range(6))
def test_each_object_outlives_all_the_others(world, survivor):
    scene = tuff.load(tuff.save_to_bytes(world))
    ship = scene.entities.add_ships((0, 9, 0), grid=scene.world.copy())
    prop = tuff.Prop(tuff.Shape.from_boxes([(0, 0, 0), (1, 2, 1)]))
    kept, ask, expected = [
        (scene.world, lambda world: world[20, 1, 1], 1),
        (scene.blocks, lambda blocks: blocks.info(2).pieces, 1),
        (scene.entities.copy(), lambda all: tuff.overlap(None, (5, 8.5, 5), entities=all).hit, 1),
        (scene.entities.ship(ship).grid, lambda grid: grid[20, 1, 1], 1),
        (scene.entities.center, lambda centers: centers[0, 1], 9),
        (prop.shape, lambda shape: shape.bounds()[1, 1], 2),
    ][survivor]
    scene.entities.remove(ship)
    del scene, prop
    gc.collect()
    litter = [np.full(size, -1) for size in range(1, 4000, 7)]
    assert ask(kept) == expected and litter


def run_together(*jobs, turns=20):
    with ThreadPoolExecutor(len(jobs)) as pool:
        for future in [pool.submit(lambda job=job: [job(turn) for turn in range(turns)])
                       for job in jobs]:
            future.result()


def test_queries_never_see_half_an_edit(world):
    places = np.random.default_rng(1).uniform((0, 9, 0), (19, 9, 31), (4000, 3))
    deck, entities = world.copy(), tuff.Entities()
    entities.add_ships((0, 0, 0), grid=deck)

    def edit(turn):
        for each in world, deck:
            each.fill((0, 0, 0), (19, 0, 31), turn % 3)
        world.blocks.define(100 + turn)

    def ask(*space, **query):
        return lambda turn: np.testing.assert_array_less(
            np.ptp(tuff.cast_rays(*space, places, DOWN, out="distance", **query).distance), 0.01)

    run_together(edit, ask(world), ask([world] * 4000), ask(None, entities=entities))


def test_a_store_may_grow_while_others_use_it(world):
    entities = tuff.Entities()
    random = np.random.default_rng(1)

    def grow(turn):
        entities.remove(entities.add(random.uniform(1, 19, (100, 3)))[:50])

    def read(turn):
        assert len(entities.center) % 50 == len(entities.find_neighbors().counts) % 50 == 0
        tuff.cast_rays(world, (5, 9, 5), DOWN, entities=entities)

    run_together(grow, read, lambda turn: entities.tick(world),
                 lambda turn: entities.update(drag=1))
    assert len(entities) == 1000


def test_python_runs_during_a_call(world):
    places = np.tile((5.0, 9, 5), (100000, 1))
    directions, distance = np.full(places.shape, -1, np.float32), np.zeros(len(places), np.float32)
    for _ in range(200):
        distance[:] = 0
        thread = threading.Thread(target=tuff.cast_rays, args=(world, places, directions),
                                  kwargs={"out": {"distance": distance}})
        thread.start()
        seen_halfway = False
        while thread.is_alive():
            seen_halfway |= bool(distance[0] != 0 and distance[-1] == 0)
        if seen_halfway:
            return
    pytest.fail("the call held the GIL")


def test_the_interpreter_exits_while_daemon_threads_are_in_calls():
    code = """if True:
        import threading, time, tuff
        world = tuff.World(tuff.Blocks())
        def spin():
            while True:
                world.fill((0, 0, 0), (255, 255, 255), 0)
        for _ in range(3):
            threading.Thread(target=spin, daemon=True).start()
        time.sleep(0.1)"""
    assert subprocess.run([sys.executable, "-c", code], timeout=120).returncode == 0
