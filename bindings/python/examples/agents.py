"""Steps many agents, each in its own copy of a world, with three calls to Tuff a step.

A learner would take the place of `choose_actions`. The picture needs Pillow. For each agent it
shows the blocks that its camera sees, the depth image, and the heights in its voxel view.
"""
import argparse
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

import tuff

GRASS, STONE, WOOD, LEAVES, GOLD = range(1, 6)
COLORS = np.array([(150, 200, 250), (95, 165, 75), (140, 140, 150), (130, 90, 50), (45, 115, 55),
                   (250, 205, 40)])
SIZE, SIGHT = 32, 32
HALF, EYE_HEIGHT = (0.3, 0.9, 0.3), 1.6
SECONDS, SPEED, GRAVITY, JUMP = 1 / 20, 4.3, 32, 9
REACH = 4  # Of a voxel view, in cells each way.


class Observation(NamedTuple):
    image: tuff.Hits
    voxels: tuff.Views  # By height, then from the front to the back, then from left to right.


def make_garden() -> tuff.World:
    """Low hills and trees inside a wall."""
    blocks = tuff.Blocks()
    for block in GRASS, STONE, WOOD, LEAVES, GOLD:
        blocks.define(block)
    x, y, z = np.ogrid[:SIZE, :12, :SIZE]
    ids = np.where(y < 2 + 1.2 * np.sin(x / 4) * np.cos(z / 5), GRASS, tuff.AIR)
    ids[[0, -1], :6, :] = ids[:, :6, [0, -1]] = STONE
    for across, along in (7, 9), (23, 7), (10, 24), (24, 22):
        ids[across - 2:across + 3, 7:9, along - 2:along + 3] = LEAVES
        ids[across, :8, along] = WOOD
    world = tuff.World(blocks)
    world.set_region((0, 0, 0), ids)
    return world


class Gardens:
    """An environment for each agent. The copies share every chunk that they have not changed."""

    def __init__(self, count: int, pixels: int, random: np.random.Generator) -> None:
        garden = make_garden()
        self.worlds = [garden.copy() for _ in range(count)]
        for world, (x, z) in zip(self.worlds, random.integers(2, SIZE - 3, (count, 2))):
            world.fill((x, 1, z), (x + 1, 5, z + 1), GOLD)
        self.camera = tuff.Pinhole(pixels, pixels, fov=80, planar_depth=True)
        self.yaw = random.uniform(0, 2 * np.pi, count)
        above = random.uniform((2, 10, 2), (SIZE - 2, 10, SIZE - 2), (count, 3))
        self.body = tuff.move(self.worlds, above, HALF, (0, -10, 0), at_feet=True,
                              out=("center", "velocity", "flags"))
        self.seen: Observation | None = None

    def observe(self) -> Observation:
        """After the first time, this writes into the same arrays."""
        rotation = np.zeros((len(self.yaw), 4), np.float32)
        rotation[:, 1], rotation[:, 3] = np.sin(self.yaw / 2), np.cos(self.yaw / 2)
        image = tuff.cast_cameras(
            self.worlds, self.body.center + (0, EYE_HEIGHT, 0), rotation, self.camera, SIGHT,
            out=self.seen.image if self.seen else ("distance", "block"))
        voxels = tuff.read_views(
            self.worlds, self.body.center, (-REACH,) * 3, (REACH,) * 3, order="yzx",
            turns=np.rint(self.yaw / (np.pi / 2)).astype(int),
            out=self.seen.voxels if self.seen else ("block",))
        self.seen = Observation(image, voxels)
        return self.seen

    def step(self, turn: NDArray[np.float64], jump: NDArray[np.bool_]) -> Observation:
        self.yaw += turn
        velocity = self.body.velocity
        velocity[:, 0], velocity[:, 2] = -SPEED * np.sin(self.yaw), -SPEED * np.cos(self.yaw)
        velocity[:, 1] -= GRAVITY * SECONDS
        velocity[jump & self.body.grounded, 1] = JUMP
        tuff.move(self.worlds, self.body.center, HALF, velocity * SECONDS, velocity=velocity,
                  at_feet=True, out=self.body)
        return self.observe()


def choose_actions(seen: Observation) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Turns to where there is more room, and jumps at a block in front of its feet."""
    horizon = seen.image.distance[:, seen.image.distance.shape[1] // 2]
    left, right = (side.mean(axis=1, dtype=float) for side in np.array_split(horizon, 2, axis=1))
    turn = np.where(horizon.min(axis=1) < 1.5, 0.3, 0.01 * np.clip(left - right, -10, 10))
    return turn, seen.voxels.block[:, REACH, REACH - 1, REACH] != tuff.AIR


def draw(seen: Observation, count: int, side: int = 144, gap: int = 6) -> Image.Image:
    """Shows the agents with the best view of the gold pillar that each has in another place."""
    shown = np.argsort(abs((seen.image.block == GOLD).mean(axis=(1, 2)) - 0.07))[:count]
    nearness = 1 - seen.image.distance[shown, ..., None] / SIGHT
    blocks = seen.image.block[shown]
    colored = COLORS[blocks] * np.where(blocks[..., None] == tuff.AIR, 1, 0.4 + 0.6 * nearness)
    columns = seen.voxels.block[shown]
    top = 2 * REACH - (columns[:, ::-1] != tuff.AIR).argmax(axis=1)
    plan = COLORS[np.take_along_axis(columns, top[:, None], axis=1)[:, 0]]
    plan = plan * (0.35 + 0.65 * top[..., None] / (2 * REACH))
    plan[:, REACH, REACH] = (230, 50, 50)
    rows = colored, np.repeat(255 * nearness**2, 3, axis=-1), plan
    picture = Image.new("RGB", (len(blocks) * (side + gap) + gap, 3 * (side + gap) + gap), "white")
    for y, row in enumerate(rows):
        for x, pixels in enumerate(row.astype(np.uint8)):
            tile = Image.fromarray(pixels).resize((side, side), Image.Resampling.NEAREST)
            picture.paste(tile, (gap + x * (side + gap), gap + y * (side + gap)))
    return picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=4096)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--pixels", type=int, default=16, help="along each side of an image")
    parser.add_argument("--threads", type=int, help="default: one for each CPU")
    parser.add_argument("--picture", default="agents.png")
    options = parser.parse_args()
    if min(options.agents, options.steps, options.pixels - 1, options.threads or 1) < 1:
        parser.error("there must be an agent, a step, a thread and two pixels at least")

    tuff.set_threads(options.threads or None)
    gardens = Gardens(options.agents, options.pixels, np.random.default_rng(1))
    seen = gardens.observe()
    start, cpu_start = time.perf_counter(), time.process_time()
    for _ in range(options.steps):
        seen = gardens.step(*choose_actions(seen))
    rate = options.steps / (time.perf_counter() - start)
    cpu = (time.process_time() - cpu_start) / options.steps
    print(f"{options.agents:,} agents on {tuff.backend()}: {rate:.1f} steps a second, or "
          f"{rate * options.agents:,.0f} agent steps; {cpu * 1000:.1f} ms of CPU time a step")
    draw(seen, 8).save(options.picture)
    print(f"Wrote {options.picture}")


if __name__ == "__main__":
    main()
