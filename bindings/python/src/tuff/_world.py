"""A world of blocks."""
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import CELL, UINT16, Array, Element, choose, convert, listed, one
from ._batch import Batch
from ._blocks import Blocks
from ._errors import ArgumentError
from ._object import Object, record

Order = Literal["yzx", "yxz", "xyz", "xzy", "zxy", "zyx"]
ORDERS = ("yzx", "yxz", "xyz", "xzy", "zxy", "zyx")
CHUNK = Element(np.int32, (3,))
CHUNK_ORIGIN = np.uint32(0x80000000)


class WorldInfo(NamedTuple):
    chunks: int
    mixed_chunks: int
    cells: int
    solid_cells: int
    min: tuple[int, int, int]
    max: tuple[int, int, int]
    memory_bytes: int


def box_shape(first: Array, last: Array, order: Order) -> tuple[int, ...]:
    """The shape of an array of the cells between two corners, with its axes in `order`."""
    choose("order", order, ORDERS)
    return tuple(abs(int(last[axis]) - int(first[axis])) + 1 for axis in map("xyz".index, order))


def _chunk(chunk: ArrayLike) -> Any:
    return one("chunk", chunk, CHUNK).view(np.uint32) ^ CHUNK_ORIGIN


class World(Object):
    """Sparse chunks of block ids. `world[x, y, z]` is one cell. The next query sees an edit."""

    def __init__(self, blocks: Blocks) -> None:
        self._handle = native.tuff_world_create(blocks)

    @property
    def blocks(self) -> Blocks:
        return Blocks._wrap(native.tuff_world_get_blocks(self), owner=self)

    def __getitem__(self, cell: tuple[int, int, int]) -> int:
        return int(self.get(one("cell", cell, CELL)))

    def __setitem__(self, cell: tuple[int, int, int], block: int) -> None:
        self.set(one("cell", cell, CELL), block)

    def get(self, cells: ArrayLike) -> NDArray[np.uint16]:
        """The id in each cell; air where the chunk is missing."""
        rows = np.require(convert("cells", cells, CELL), requirements=["C", "A"])
        ids = np.zeros(rows.shape[:-1], np.uint16)
        native.tuff_world_get_cells(self, rows, ids.size, ids)
        return ids

    def set(self, cells: ArrayLike, block: ArrayLike) -> None:
        """Sets the cells in order: all of them, or on an error none."""
        batch = Batch()
        rows = batch.take(cells=cells, block=block)
        batch.broadcast().settle(private=True)
        native.tuff_world_set_cells(self, rows.get("cells"), batch.count, rows.get("block"))

    def fill(self, first: ArrayLike, last: ArrayLike, block: int) -> None:
        """Sets every cell between two opposite corners, both included."""
        native.tuff_world_fill(self, one("first", first, CELL), one("last", last, CELL),
                               one("block", block, UINT16))

    def get_region(self, first: ArrayLike, last: ArrayLike, *,
                   order: Order = "xyz") -> NDArray[np.uint16]:
        """The cells between two opposite corners, both included, with the axes in `order`."""
        corners = one("first", first, CELL), one("last", last, CELL)
        ids = np.zeros(box_shape(*corners, order), np.uint16)
        native.tuff_world_get_region(self, *corners, ids, ids.size, ORDERS.index(order))
        return ids

    def set_region(self, corner: ArrayLike, ids: ArrayLike, *, order: Order = "xyz") -> None:
        """Writes a three-dimensional array of ids, whose first lies at `corner`."""
        cells = np.array(convert("ids", ids, UINT16), order="C")
        first, layout = one("corner", corner, CELL), choose("order", order, ORDERS)
        if cells.ndim != 3:
            raise ArgumentError(f"ids must have three axes, not the shape {cells.shape}")
        if cells.size > 0:
            last = first + [cells.shape[order.index(axis)] - 1 for axis in "xyz"]
            native.tuff_world_set_region(self, first, last, cells, cells.size, layout)

    def paste(self, source: "World", first: ArrayLike, last: ArrayLike, at: ArrayLike, *,
              turns: int = 0, skip_air: bool = False, translation: ArrayLike | None = None) -> None:
        """Copies a box of `source`, turned about +Y, so that its lowest corner lies `at`."""
        paste = {"from": one("first", first, CELL), "to": one("last", last, CELL),
                 "at": one("at", at, CELL), "turns": turns, "skip_air": skip_air}
        if translation is not None:
            ids = listed("translation", translation, UINT16)
            paste.update(translation=ids, translation_count=len(ids))
        native.tuff_world_paste(self, source, paste)

    def has_chunk(self, chunk: ArrayLike) -> bool:
        """Whether a chunk is loaded. A cell's chunk is `cell // tuff.CHUNK_DIM`."""
        return bool(native.tuff_world_has_chunk(self, _chunk(chunk)))

    def drop_chunk(self, chunk: ArrayLike) -> None:
        native.tuff_world_drop_chunk(self, _chunk(chunk))

    def chunks(self) -> NDArray[np.int32]:
        """The loaded chunks."""
        cursor, chunk, found = np.zeros((), np.uintp), np.zeros(3, np.uint32), []
        with native.Hold([self], []):
            while native.tuff_world_next_chunk(self, cursor, chunk):
                found.append(chunk ^ CHUNK_ORIGIN)
        return np.array(found, np.uint32).reshape(-1, 3).view(np.int32)

    def info(self) -> WorldInfo:
        """Counts what the world holds. This reads every block."""
        return record(WorldInfo, native.tuff_world_get_info(self))

    def hash(self) -> int:
        """A hash of the loaded chunks and their ids, which is the same on every machine."""
        return int(native.tuff_world_hash(self))

    def copy_from(self, source: "World") -> None:
        """Becomes the same as `source`, at a cost that follows what differs."""
        native.tuff_world_copy(self, source)

    def copy(self) -> Self:
        """An independent world with the same block table. They share chunks until one writes."""
        twin = self._wrap(native.tuff_world_create(self.blocks))
        twin.copy_from(self)
        return twin

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()


Worlds = World | Sequence[World] | None
