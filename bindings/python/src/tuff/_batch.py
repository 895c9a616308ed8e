"""Broadcasts a call's inputs to one shape, and gives the C API arrays of just that many rows.

Every length that the C API relies on is settled here.
"""
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from . import _arrays as arrays
from ._arrays import Array, Element
from ._constants import MAX_ROWS
from ._errors import ArgumentError, LimitError
from ._results import Column, Result

Struct = dict[str, Any]
Out = Result | Mapping[str, Array] | Collection[str] | None
R = TypeVar("R", bound=Result)

ELEMENTS = {name: element for element, names in (
    (arrays.POSITION, "center origin position source listener"),
    (arrays.VECTOR, "axis direction motion velocity spin points"),
    (arrays.EXTENT, "half"),
    (arrays.FLOAT4, "rotation rotations"),
    (arrays.CELL, "cells"),
    (arrays.FLOAT, "radius length limit budget margin step snap max_slope weight gravity_scale "
                   "drag"),
    (arrays.BOOL, "edge_guard"),
    (arrays.INT32, "mode unloaded"),
    (arrays.UINT8, "kind turns"),
    (arrays.UINT16, "previous_flags block move_flags"),
    (arrays.UINT32, "flags"),
    (arrays.UINT64, "ignore user id first second"),
    (arrays.LAYERS, "layers mask collision_layers collision_mask render_layers render_mask "
                    "audio_layer audio_mask blend_layers blend_mask"),
) for name in names.split()}

# The fields that the C API takes once for the batch, or under another name once for each row.
PLURALS = {"half": "halves", "radius": "radii", "axis": "axes", "rotation": "rotations",
           "kind": "kinds", "length": "lengths", "limit": "limits", "budget": "budgets",
           "margin": "margins", "audio_layer": "audio_layers", "layers": "row_layers",
           "mask": "row_masks"}
REQUIRED = {"center", "origin", "position", "source", "listener", "direction", "motion", "points",
            "cells", "block", "id", "first", "second", "length", "limit"}


def is_usable(rows: Array, element: Element) -> bool:
    """Whether the C API can take these rows where they lie."""
    if element.strided and rows.dtype.kind == "f":
        return rows.flags.aligned and (len(rows) < 2 or rows.strides[0] > 0)
    return rows.flags.aligned and rows.flags.c_contiguous


def chosen_columns(kind: type[Result], names: Collection[str] | None) -> dict[str, Column]:
    if names is None:
        return {name: column for name, column in kind._columns.items() if not column.on_request}
    names = [names] if isinstance(names, str) else names
    for name in names:
        if not isinstance(name, str) or name not in kind._columns:
            raise ArgumentError(f"{kind.__name__} has the fields {', '.join(kind._columns)}; "
                                f"name some of those, not {name!r:.40}")
    return {name: kind._columns[name] for name in names}


def check_buffer(name: str, buffer: object, element: Element, shape: tuple[int, ...]) -> Array:
    if not isinstance(buffer, np.ndarray):
        raise TypeError(f"out[{name!r}] must be a NumPy array, not {type(buffer).__name__}")
    array = np.asarray(buffer)
    if element is arrays.POSITION and array.dtype == arrays.EXACT_POSITION:
        array, shape = arrays.as_words(array), (*shape[:-1], 9)
    elif array.dtype != element.dtype and (element, array.dtype) != (arrays.POSITION, np.float32):
        raise TypeError(f"out[{name!r}] must be {np.dtype(element.dtype)}, not {array.dtype}")
    if array.shape != shape:
        raise ArgumentError(f"out[{name!r}] must have the shape {shape}, not {array.shape}")
    if not array.flags.writeable:
        raise ArgumentError(f"out[{name!r}] is read-only")
    return array


class Batch:
    """One call's rows. `take` each input struct, then `settle`, `fill` or `collect`."""

    def __init__(self, world: object = None, shape: tuple[int, ...] | None = None) -> None:
        """A sequence of worlds runs along the first axis. `shape` fixes that of the rows."""
        self.worlds = list(world) if isinstance(world, Sequence) else None
        self.world = world if self.worlds is None else None
        self.fixed_shape = shape
        self.shape: tuple[int, ...] = ()
        self.count = 0
        self.pending: list[tuple[Struct, str, str, Array, Element]] = []
        self.counted: list[Struct] = []

    def take(self, *, plurals: bool = True, **values: object) -> Struct:
        """A struct of these fields, less any left out as None. It is whole after `settle`."""
        struct: Struct = {}
        for name, value in values.items():
            if value is not None or name in REQUIRED:
                element = ELEMENTS[name]
                array = arrays.convert(name, value, element)
                if plurals and name in PLURALS and array.shape == element.shape:
                    struct[name] = array.copy() if element.shape else array.item()
                else:
                    field = PLURALS.get(name, name) if plurals else name
                    self.pending.append((struct, field, name, array, element))
        return struct

    def take_rows(self, **values: Any) -> Struct:
        """The same for the struct that has the count."""
        self.counted.append(self.take(**values))
        return self.counted[-1]

    def settle(self, outputs: Collection[Array] = (), *, private: bool = False) -> None:
        """Lays out the inputs, with a copy of any that an output would overwrite.

        An edit takes `private` copies, which no other thread can change once Tuff has checked them.
        """
        for struct, field, _, array, element in self.pending:
            row = array.shape[array.ndim - len(element.shape):]
            if array.shape != self.shape + row:
                array = np.broadcast_to(array, self.shape + row)
            rows = array.reshape(self.count, *row)
            if (private or not is_usable(rows, element)
                    or any(np.may_share_memory(rows, output) for output in outputs)):
                rows = rows.copy()
            struct[field] = rows
        for struct in self.counted:
            struct["count"] = self.count

    def broadcast(self) -> "Batch":
        shapes = {name: array.shape[:array.ndim - len(element.shape)]
                  for _, _, name, array, element in self.pending}
        if self.worlds is not None:
            shapes["world"] = (len(self.worlds),) + (1,) * (max(map(len, shapes.values())) - 1)
        if self.fixed_shape is not None:
            shapes["the entities"] = self.fixed_shape
        distinct = set(shapes.values())
        try:
            self.shape = distinct.pop() if len(distinct) == 1 else np.broadcast_shapes(*distinct)
            if self.fixed_shape not in (None, self.shape):
                raise ValueError
        except ValueError:
            told = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
            raise ArgumentError(f"the rows do not broadcast together: {told}") from None
        self.count = math.prod(self.shape)
        if self.count > MAX_ROWS:
            raise LimitError(f"a batch may have {MAX_ROWS} rows, not {self.count}")
        return self

    def runs_of_worlds(self) -> Struct:
        if not self.worlds:
            return {}
        return {"worlds": self.worlds, "rows_per_world": max(self.count // len(self.worlds), 1)}

    def world_for_each_row(self) -> Struct:
        if self.worlds is None:
            return {}
        run = self.count // max(len(self.worlds), 1)
        return {"worlds": self.worlds if run == 1 else [w for w in self.worlds for _ in range(run)]}

    def fill(self, kind: type[R], out: Out, call: Callable[[Struct], object],
             items: tuple[int, ...] = (), private: bool = False) -> R:
        """Runs `call` on arrays with an element, or `items` of them, for each row."""
        self.broadcast()
        if isinstance(out, np.ndarray):
            raise TypeError("out must name its arrays, in a dict such as {'flags': array}")
        names = vars(out) if isinstance(out, Result) else out
        buffers = dict(names) if isinstance(names, Mapping) else {}
        given: dict[str, Array] = {}
        struct: Struct = {}
        for name, column in chosen_columns(kind, names).items():
            element = column.element
            lead = {"call": (), "row": self.shape, "item": self.shape + items}[column.per]
            if name in buffers:
                array = check_buffer(name, buffers[name], element, lead + element.shape)
                for other in given:
                    if np.shares_memory(array, given[other]):
                        raise ArgumentError(f"out[{name!r}] overlaps out[{other!r}]")
                given[name] = array
            else:
                array = buffers[name] = np.zeros(lead + element.shape, element.dtype)
            rows = array.reshape(math.prod(lead), *array.shape[len(lead):])
            struct[name] = rows if is_usable(rows, element) else rows.copy()
        self.settle(given.values(), private=private)
        call(dict(struct))
        for name, array in given.items():
            if not np.may_share_memory(array, struct[name]):
                array[...] = struct[name].reshape(array.shape)
        return kind(buffers)

    def collect(self, kind: type[R], fields: Collection[str] | None,
                call: Callable[[Struct], object], corners: int = 0) -> R:
        """Runs `call` on a list, and again on a longer one until all that it finds has fitted."""
        self.broadcast().settle()
        columns = chosen_columns(kind, fields)
        capacity = 2 * self.count + 64
        while True:
            leads = {"call": (), "row": self.shape, "item": (capacity,),
                     "corner": (capacity, corners)}
            found = {name: np.zeros(leads[column.per] + column.element.shape, column.element.dtype)
                     for name, column in columns.items()}
            struct: Struct = {"capacity": capacity, **found}
            call(struct)
            count = struct["count"]
            if count <= capacity:
                return kind({name: array if columns[name].per in ("call", "row") else array[:count]
                             for name, array in found.items()})
            capacity = count
