"""Ticks of an entity store, and the questions that are about entities alone."""
from collections.abc import Callable, Collection
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _native as native
from ._arrays import DOUBLE3, FLOAT3, FLOAT4, LAYERS, UINT32, UINT64, listed, one
from ._batch import Batch, Out, R, Struct
from ._constants import MAX_LENGTH
from ._errors import ArgumentError
from ._filter import Filter, RowFilter, take_filter, take_query
from ._layers import Layers
from ._mover import Mover, nest_move_results, take_mover
from ._object import keywords
from ._results import (AreaEvents, Depths, Hits, Nearest, Neighbors, Pairs, ShipContacts, Stepped,
                       Ticked, Visible)
from ._store import Store
from ._world import World


def _one_filter(options: Filter) -> Struct:
    batch = Batch(shape=())
    chosen = take_filter(batch, keywords(options, Filter))
    batch.broadcast()
    return chosen


def _as_hits(hit: Struct) -> Hits:
    return Hits({name: np.array(hit[name], column.element.dtype)
                 for name, column in Hits._columns.items()})


class Entities(Store):
    """Boxes and ships, with a spatial index. Each field is an array with a row for each."""

    def _advance(self, world: World | None, mover: Mover, kind: type[R], out: Out,
                 call: Callable[[Struct, Struct], object]) -> R:
        batch = Batch()
        once, each = take_mover(batch, mover)
        with native.Hold([world], [self]):
            batch.fixed_shape = (len(self),)
            movers = {"mover": once, "movers": None if once else (len(self), each)}
            return batch.fill(kind, out, lambda results: call(movers, results))

    def tick(self, world: World | None, seconds: float = 1 / 20, *,
             gravity: ArrayLike = (0, -32, 0), mover: Mover = Mover(), fluid_layers: Layers = 0,
             buoyancy: float = 1.5, fluid_drag: float = 4, sleeps: bool = True,
             out: Out = None) -> Ticked:
        """Moves the solids, which carry and push, and then the movers. `out=()` is the quickest."""
        tick = dict(seconds=seconds, gravity=one("gravity", gravity, FLOAT3), buoyancy=buoyancy,
                    fluid_layers=one("fluid_layers", fluid_layers, LAYERS), fluid_drag=fluid_drag,
                    sleeps=sleeps)
        return self._advance(world, mover, Ticked, out, lambda movers, results: (
            native.tuff_tick_entities(world, self, tick | movers, nest_move_results(results))))

    def step(self, world: World | None, seconds: float = 1 / 20, *,
             gravity: ArrayLike = (0, -32, 0), mover: Mover = Mover(), out: Out = None) -> Stepped:
        """A plainer tick: movers fall and slide, and then solids move without carrying them."""
        step = dict(seconds=seconds, gravity=one("gravity", gravity, FLOAT3))
        return self._advance(world, mover, Stepped, out, lambda movers, results: (
            native.tuff_step_entities(world, self, step | movers, results)))

    def separate(self, world: World | None, *, limit: float = 1, rounds: int = 4,
                 mover: Mover = Mover()) -> int:
        """Pushes overlapping movers apart, never into a solid. Returns how many have moved."""
        once, _ = take_mover(Batch(), mover)
        if not once:
            raise ArgumentError("to separate, each setting of the mover must be one value")
        pushed = np.zeros((), np.uintp)
        native.tuff_separate_entities(world, self, dict(limit=limit, rounds=rounds, mover=once),
                                      pushed)
        return int(pushed)

    def find_pairs(self, *, fields: Collection[str] | None = None) -> Pairs:
        """Each two entities that overlap and accept each other, once, with the lower row first."""
        return Batch(shape=(len(self),)).collect(
            Pairs, fields, lambda pairs: native.tuff_find_pairs(self, pairs))

    def measure_pairs(self, first: ArrayLike, second: ArrayLike, *, out: Out = None) -> Depths:
        """For pairs of ids, the shortest push of the first that parts them; zero if apart."""
        batch = Batch()
        pairs = batch.take_rows(first=first, second=second)
        return batch.fill(Depths, out, lambda found: native.tuff_measure_pairs(
            self, pairs | {"capacity": batch.count}, found.get("depth"), found.get("normal")),
            private=True)

    def find_neighbors(self, *, cap: int = 8, margin: float = 0,
                       fields: Collection[str] | None = None) -> Neighbors:
        """For each entity, up to `cap` others that it pairs with: the first found."""
        with native.Hold([self], []):
            return Batch(shape=(len(self),)).collect(Neighbors, fields, lambda pairs: (
                native.tuff_find_neighbors(self, dict(cap=cap, margin=margin),
                                           pairs.pop("counts", None), pairs)))

    def find_nearest(self, position: ArrayLike, max_hits: int = 1, *, limit: ArrayLike = 16,
                     out: Out = None, **filter: Unpack[RowFilter]) -> Nearest:
        """Up to `max_hits` entities within `limit` of each point, nearest first."""
        batch = Batch()
        _, points, chosen = take_query(batch, keywords(filter, RowFilter), position=position)
        search = batch.take(limit=limit)
        search["max_hits"] = one("max_hits", max_hits, UINT32)
        return batch.fill(Nearest, out, lambda nearest: native.tuff_find_nearest(
            self, points, search, chosen, nearest), items=(search["max_hits"],))

    def overlap_ship(self, world: World | None, id: int, **filter: Unpack[Filter]) -> Hits:
        """Whether a ship, or a box, overlaps the world or another solid. Movers are left out."""
        hit: Struct = {}
        native.tuff_overlap_ship(world, self, one("id", id, UINT64), _one_filter(filter), hit)
        return _as_hits(hit)

    def cast_ship(self, world: World | None, id: int, direction: ArrayLike,
                  length: float = MAX_LENGTH, **filter: Unpack[Filter]) -> Hits:
        """How far it gets along a direction, without turning."""
        hit: Struct = {}
        native.tuff_cast_ship(world, self, one("id", id, UINT64),
                              one("direction", direction, FLOAT3), length, _one_filter(filter), hit)
        return _as_hits(hit)

    def find_ship_contacts(self, world: World | None, id: int, *,
                           fields: Collection[str] | None = None,
                           **filter: Unpack[Filter]) -> ShipContacts:
        """For each of its convex pieces, the deepest contact towards each of the six sides."""
        asked = one("id", id, UINT64), _one_filter(filter)
        return Batch().collect(ShipContacts, fields, lambda contacts: (
            native.tuff_list_ship_contacts(world, self, *asked, contacts)))

    def take_area_events(self) -> AreaEvents:
        """Who entered or left an area since the last call."""
        return Batch().collect(
            AreaEvents, None, lambda events: native.tuff_take_area_events(self, events))

    def cull(self, planes: ArrayLike, *, origin: ArrayLike = (0, 0, 0), render_mask: Layers = 0,
             fields: Collection[str] | None = None) -> Visible:
        """Those not wholly above any plane, each a normal and then a distance from `origin`."""
        rows = listed("planes", planes, FLOAT4)
        camera = dict(origin=one("origin", origin, DOUBLE3), planes=rows, plane_count=len(rows),
                      render_mask=one("render_mask", render_mask, LAYERS))
        return Batch(shape=(len(self),)).collect(
            Visible, fields, lambda visible: native.tuff_cull_entities(self, camera, visible))
