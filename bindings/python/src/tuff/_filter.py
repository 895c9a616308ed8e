"""The keywords that every query takes."""
from typing import TYPE_CHECKING, Any, TypedDict

from numpy.typing import ArrayLike

from ._batch import Batch, Struct
from ._object import keywords

if TYPE_CHECKING:
    from ._entities import Entities


class Filter(TypedDict, total=False):
    """`layers` and `mask` are one set, or an array with one for each row."""

    layers: ArrayLike
    """Hit only what is on one of these. Default: all."""
    mask: ArrayLike
    """Ignore what is on any of these. Default: none."""
    sensors: bool
    """See sensor parts and areas too."""
    stop_at_unloaded: bool
    """End at a missing chunk, flagged HIT_UNLOADED."""


class RowFilter(Filter, total=False):
    ignore: ArrayLike | None
    """An entity for each row to leave out."""


class Query(RowFilter, total=False):
    entities: "Entities | None"
    """A store whose entities are met as well as the blocks."""


def take_filter(batch: Batch, options: Struct) -> Struct:
    chosen = batch.take(layers=options.get("layers"), mask=options.get("mask"))
    chosen.update(sensors=options.get("sensors", False),
                  unloaded=int(bool(options.get("stop_at_unloaded"))))
    return chosen


def take_query(batch: Batch, query: Any, **rows: object) -> tuple[Any, Struct, Struct]:
    """The entities, the rows and the filter, which is the order in which C takes them."""
    options = keywords(query, Query)
    inputs = batch.take_rows(**rows, ignore=options.get("ignore"))
    return options.get("entities"), inputs, take_filter(batch, options)
