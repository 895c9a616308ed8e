"""What each of the C API's arrays holds, and how a user's value becomes one."""
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._errors import ArgumentError

Array = NDArray[Any]

EXACT_POSITION = np.dtype([("chunk", np.uint32, 3), ("block", np.uint32, 3),
                           ("offset", np.float32, 3)], align=True)


@dataclass(frozen=True, eq=False)
class Element:
    """The dtype and the shape of one row."""

    dtype: Any
    shape: tuple[int, ...] = ()
    strided: bool = False  # The C API takes it at any positive stride.


POSITION = Element(np.float64, (3,), strided=True)
VECTOR = Element(np.float32, (3,), strided=True)
EXTENT = Element(np.float32, (3,), strided=True)  # One number stands for all three.
FLOAT3 = Element(np.float32, (3,))
DOUBLE3 = Element(np.float64, (3,))
FLOAT4 = Element(np.float32, (4,))
BOUNDS = Element(np.float32, (2, 3))
CELL = Element(np.int64, (3,))
FLOAT = Element(np.float32)
BOOL = Element(np.bool_)
INT32 = Element(np.int32)
UINT8 = Element(np.uint8)
UINT16 = Element(np.uint16)
UINT32 = Element(np.uint32)
UINT64 = Element(np.uint64)
LAYERS = Element(np.uint32)  # Also as text, or as the negative number that ~ makes of a set.


def parse_layers(text: str) -> int:
    """Reads `all`, `none`, `[1, 2]`, `only(1, 2)` or `without(1)`."""
    encoded, bits = text.encode(), np.zeros((), np.uint32)
    native.tuff_layers_parse(encoded, len(encoded), bits)
    return int(bits)


def as_words(positions: Array) -> Array:
    """Exact positions as rows of nine words, which is how the native module takes them."""
    return positions[..., np.newaxis].view(np.uint32)


def convert(name: str, value: object, element: Element) -> Array:
    """Rows of `element`, with no copy if they are that already. Only floats may lose digits."""
    if element is LAYERS and isinstance(value, str):
        value = parse_layers(value)
    elif element is LAYERS and isinstance(value, int) and -2**32 <= value < 0:
        value += 2**32
    if type(value) is not np.ndarray and np.any(getattr(value, "_mask", False)):
        raise TypeError(f"{name} has masked values; fill them first")
    array = np.asarray(value)
    if element is POSITION and array.dtype == EXACT_POSITION:
        return as_words(array)
    if array.dtype != element.dtype and not (element is POSITION and array.dtype == np.float32):
        array = change_dtype(name, array, np.dtype(element.dtype))
    if element is EXTENT and array.ndim == 0:
        return np.full(3, array)
    if element.shape and array.shape == (0,):
        return array.reshape(0, *element.shape)
    if element.shape and array.shape[-len(element.shape):] != element.shape:
        wanted = ", ".join(map(str, element.shape))
        raise ArgumentError(f"{name} must have the shape (..., {wanted}), not {array.shape}")
    return array


def change_dtype(name: str, array: Array, dtype: np.dtype[Any]) -> Array:
    kinds, wanted = ("fiu", "real numbers") if dtype.kind == "f" else ("iub", "whole numbers")
    if array.size > 0 and array.dtype.kind not in kinds:
        raise TypeError(f"{name} must be {wanted}, not {array.dtype}")
    if array.size > 0 and dtype.kind != "f":
        low, high = (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        for extreme in int(array.min()), int(array.max()):
            if not low <= extreme <= high:
                raise ArgumentError(f"{name} must be from {low} to {high}, not {extreme}")
    return array.astype(dtype)


def one(name: str, value: object, element: Element) -> Any:
    """A single element, as the native module takes it."""
    array = convert(name, value, element)
    if array.shape != element.shape:
        raise ArgumentError(f"{name} must have the shape {element.shape}, not {array.shape}")
    return np.array(array, element.dtype, order="C") if element.shape else array.item()


def listed(name: str, value: ArrayLike, element: Element) -> Array:
    """A flat, packed copy, which no other thread can change once Tuff has checked it."""
    return np.array(convert(name, value, element), order="C").reshape(-1, *element.shape)


def choose(name: str, value: str, choices: Sequence[str]) -> int:
    """The value of a C enum, whose names are `choices`."""
    if value not in choices:
        raise ArgumentError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices.index(value)
