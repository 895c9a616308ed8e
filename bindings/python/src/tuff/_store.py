"""The rows of an entity store: adding, reading, writing and removing them."""
import contextlib
from collections.abc import Iterator
from typing import Any, Generic, NamedTuple, Self, TypedDict, TypeVar, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import DOUBLE3, FLOAT3, INT32, UINT64, Array, convert, listed, one
from ._batch import Batch, Struct
from ._constants import ENTITY_SOLID
from ._errors import ArgumentError, Error, NotFoundError
from ._object import Object, keywords
from ._shapes import Prop
from ._world import World

Scalar = TypeVar("Scalar", bound=np.generic)
TRAITS = ("weight", "gravity_scale", "drag", "flags")
COMPONENTS = {"center": ("x", "y", "z"), "half": ("half_x", "half_y", "half_z"),
              "velocity": ("velocity_x", "velocity_y", "velocity_z")}
FEW_IDS = 64


class Definition(TypedDict, total=False):
    """Layers default to all and masks to none. The size defaults to a player's."""

    half: ArrayLike
    velocity: ArrayLike
    kind: ArrayLike
    collision_layers: ArrayLike
    collision_mask: ArrayLike
    render_layers: ArrayLike
    render_mask: ArrayLike
    audio_layer: ArrayLike
    audio_mask: ArrayLike
    blend_layers: ArrayLike
    blend_mask: ArrayLike
    user: ArrayLike


class Fields(Definition, total=False):
    """`flags` has TRAIT_ bits."""

    weight: ArrayLike
    gravity_scale: ArrayLike
    drag: ArrayLike
    flags: ArrayLike


class Changes(Fields, total=False):
    center: ArrayLike
    move_flags: ArrayLike


class Ship(NamedTuple):
    grid: World | None
    prop: Prop | None
    rotation: tuple[float, float, float, float]
    spin: tuple[float, float, float]


class History(NamedTuple):
    """What a store remembers besides its rows, for a network snapshot."""

    next_ids: NDArray[np.uint64]
    visit_areas: NDArray[np.uint64]
    visit_entities: NDArray[np.uint64]
    travel: NDArray[np.float32]


def _ships(batch: Batch, turning: Struct, grid: World | None, prop: Prop | None) -> list[Struct]:
    return [dict(grid=grid, prop=prop, **{name: rows[row].copy() for name, rows in turning.items()})
            for row in range(batch.count)]


class StoreColumn(Generic[Scalar]):
    """Reads as a read-only copy, since the store's own arrays move. Assign to change all rows."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, store: "Store", owner: type | None = None) -> NDArray[Scalar]:
        if store is None:
            return self
        with native.Hold([store], []):
            parts = store._views(self.name)
            copy = np.stack(parts, axis=1) if len(parts) > 1 else parts[0].copy()
        copy.flags.writeable = False
        return copy

    def __set__(self, store: "Store", value: ArrayLike) -> None:
        changes: Any = {self.name: value}
        store.update(**changes)


class Store(Object):
    """Every change is committed at once, at a cost that follows the count: so make many a call."""

    id = StoreColumn[np.uint64]()
    center = StoreColumn[np.float64]()
    velocity = StoreColumn[np.float32]()
    half = StoreColumn[np.float32]()
    kind = StoreColumn[np.uint8]()
    collision_layers = StoreColumn[np.uint32]()
    collision_mask = StoreColumn[np.uint32]()
    render_layers = StoreColumn[np.uint32]()
    render_mask = StoreColumn[np.uint32]()
    audio_layer = StoreColumn[np.uint32]()
    audio_mask = StoreColumn[np.uint32]()
    blend_layers = StoreColumn[np.uint32]()
    blend_mask = StoreColumn[np.uint32]()
    user = StoreColumn[np.uint64]()
    move_flags = StoreColumn[np.uint16]()
    weight = StoreColumn[np.float32]()
    gravity_scale = StoreColumn[np.float32]()
    drag = StoreColumn[np.float32]()
    flags = StoreColumn[np.uint32]()

    def __init__(self) -> None:
        self._handle = native.tuff_entities_create()

    def _views(self, name: str) -> list[Array]:
        """The store's own arrays for a column, which are valid only while the store is held."""
        columns = native.tuff_entities_view(self)
        count = columns["count"]
        if name in TRAITS:
            native.tuff_entities_get_traits(self, columns := {})
        return [columns[part].view(count) for part in COMPONENTS.get(name, [name])]

    @contextlib.contextmanager
    def _editing(self) -> Iterator[None]:
        with native.Hold([], [self]):
            yield
            native.tuff_entities_commit(self)

    def __len__(self) -> int:
        return int(native.tuff_entities_view(self)["count"])

    def __contains__(self, id: int) -> bool:
        return bool(native.tuff_entities_find(self, one("id", id, UINT64), np.zeros((), np.uintp)))

    def rows(self, ids: ArrayLike) -> NDArray[np.intp]:
        """The row of each entity. Rows change when entities are removed or sorted."""
        wanted = convert("ids", ids, UINT64)
        rows = np.zeros(wanted.shape, np.intp)
        with native.Hold([self], []):
            present = self._views("id")[0]
            if wanted.size <= FEW_IDS:
                for index in np.ndindex(wanted.shape):
                    native.tuff_entities_find(self, int(wanted[index]),
                                              rows[(*index, ...)].view(np.uintp))
            elif len(present) > 0:
                order = present.argsort()
                rows = order.take(present.searchsorted(wanted, sorter=order), mode="clip")
            stale = wanted[present[rows] != wanted] if len(present) > 0 else wanted.ravel()
        if stale.size > 0:
            raise NotFoundError(f"there is no entity with the id {stale[0]}")
        return rows

    def _define(self, batch: Batch, center: ArrayLike, fields: Struct) -> tuple[int, Struct]:
        """Settles the batch, and returns its rows of tuff_entity_def."""
        defs = batch.take(plurals=False, center=convert("center", center, DOUBLE3), **fields)
        batch.broadcast().settle(private=True)
        if "kind" in defs:
            defs["kind"] = convert("kind", defs["kind"], INT32)
        return batch.count, defs

    def add(self, center: ArrayLike, **fields: Unpack[Fields]) -> NDArray[np.uint64]:
        """Appends entities, and returns their ids: all of them, or on an error none."""
        batch, given = Batch(), keywords(fields, Fields)
        traits = batch.take(plurals=False, **{name: given.pop(name, None) for name in TRAITS})
        defs = self._define(batch, center, given)
        ids = np.zeros(batch.shape, np.uint64)
        with self._editing():
            native.tuff_entities_add_with_traits(self, defs, (ids.size, traits), ids.size, ids)
        return ids

    def add_ships(self, center: ArrayLike, *, grid: World | None = None, prop: Prop | None = None,
                  rotation: ArrayLike = (0, 0, 0, 1), spin: ArrayLike = (0, 0, 0),
                  **fields: Unpack[Definition]) -> NDArray[np.uint64]:
        """Appends solids, or areas, whose form is a grid or a prop with its origin at `center`."""
        batch = Batch()
        turning = batch.take(plurals=False, rotation=rotation, spin=spin)
        defs = self._define(batch, center, {"kind": ENTITY_SOLID, **keywords(fields, Definition)})
        ships, ids = _ships(batch, turning, grid, prop), np.zeros(batch.shape, np.uint64)
        with self._editing():
            native.tuff_entities_add_ships(self, defs, ships, ids.size, ids)
        return ids

    def set_ships(self, ids: ArrayLike, *, grid: World | None = None, prop: Prop | None = None,
                  rotation: ArrayLike | None = None, spin: ArrayLike | None = None) -> None:
        """Turns ships, or gives them another grid or prop. What is left out stays as it is."""
        batch = Batch()
        turning = batch.take(plurals=False, id=ids, rotation=rotation, spin=spin)
        batch.broadcast().settle(private=True)
        chosen = turning.pop("id")
        ships = _ships(batch, turning, grid, prop)
        with self._editing():
            for id, ship in zip(chosen.tolist(), ships):
                before = native.tuff_entities_get_ship(self, id)
                ship.setdefault("rotation", np.array(before["rotation"], np.float32))
                ship.setdefault("spin", np.array(before["spin"], np.float32))
                if grid is None and prop is None:
                    ship.update(grid=before["grid"], prop=before["prop"])
            native.tuff_entities_set_ships(self, chosen, ships, batch.count)

    def ship(self, id: int) -> Ship:
        """An entity's grid or prop, and how it turns. A box has neither."""
        # A store of its own keeps the grid or prop alive once the entity has gone.
        keeper, number = Store(), one("id", id, UINT64)
        with native.Hold([self], [keeper]):
            self.rows(number)
            found = native.tuff_entities_get_ship(self, number)
            grid, prop = found["grid"], found["prop"]
            native.tuff_entities_add_ships(keeper, {"kind": ENTITY_SOLID},
                                           {"grid": grid, "prop": prop}, 1, None)
        return Ship(grid and World._wrap(grid, keeper), prop and Prop._wrap(prop, keeper),
                    found["rotation"], found["spin"])

    def bounds(self, id: int) -> NDArray[np.float64]:
        """The lowest and highest corners around an entity's box, or all the cells of its grid."""
        corners, number = np.zeros((2, 3)), one("id", id, UINT64)
        if not native.tuff_entities_get_bounds(self, number, *corners):
            raise NotFoundError(f"no entity with the id {number} has bounds")
        return corners

    def remove(self, ids: ArrayLike) -> None:
        """Removes entities in order, each by moving the last row into its place."""
        chosen = listed("ids", ids, UINT64)
        with self._editing():
            native.tuff_entities_remove(self, chosen, len(chosen))

    def update(self, ids: ArrayLike | None = None, **changes: Unpack[Changes]) -> None:
        """Sets fields of these entities, or of all: every one, or on an error none."""
        values = keywords(changes, Changes)
        if "center" in values:
            values["center"] = convert("center", values["center"], DOUBLE3)
        chosen = None if ids is None else convert("ids", ids, UINT64)
        batch = Batch()
        columns = batch.take(plurals=False, **values)
        with native.Hold([], [self]):
            rows = np.arange(len(self)) if chosen is None else self.rows(chosen)
            batch.fixed_shape = rows.shape
            batch.broadcast().settle()
            where = slice(None) if chosen is None else rows.ravel()
            before = self._exchange(where, columns)
            try:
                native.tuff_entities_commit(self)
            except Error:
                self._exchange(where, before)
                native.tuff_entities_commit(self)
                raise

    def _exchange(self, where: Any, columns: Struct) -> Struct:
        """Writes some rows of these columns, and returns what they held."""
        native.tuff_entities_edit(self)
        before = {}
        for name, values in columns.items():
            parts = self._views(name)
            before[name] = np.array([part[where] for part in parts]).T
            for part, component in zip(parts, np.atleast_2d(values.T)):
                part[where] = component
        return before

    def sort(self) -> None:
        """Puts the rows in order of kind, size and place, which speeds up large stores."""
        native.tuff_entities_sort(self)

    def hash(self) -> int:
        """A hash of all that a copy carries, which is the same on every machine."""
        return int(native.tuff_entities_hash(self))

    @property
    def memory_bytes(self) -> int:
        return int(native.tuff_entities_memory(self))

    def copy_from(self, source: "Store") -> None:
        """Becomes the same as `source`: rows, ids, and who is in which area."""
        native.tuff_entities_copy(self, source)

    def copy(self) -> Self:
        twin = self._wrap(native.tuff_entities_create())
        twin.copy_from(self)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def history(self) -> History:
        """With the columns, this is all that `restore_ids` needs to make the store again."""
        counts: Struct = {}
        with native.Hold([self], []):
            native.tuff_entities_get_history(self, counts)
            sizes = counts["next_id_count"], counts["visit_count"], counts["visit_count"]
            next_ids, areas, visitors = (np.zeros(size, np.uint64) for size in sizes)
            history = History(next_ids, areas, visitors, np.zeros((3, len(self)), np.float32).T)
            native.tuff_entities_get_history(self, _history_struct(history))
        return history

    def restore_ids(self, ids: ArrayLike, history: History) -> None:
        """Gives the rows these ids, one each, and the store this history."""
        chosen = listed("ids", ids, UINT64)
        next_ids, areas, visitors = (listed("history", part, UINT64) for part in history[:3])
        travel = np.asfortranarray(listed("travel", history.travel, FLOAT3))
        with self._editing():
            if not len(self) == len(chosen) == len(travel) or len(areas) != len(visitors):
                raise ArgumentError(f"the ids and the history must be those of {len(self)} rows")
            native.tuff_entities_restore_ids(
                self, chosen, _history_struct(History(next_ids, areas, visitors, travel)))


def _history_struct(history: History) -> Struct:
    return dict(next_ids=history.next_ids, next_id_count=len(history.next_ids),
                visit_areas=history.visit_areas, visit_entities=history.visit_entities,
                visit_count=len(history.visit_areas),
                **{f"travel[{axis}]": history.travel[:, axis] for axis in range(3)})
