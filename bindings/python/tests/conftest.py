import pytest

import tuff


@pytest.fixture
def world():
    """A floor whose top is at y = 0, a wall at x = 20, and unplaced slabs (2) and water (3)."""
    blocks = tuff.Blocks()
    blocks.define(1)
    blocks.define(2, tuff.Part(boxes=[[(0, 0, 0), (1, 0.5, 1)]]))
    blocks.define(3, tuff.Part(sensor=True, collision_layers=tuff.LAYERS_WATER))
    world = tuff.World(blocks)
    world.fill((0, -1, 0), (31, -1, 31), 1)
    world.fill((20, 0, 0), (20, 3, 31), 1)
    return world


@pytest.fixture(autouse=True)
def default_settings():
    yield
    tuff.set_backend(None)
    tuff.set_threads(1)
