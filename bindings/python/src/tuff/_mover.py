"""How boxes move."""
from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from ._arrays import convert
from ._batch import ELEMENTS, Batch, Struct
from ._constants import MODE_SLIDE
from ._results import Stepped

MOVE_RESULTS = {"center", "flags", "velocity", *Stepped._columns}


@dataclass(frozen=True, eq=False)
class Mover:
    """How a box moves. Each setting is one value, or an array with one for each row."""

    _: KW_ONLY
    mode: ArrayLike = MODE_SLIDE
    """Along the true path, or with MODE_AXES one axis after another, as in Minecraft."""
    step: ArrayLike = 0
    """The highest ledge that it walks up, in blocks."""
    snap: ArrayLike = 0
    """The deepest drop that it follows without leaving the ground."""
    max_slope: ArrayLike = 46
    """The steepest ground, in degrees."""
    edge_guard: ArrayLike = False
    """Stop short of any drop deeper than `step`, as when sneaking."""
    stop_at_unloaded: ArrayLike = False


def take_mover(batch: Batch, mover: Mover) -> tuple[Struct, Struct]:
    """The settings once for the batch; or an empty struct, and columns that `settle` fills."""
    settings = dict(vars(mover), unloaded=mover.stop_at_unloaded)
    del settings["stop_at_unloaded"]
    values = {name: convert(name, value, ELEMENTS[name]) for name, value in settings.items()}
    if any(value.ndim > 0 for value in values.values()):
        return {}, batch.take(plurals=False, **values)
    return {name: value.item() for name, value in values.items()}, {}


def nest_move_results(results: Struct) -> Struct:
    """Puts the fields of tuff_move_results where the larger structs have them."""
    moved = {name: results.pop(name) for name in MOVE_RESULTS & results.keys()}
    return {"moved": moved, **results}
