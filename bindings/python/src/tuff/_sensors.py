"""What agents perceive: images, voxel views, distances and piercing rays; and debug drawing."""
import math
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native as native
from ._arrays import CELL, FLOAT, FLOAT3, UINT16, UINT32, choose, convert, listed, one
from ._batch import Batch, Out, Struct
from ._constants import MAX_LENGTH
from ._errors import ArgumentError
from ._filter import Query, take_query
from ._results import Drawing, Hits, Pierced, Views
from ._world import ORDERS, Order, World, Worlds, box_shape


@dataclass(frozen=True)
class Pinhole:
    """A ray through the centre of each pixel, in rows from the top left."""

    width: int = 16
    height: int = 16
    _: KW_ONLY
    fov: float = 90
    """From top to bottom, in degrees."""
    horizontal_fov: float | None = None
    """By default the pixels are square."""
    planar_depth: bool = False
    """Gives distances along the camera's axis, as a depth buffer does."""


def _half_image(fov: float) -> float:
    if not 0 < fov < 180:
        raise ArgumentError(f"a field of view must be between 0 and 180 degrees, not {fov}")
    return math.tan(math.radians(fov) / 2)


def _pattern(pattern: Pinhole | ArrayLike) -> tuple[Struct, tuple[int, ...]]:
    if not isinstance(pattern, Pinhole):
        directions = np.array(convert("pattern", pattern, FLOAT3), order="C")
        rays = directions.reshape(-1, 3)
        return dict(width=len(rays), height=1, directions=rays), directions.shape[:-1]
    width, height = one("width", pattern.width, UINT32), one("height", pattern.height, UINT32)
    up = _half_image(pattern.fov)
    across = (up * width / max(height, 1) if pattern.horizontal_fov is None
              else _half_image(pattern.horizontal_fov))
    return dict(width=width, height=height, half_width=across, half_height=up,
                planar_depth=pattern.planar_depth), (height, width)


def cast_cameras(world: Worlds, position: ArrayLike, rotation: ArrayLike | None = None,
                 pattern: Pinhole | ArrayLike = Pinhole(), length: float = 64, *, out: Out = None,
                 **query: Unpack[Query]) -> Hits:
    """An image from each pose: `distance` is its depth, and `block` and `entity` what is seen.

    Before a quaternion (x, y, z, w) turns it, a camera looks along -Z with +Y up. The pattern is a
    pinhole or an array of directions, and its axes follow those of the poses in each result.
    """
    batch = Batch(world)
    entities, cameras, chosen = take_query(batch, query, position=position, rotations=rotation)
    rays, image = _pattern(pattern)
    return batch.fill(Hits, out, lambda hits: native.tuff_cast_cameras(
        batch.world, entities, cameras | batch.world_for_each_row(), rays | {"length": length},
        chosen, hits), items=image)


def read_views(world: Worlds, position: ArrayLike, min: ArrayLike = (-4, -4, -4),
               max: ArrayLike = (4, 4, 4), *, turns: ArrayLike | None = None, order: Order = "xyz",
               missing: int = 0, out: Out = None) -> Views:
    """The block ids from `min` to `max` around the cell of each position.

    After a quarter turn, of either sign, a view's +Z is the world's +X. "yzx" is the fastest order.
    `missing` stands for what is not loaded.
    """
    batch = Batch(world)
    quarters = None if turns is None else np.mod(turns, 4)
    views = batch.take_rows(position=position, turns=quarters)
    low, high = one("min", min, CELL), one("max", max, CELL)
    cells = box_shape(low, high, order)
    views.update(min=low, max=high, order=ORDERS.index(order),
                 missing=one("missing", missing, UINT16))
    return batch.fill(Views, out, lambda found: native.tuff_read_views(
        batch.world, views | batch.world_for_each_row(), found.get("block"),
        batch.count * math.prod(cells), found.get("flags")), items=cells)


def find_distances(world: World | None, position: ArrayLike, limit: ArrayLike = 4, *,
                   out: Out = None, **query: Unpack[Query]) -> Hits:
    """The block or entity nearest to each point, within `limit` blocks."""
    batch = Batch()
    asked = take_query(batch, query, position=position, limit=limit)
    return batch.fill(Hits, out, lambda hits: native.tuff_find_distances(world, *asked, hits))


def pierce_rays(world: World | None, origin: ArrayLike, direction: ArrayLike,
                length: ArrayLike = MAX_LENGTH, *, max_hits: int = 0, budget: ArrayLike = math.inf,
                block_cost: float = 0, block_costs: ArrayLike | None = None, entity_cost: float = 0,
                margin: ArrayLike = 0, fields: Collection[str] | None = None,
                **query: Unpack[Query]) -> Pierced:
    """All that each ray meets, in order, until `max_hits` or the end of its budget.

    A block costs by the distance through it: `block_costs[id]`, or past that table `block_cost`.
    `margin` widens every entity.
    """
    batch = Batch()
    entities, rays, chosen = take_query(batch, query, origin=origin, direction=direction,
                                        length=length)
    piercing = batch.take(budget=budget, margin=margin)
    piercing.update(max_hits=max_hits, block_cost=block_cost, entity_cost=entity_cost)
    if block_costs is not None:
        costs = listed("block_costs", block_costs, FLOAT)
        piercing.update(block_costs=costs, block_cost_count=len(costs))
    return batch.collect(Pierced, fields, lambda pierced: native.tuff_pierce_rays(
        world, entities, rays, piercing, chosen, pierced))


def draw(world: World | None, center: ArrayLike, half: ArrayLike,
         primitive: Literal["edges", "triangles"] = "edges", *,
         fields: Collection[str] | None = None, **query: Unpack[Query]) -> Drawing:
    """The solids that each box overlaps, whole. `corners` has the shape (n, 2, 3) or (n, 3, 3)."""
    batch = Batch()
    asked = take_query(batch, query, center=center, half=half)
    form = choose("primitive", primitive, ("edges", "triangles"))

    def call(drawing: Struct) -> None:
        drawing["primitive"] = form
        native.tuff_draw_in_boxes(world, *asked, drawing)

    return batch.collect(Drawing, fields, call, corners=2 + form)
