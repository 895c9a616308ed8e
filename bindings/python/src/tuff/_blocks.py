"""The table of block types."""
import itertools
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import BOUNDS, LAYERS, UINT16, listed, one
from ._constants import LAYERS_WORLD
from ._errors import ArgumentError
from ._layers import Layers
from ._object import Object, record
from ._shapes import Shape

BLOCK_IDS = 65536
CUBE, BOXES, SHAPE = range(3)


@dataclass(frozen=True, eq=False)
class Part:
    """One part of a block type: the whole cell, unless it has `boxes` or a `shape`."""

    _: KW_ONLY
    boxes: ArrayLike | None = None
    """The lowest and highest corners of each. The cell runs from 0 to 1."""
    shape: Shape | None = None
    bounds: ArrayLike = ((0, 0, 0), (1, 1, 1))
    """What the shape is clipped to."""
    collision_layers: Layers = LAYERS_WORLD
    collision_mask: Layers = 0
    audio_mask: Layers = 0
    sensor: bool = False

    def _struct(self) -> dict[str, Any]:
        struct = {name: one(name, getattr(self, name), LAYERS)
                  for name in ("collision_layers", "collision_mask", "audio_mask")}
        struct.update(sensor=self.sensor, bounds=one("bounds", self.bounds, BOUNDS))
        if self.boxes is not None and self.shape is not None:
            raise ArgumentError("a part has boxes or a shape, not both")
        if self.boxes is not None:
            boxes = listed("boxes", self.boxes, BOUNDS)
            struct.update(form=BOXES, boxes=boxes, box_count=len(boxes))
        elif self.shape is not None:
            struct.update(form=SHAPE, shape=self.shape)
        return struct


class BlockInfo(NamedTuple):
    defined: bool
    solid: bool
    sensor: bool
    cube: bool
    overhang: bool
    parts: int
    pieces: int


class Piece(NamedTuple):
    bounds: NDArray[np.float32]
    part: int
    sensor: bool
    box: bool


def _id(block: int) -> Any:
    return one("block", block, UINT16)


class Blocks(Object):
    """Block types by id, for any number of worlds. A type that a world has used cannot change."""

    def __init__(self) -> None:
        self._handle = native.tuff_blocks_create()

    def define(self, block: int, *parts: Part) -> None:
        """Defines a type as up to four parts, or with none as a solid cube."""
        structs = [Part._struct(part) for part in parts or [Part()]]
        native.tuff_blocks_define(self, _id(block), structs, len(structs))

    def define_like(self, block: int, source: int) -> None:
        """Defines a type as what `source` is now."""
        native.tuff_blocks_define_like(self, _id(block), _id(source))

    def add_part(self, block: int, part: Part, *, one_way: bool = False) -> None:
        """Adds a part, and defines the type if it is new. A one-way part blocks only from above."""
        add = native.tuff_blocks_add_one_way_part if one_way else native.tuff_blocks_add_part
        add(self, _id(block), Part._struct(part))

    def is_one_way(self, block: int, part: int = 0) -> bool:
        return bool(native.tuff_blocks_is_one_way(self, _id(block), part))

    def info(self, block: int) -> BlockInfo:
        return record(BlockInfo, native.tuff_blocks_get_info(self, _id(block)))

    def parts(self, block: int) -> list[Part]:
        """Copies of a type's parts, from which `define` makes it again."""
        parts, number = [], _id(block)
        with native.Hold([], []):  # Any claim keeps types from being defined.
            for index in itertools.count():
                found: dict[str, Any] = {}
                if not native.tuff_blocks_get_part(self, number, index, found):
                    break
                form, boxes, shape = found.pop("form"), found.pop("boxes"), found.pop("shape")
                boxes = boxes.view(6 * found.pop("box_count")).reshape(-1, 2, 3).copy()
                found["bounds"] = np.array(found["bounds"], np.float32).reshape(2, 3)
                shape = Shape(bytes(Shape._wrap(shape))) if form == SHAPE else None
                parts.append(Part(boxes=boxes if form == BOXES else None, shape=shape, **found))
        return parts

    def pieces(self, block: int) -> list[Piece]:
        """A type's boxes and convex pieces, as the queries see them."""
        number = _id(block)
        with native.Hold([], []):
            found: list[dict[str, Any]] = [{} for _ in range(self.info(number).pieces)]
            native.tuff_blocks_list_pieces(self, number, found, len(found))
        return [record(Piece, piece | {"bounds": np.array(piece["bounds"], "f").reshape(2, 3)})
                for piece in found]

    def translate(self, source: "Blocks") -> NDArray[np.uint16]:
        """This table's id for each of `source`'s, for `World.paste`. Defines those it lacks."""
        translation = np.zeros(BLOCK_IDS, np.uint16)
        native.tuff_blocks_translate(self, source, translation, BLOCK_IDS)
        return translation

    @property
    def memory_bytes(self) -> int:
        return int(native.tuff_blocks_memory(self))
