"""Exact positions: a chunk, a block in it and an offset, as precise anywhere as at the origin.

Every call takes arrays of `dtype` in place of coordinates, and writes to them through `out`.
The functions here go through their rows one by one.
"""
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import DOUBLE3, EXACT_POSITION, Array, as_words, convert

__all__ = ["add", "cell", "dtype", "from_coordinates", "subtract", "to_coordinates"]

dtype = EXACT_POSITION


def _words(positions: ArrayLike) -> Array:
    array = np.asarray(positions)
    if array.dtype != dtype:
        raise TypeError(f"positions must be of tuff.exact.dtype, not {array.dtype}")
    return as_words(array)


def _each(function: Callable[..., Any], result: Any, *inputs: Array) -> Array:
    shape = np.broadcast_shapes(*(array.shape[:-1] for array in inputs))
    rows = [np.broadcast_to(array, shape + array.shape[-1:]).copy() for array in inputs]
    out = np.zeros(shape if result is dtype else (*shape, 3), result)
    for index in np.ndindex(shape):
        values = [array[index] for array in rows]
        if result is dtype:
            function(*values, as_words(out)[index])
        else:
            out[index] = function(*values)
    return out


def from_coordinates(coordinates: ArrayLike) -> NDArray[np.void]:
    """Fails for NaN and for a place outside the world."""
    return _each(native.tuff_position_from_f64, dtype, convert("coordinates", coordinates, DOUBLE3))


def to_coordinates(positions: ArrayLike) -> NDArray[np.float64]:
    """The nearest doubles."""
    return _each(native.tuff_position_to_f64, np.float64, _words(positions))


def cell(positions: ArrayLike) -> NDArray[np.int64]:
    """The cells that hold the positions."""
    return _each(native.tuff_position_cell, np.int64, _words(positions))


def add(positions: ArrayLike, by: ArrayLike) -> NDArray[np.void]:
    """Moves positions by some blocks. Fails if one would leave the world."""
    return _each(native.tuff_position_add, dtype, _words(positions), convert("by", by, DOUBLE3))


def subtract(a: ArrayLike, b: ArrayLike) -> NDArray[np.float64]:
    """`a - b` in blocks, rounded once."""
    return _each(native.tuff_position_subtract, np.float64, _words(a), _words(b))
