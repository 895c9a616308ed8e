"""Sets of layers, which are 32-bit integers, and the five rules. A mask lists what to ignore."""
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import INT32, LAYERS, listed, one
from ._batch import Batch

Layers = int | str
TEXT_SIZE = 96


def layers(*numbers: int) -> int:
    """The set of these layers, which are numbered 1 to 32. Combine sets with |, & and ~."""
    given, bits = listed("layers", numbers, INT32), np.zeros((), np.uint32)
    native.tuff_layers_with(given, len(given), bits)
    return int(bits)


def format_layers(layers: int) -> str:
    """Text that parses back to the same set."""
    text = np.zeros(TEXT_SIZE, np.uint8)
    length = native.tuff_layers_format(one("layers", layers, LAYERS), text)
    return text[:length].tobytes().decode()


def _apply(rule: Callable[..., Any], sets: list[Layers], **others: Any) -> NDArray[np.bool_]:
    batch = Batch()
    columns = batch.take(plurals=False, **others)
    batch.broadcast().settle()
    accepted = np.zeros(batch.shape, np.uint8)
    rule(*(one("layers", bits, LAYERS) for bits in sets), *map(columns.get, others), batch.count,
         accepted)
    return accepted.view(np.bool_)


def physics_accepts(layers: Layers, mask: Layers, other_layers: ArrayLike,
                    other_mask: ArrayLike) -> NDArray[np.bool_]:
    """Whether a collider interacts with each of the others."""
    return _apply(native.tuff_physics_filter, [layers, mask], layers=other_layers, mask=other_mask)


def query_accepts(layers: Layers, mask: Layers, collider_layers: ArrayLike) -> NDArray[np.bool_]:
    """Whether a query hits each collider."""
    return _apply(native.tuff_query_filter, [layers, mask], layers=collider_layers)


def render_accepts(render_mask: Layers, render_layers: ArrayLike) -> NDArray[np.bool_]:
    """Whether a camera draws each thing."""
    return _apply(native.tuff_render_filter, [render_mask], layers=render_layers)


def audio_accepts(audio_mask: Layers, audio_layers: ArrayLike) -> NDArray[np.bool_]:
    """Whether a wall or listener applies to each sound."""
    return _apply(native.tuff_audio_filter, [audio_mask], layers=audio_layers)


def blend_accepts(enabled: bool, layers: Layers, mask: Layers,
                  target_layers: ArrayLike) -> NDArray[np.bool_]:
    """Whether a mesh blends with each target."""
    return _apply(native.tuff_blend_filter, [bool(enabled), layers, mask], layers=target_layers)
