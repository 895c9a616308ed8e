"""The world and the rows that both Python and reference.c are given."""
import os

import numpy as np

import tuff

ROWS = 65536


def record(folder):
    """Returns the scene, the rows, and the command for a mode of the C program."""
    random = np.random.default_rng(5)
    blocks = tuff.Blocks()
    blocks.define(1)
    blocks.define(2, tuff.Part(boxes=[[(0, 0, 0), (1, 0.5, 1)]]))
    blocks.define(3, tuff.Part(shape=tuff.Shape.from_planes([(-1, 1, 0, 0)])))
    x, y, z = np.ogrid[:96, :16, :96]
    height = (6 + 3 * np.sin(x / 9) * np.cos(z / 7)).astype(int)
    litter = random.choice([0, 1, 2, 3], (96, 1, 96), p=[0.94, 0.02, 0.02, 0.02])
    world = tuff.World(blocks)
    world.set_region((0, 0, 0), np.where(y < height, 1, np.where(y == height, litter, 0)))
    entities = tuff.Entities()
    entities.add(random.uniform((8, 11, 8), (88, 13, 88), (200, 3)), kind=np.arange(200) % 9 == 0,
                 velocity=random.normal(size=(200, 3)))
    place = random.uniform((0, 8, 0), (96, 14, 96), (ROWS, 3))
    heading = random.normal(size=(ROWS, 3)).astype(np.float32)
    tuff.save(folder / "world", world, entities)
    (folder / "rows").write_bytes(place.tobytes() + heading.tobytes())
    return tuff.load(folder / "world"), place, heading, lambda mode: [
        os.environ["TUFF_REFERENCE"], mode, folder / "world", folder / "rows"]
