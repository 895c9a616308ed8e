"""Overlaps, contacts, rays and casts, against blocks and entities together."""
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import Unpack

from numpy.typing import ArrayLike

from . import _constants as constants
from . import _native as native
from ._batch import Batch, Out
from ._constants import MAX_LENGTH
from ._filter import Query, take_query
from ._results import Contacts, Fluids, Hits, Sensed, Tested
from ._world import World, Worlds


@dataclass(frozen=True, eq=False)
class Collider:
    """What asks. Each field is one value, or an array with one for each row; so kinds may mix."""

    kind: ArrayLike = constants.COLLIDER_POINT
    _: KW_ONLY
    half: ArrayLike | None = None
    radius: ArrayLike | None = None
    axis: ArrayLike | None = None
    rotation: ArrayLike | None = None


class Box(Collider):
    """Half extents along the world's axes, or along those that a quaternion (x, y, z, w) turns."""

    def __init__(self, half: ArrayLike, rotation: ArrayLike | None = None) -> None:
        kind = constants.COLLIDER_BOX if rotation is None else constants.COLLIDER_TURNED_BOX
        super().__init__(kind, half=half, rotation=rotation)


class Sphere(Collider):
    def __init__(self, radius: ArrayLike) -> None:
        super().__init__(constants.COLLIDER_SPHERE, radius=radius)


class Capsule(Collider):
    """All points within `radius` of the segment from `center - axis` to `center + axis`."""

    def __init__(self, axis: ArrayLike, radius: ArrayLike) -> None:
        super().__init__(constants.COLLIDER_CAPSULE, axis=axis, radius=radius)


def _fields(collider: Collider) -> dict[str, object]:
    if not isinstance(collider, Collider):
        raise TypeError(f"collider must be a tuff.Collider, not {type(collider).__name__}")
    return vars(collider)


def overlap(world: Worlds, center: ArrayLike, collider: Collider = Collider(), *, out: Out = None,
            **query: Unpack[Query]) -> Hits:
    """Whether each collider, or with none each point, overlaps anything. It names one thing."""
    batch = Batch(world)
    entities, rows, chosen = take_query(batch, query, center=center, **_fields(collider))
    return batch.fill(Hits, out, lambda hits: native.tuff_overlap_colliders(
        batch.world, entities, rows | batch.runs_of_worlds(), chosen, hits))


def find_contacts(world: Worlds, center: ArrayLike, collider: Collider, *,
                  fields: Collection[str] | None = None, **query: Unpack[Query]) -> Contacts:
    """All that each collider overlaps, by row."""
    batch = Batch(world)
    entities, rows, chosen = take_query(batch, query, center=center, **_fields(collider))
    return batch.collect(Contacts, fields, lambda contacts: native.tuff_list_contacts(
        batch.world, entities, rows | batch.runs_of_worlds(), chosen, contacts))


def cast(world: Worlds, origin: ArrayLike, direction: ArrayLike, collider: Collider,
         length: ArrayLike = MAX_LENGTH, *, out: Out = None, **query: Unpack[Query]) -> Hits:
    """How far each collider gets, without turning."""
    batch = Batch(world)
    entities, rows, chosen = take_query(batch, query, origin=origin, direction=direction,
                                        length=length, **_fields(collider))
    return batch.fill(Hits, out, lambda hits: native.tuff_cast_colliders(
        batch.world, entities, {"center": rows.pop("origin", None), **rows,
                                **batch.runs_of_worlds()}, chosen, hits))


def cast_rays(world: Worlds, origin: ArrayLike, direction: ArrayLike,
              length: ArrayLike = MAX_LENGTH, *, out: Out = None, **query: Unpack[Query]) -> Hits:
    """The nearest hit of each ray. A direction may have any length but zero."""
    return cast(world, origin, direction, Collider(), length, out=out, **query)


def test_rays(world: World | None, origin: ArrayLike, direction: ArrayLike,
              length: ArrayLike = MAX_LENGTH, *, out: Out = None, **query: Unpack[Query]) -> Tested:
    """Whether each ray hits anything. For lines of sight: it is cheaper than `cast_rays`."""
    batch = Batch()
    asked = take_query(batch, query, origin=origin, direction=direction, length=length)
    return batch.fill(Tested, out, lambda hits: native.tuff_test_rays(world, *asked, hits))


def test_sounds(world: World | None, source: ArrayLike, listener: ArrayLike,
                audio_layer: ArrayLike = constants.LAYERS_ALL, *, out: Out = None,
                **query: Unpack[Query]) -> Tested:
    """Whether a wall lies between each source and listener. Collision layers play no part."""
    batch = Batch()
    asked = take_query(batch, query, source=source, listener=listener, audio_layer=audio_layer)
    return batch.fill(Tested, out, lambda hits: native.tuff_test_sounds(world, *asked, hits))


def sense(world: World | None, center: ArrayLike, half: ArrayLike, *, out: Out = None,
          **query: Unpack[Query]) -> Sensed:
    """The layers of the sensor parts and areas that each box overlaps."""
    batch = Batch()
    asked = take_query(batch, query, center=center, half=half)
    return batch.fill(Sensed, out, lambda sensed: native.tuff_sense_boxes(world, *asked, sensed))


def measure_fluids(world: World | None, center: ArrayLike, half: ArrayLike, *, out: Out = None,
                   **query: Unpack[Query]) -> Fluids:
    """How deep each box stands in sensors and areas, from its bottom and at most its height."""
    batch = Batch()
    asked = take_query(batch, query, center=center, half=half)
    return batch.fill(Fluids, out, lambda found: native.tuff_measure_fluids(
        world, *asked, found.get("depth"), found.get("flags")))
