"""What calls return. The annotations are also the table from which the arrays are made."""
from collections.abc import Mapping
from typing import Annotated, ClassVar, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from . import _arrays as arrays
from ._arrays import Array, Element
from ._constants import HIT, MOVE_GROUNDED


class Column(NamedTuple):
    element: Element
    per: str = "item"  # One for each "call", "row", "item" (a pixel, a list's entry) or "corner".
    on_request: bool = False


Flags = Annotated[NDArray[np.uint8], Column(arrays.UINT8, "row")]
Bytes = Annotated[NDArray[np.uint8], Column(arrays.UINT8)]
BlockIds = Annotated[NDArray[np.uint16], Column(arrays.UINT16)]
Words = Annotated[NDArray[np.uint32], Column(arrays.UINT32)]
EntityIds = Annotated[NDArray[np.uint64], Column(arrays.UINT64)]
Floats = Annotated[NDArray[np.float32], Column(arrays.FLOAT)]
RowFloats = Annotated[NDArray[np.float32], Column(arrays.FLOAT, "row")]
RowCounts = Annotated[NDArray[np.uint32], Column(arrays.UINT32, "row")]
Cells = Annotated[NDArray[np.int64], Column(arrays.CELL)]
Positions = Annotated[NDArray[np.float64], Column(arrays.POSITION)]
Vectors = Annotated[NDArray[np.float32], Column(arrays.VECTOR)]


class Result:
    """Arrays by name. It has only those that were asked for."""

    _columns: ClassVar[dict[str, Column]]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        cls._columns = {name: hint.__metadata__[0] for name, hint in hints.items()
                        if name != "_columns"}

    def __init__(self, fields: Mapping[str, Array]) -> None:
        vars(self).update(fields)

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={array!r}" for name, array in vars(self).items())
        return f"{type(self).__name__}({fields})"


class Tested(Result):
    flags: Bytes

    @property
    def hit(self) -> NDArray[np.bool_]:
        return (self.flags & HIT).astype(np.bool_)


class Hits(Tested):
    """A hit names a cell, block and part, or an entity. A miss has the full length as distance."""

    distance: Floats
    point: Positions
    normal: Vectors
    cell: Cells
    block: BlockIds
    part: Bytes
    entity: EntityIds


class Sensed(Tested):
    layers: Words


class Fluids(Tested):
    depth: Floats


class Views(Result):
    block: BlockIds
    flags: Flags


class Nearest(Result):
    """`entity` and `distance` have a last axis of `count`, of which `found` places are used."""

    entity: EntityIds
    distance: Floats
    found: RowCounts
    flags: Flags


class Unstuck(Result):
    center: Positions
    flags: Annotated[NDArray[np.uint16], Column(arrays.UINT16)]


class Stepped(Result):
    ground_normal: Vectors
    support_cell: Cells
    support_block: BlockIds
    support_entity: EntityIds
    stepped: Floats
    sensed: Words


class Carried(Stepped):
    wall_normal: Vectors
    support_velocity: Vectors
    crushed_by: EntityIds


class Moved(Unstuck, Carried):
    velocity: Vectors

    @property
    def grounded(self) -> NDArray[np.bool_]:
        return (self.flags & MOVE_GROUNDED).astype(np.bool_)


class Ticked(Carried):
    fluid_depth: Floats
    sleeping_rows: Annotated[NDArray[np.uintp], Column(Element(np.uintp), "call")]


class Listed(Result):
    """A list. `row` counts the inputs as if they were flat, and `flags` has one for each input."""

    row: Words
    cell: Cells
    block: BlockIds
    part: Bytes
    entity: EntityIds
    flags: Flags


class Contacts(Listed):
    """`depth`, `normal` and `stages` are slow, and come only when `fields` names them."""

    depth: Annotated[NDArray[np.float32], Column(arrays.FLOAT, on_request=True)]
    normal: Annotated[NDArray[np.float32], Column(arrays.FLOAT3, on_request=True)]
    stages: Annotated[NDArray[np.uint64], Column(Element(np.uint64, (3,)), "call", True)]


class Pierced(Listed):
    """`distance` and `spent` have an element for each ray."""

    entry: Floats
    exit: Floats
    distance: RowFloats
    spent: RowFloats


class Drawing(Listed):
    corners: Annotated[NDArray[np.float64], Column(arrays.DOUBLE3, "corner")]


class ShipContacts(Result):
    """Moving the ship by `depth` along `normal` parts its `own_cell` from what it meets."""

    own_cell: Cells
    cell: Cells
    block: BlockIds
    entity: EntityIds
    point: Annotated[NDArray[np.float64], Column(arrays.DOUBLE3)]
    normal: Annotated[NDArray[np.float32], Column(arrays.FLOAT3)]
    depth: Floats


class Pairs(Result):
    first: EntityIds
    second: EntityIds
    first_row: Words
    second_row: Words


class Depths(Result):
    depth: Floats
    normal: Vectors


class Neighbors(Pairs):
    counts: RowCounts


class AreaEvents(Result):
    area: EntityIds
    entity: EntityIds
    entered: Bytes


class Visible(Result):
    row: Words
    entity: EntityIds
