"""Measures a world's heights with one batch of rays, passing whole arrays through ctypes.

Usage: python3 height_map.py [PATH/TO/libtuff.so]

The arrays go to Tuff by address, with no copy. NumPy's work the same way, by `a.ctypes.data`.
"""
import ctypes
import ctypes.util
import sys
from array import array
from ctypes import POINTER, Structure, byref, c_bool, c_char_p, c_double, c_float, c_int
from ctypes import c_int64, c_size_t, c_uint16, c_uint32, c_void_p
from typing import Any

STONE = 1
SIDE = 256
SKY = 32.0


# Each class mirrors the C struct of the same name, field for field.
class Cell(Structure):
    _fields_ = [("x", c_int64), ("y", c_int64), ("z", c_int64)]


class Positions(Structure):
    """Also tuff_positions_out. Form 0 is three arrays of doubles."""
    _fields_ = [("x", c_void_p), ("y", c_void_p), ("z", c_void_p), ("stride", c_size_t),
                ("form", c_int), ("origin", c_double * 3)]


class Vectors(Structure):
    """Also tuff_vectors_out."""
    _fields_ = [("x", c_void_p), ("y", c_void_p), ("z", c_void_p), ("stride", c_size_t)]


class Part(Structure):
    _fields_ = [("form", c_int), ("boxes", c_void_p), ("box_count", c_size_t),
                ("shape", c_void_p), ("bounds", c_float * 6), ("collision_layers", c_uint32),
                ("collision_mask", c_uint32), ("audio_mask", c_uint32), ("sensor", c_bool)]


class Rays(Structure):
    _fields_ = [("count", c_size_t), ("origin", Positions), ("direction", Vectors),
                ("length", c_float), ("lengths", c_void_p), ("ignore", c_void_p)]


class Hits(Structure):
    _fields_ = [("flags", c_void_p), ("distance", c_void_p), ("point", Positions),
                ("normal", Vectors), ("cell", c_void_p), ("block", c_void_p), ("part", c_void_p),
                ("entity", c_void_p)]


def load(path: str) -> ctypes.CDLL:
    tuff = ctypes.CDLL(path)
    tuff.tuff_default_part.restype = Part
    tuff.tuff_context_error.restype = c_char_p
    tuff.tuff_blocks_define.argtypes = [c_void_p, c_void_p, c_uint16, POINTER(Part), c_size_t]
    tuff.tuff_world_fill.argtypes = [c_void_p, c_void_p, Cell, Cell, c_uint16]
    return tuff


def address(values: "array[Any]") -> int:
    return values.buffer_info()[0]


def main() -> int:
    tuff = load(sys.argv[1] if len(sys.argv) > 1 else ctypes.util.find_library("tuff") or "tuff")
    context, blocks, world = c_void_p(), c_void_p(), c_void_p()

    def check(status: int) -> None:
        if status != 0:
            raise RuntimeError(tuff.tuff_context_error(context).decode())

    check(tuff.tuff_context_create(None, byref(context)))
    check(tuff.tuff_blocks_create(context, byref(blocks)))
    check(tuff.tuff_blocks_define(context, blocks, STONE, byref(tuff.tuff_default_part()), 1))
    check(tuff.tuff_world_create(context, blocks, byref(world)))
    # Terraces that rise by one block every 16 along X.
    for level in range(SIDE // 16):
        check(tuff.tuff_world_fill(context, world, Cell(16 * level, level, 0),
                                   Cell(SIDE - 1, level, SIDE - 1), STONE))

    # One ray straight down on each column.
    count = SIDE * SIDE
    x = array("d", (i % SIDE + 0.5 for i in range(count)))
    y = array("d", [SKY]) * count
    z = array("d", (i // SIDE + 0.5 for i in range(count)))
    zero, down = array("f", [0]) * count, array("f", [-1]) * count
    distance = array("f", [0]) * count
    rays = Rays(count=count, origin=Positions(address(x), address(y), address(z)),
                direction=Vectors(address(zero), address(down), address(zero)), length=SKY)
    hits = Hits(distance=address(distance))
    check(tuff.tuff_cast_rays(context, world, None, byref(rays), None, byref(hits)))

    tuff.tuff_world_destroy(world)
    tuff.tuff_blocks_destroy(blocks)
    tuff.tuff_context_destroy(context)

    heights = [SKY - d for d in distance]
    print(f"{count} columns, from {min(heights):g} to {max(heights):g} blocks high")
    return 0 if heights == [i % SIDE // 16 + 1 for i in range(count)] else 1


if __name__ == "__main__":
    sys.exit(main())
