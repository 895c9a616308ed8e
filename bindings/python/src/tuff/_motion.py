"""Moving boxes that are in no store."""
from numpy.typing import ArrayLike

from . import _native as native
from ._batch import Batch, Out, Struct
from ._entities import Entities
from ._mover import Mover, nest_move_results, take_mover
from ._results import Moved, Unstuck
from ._world import World, Worlds


def _pop_sets(rows: Struct) -> Struct:
    """Layers and masks that are given once belong to the mover."""
    return {name: rows.pop(name) for name in ("layers", "mask") if name in rows}


def move(world: Worlds, center: ArrayLike, half: ArrayLike, motion: ArrayLike, *,
         velocity: ArrayLike | None = None, mover: Mover = Mover(),
         entities: Entities | None = None, ignore: ArrayLike | None = None,
         layers: ArrayLike | None = None, mask: ArrayLike | None = None, at_feet: bool = False,
         previous_flags: ArrayLike | None = None, carry_seconds: float = 0,
         out: Out = None) -> Moved:
    """Slides each box through blocks and solid entities, as far along its motion as it can go.

    `velocity` is only clipped. With `at_feet`, positions are at the middle of a box's bottom. With
    `carry_seconds`, the solids have just moved for that long, and first carry and push the boxes.
    """
    batch = Batch(world)
    once, each = take_mover(batch, mover)
    moves = batch.take_rows(plurals=bool(once), center=center, layers=layers, mask=mask)
    sets = _pop_sets(moves)
    more = batch.take(half=half, motion=motion, velocity=velocity, ignore=ignore)
    characters = batch.take(previous_flags=previous_flags)

    def call(results: Struct) -> None:
        if not once:
            moves["movers"] = batch.count, each | _pop_sets(moves)
        characters.update(batch.runs_of_worlds(), moves=moves | more, at_feet=at_feet,
                          carry_seconds=carry_seconds)
        native.tuff_move_characters(batch.world, entities, characters, once | sets,
                                    nest_move_results(results))

    return batch.fill(Moved, out, call)


def unstick(world: World | None, center: ArrayLike, half: ArrayLike, limit: ArrayLike = 1, *,
            any_direction: bool = True, entities: Entities | None = None,
            ignore: ArrayLike | None = None, layers: ArrayLike | None = None,
            mask: ArrayLike | None = None, stop_at_unloaded: bool = False,
            out: Out = None) -> Unstuck:
    """Gives each box the shortest push that clears every solid, or flags it MOVE_STUCK.

    Without `any_direction` the push is along one axis.
    """
    batch = Batch()
    boxes = batch.take_rows(center=center, half=half, limit=limit, ignore=ignore, layers=layers,
                            mask=mask)
    mover = _pop_sets(boxes) | {"unloaded": int(bool(stop_at_unloaded))}
    call = native.tuff_unstick_boxes_any_direction if any_direction else native.tuff_unstick_boxes
    return batch.fill(Unstuck, out, lambda results: call(world, entities, boxes, mover, results))
