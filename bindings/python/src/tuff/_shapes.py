"""Shapes, the meshes that they are made from, and props."""
import os
import warnings
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import BOUNDS, DOUBLE3, EXTENT, FLOAT3, FLOAT4, Element, choose, listed, one
from ._batch import Batch, Out
from ._constants import MAX_LENGTH
from ._errors import DataWarning
from ._object import Bytes, Object, Path, frozen, record
from ._results import Hits, Tested

Axis = Literal["x", "y", "z"]
AXES = ("x", "y", "z")
TRIANGLE = Element(np.uint32, (3,))


class ShapeInfo(NamedTuple):
    nodes: int
    depth: int
    unknown_types: int
    memory_bytes: int


class MeshReport(NamedTuple):
    welded_vertices: int
    t_junctions: int
    open_edges: int
    duplicate_triangles: int
    flipped_triangles: int
    closed_holes: int
    sheet_triangles: int
    thickness: float
    voxel_size: float


class Mesh(NamedTuple):
    vertices: NDArray[np.float64]
    triangles: NDArray[np.uint32]


def load_mesh(source: Path | Bytes) -> Mesh:
    """Reads an OBJ or STL file, from its path or its contents."""
    mesh: dict[str, Any] = {}
    if isinstance(source, Bytes):
        native.tuff_mesh_read(*frozen(source), mesh)
    else:
        native.tuff_mesh_load(os.fsencode(source), mesh)
    try:
        return Mesh(mesh["vertices"].view(3 * mesh["vertex_count"]).reshape(-1, 3).copy(),
                    mesh["indices"].view(3 * mesh["triangle_count"]).reshape(-1, 3).copy())
    finally:
        native.tuff_mesh_release(mesh)


def assemble(text: str | Bytes) -> bytes:
    """The bytecode for a shape's text form."""
    source = text.encode() if isinstance(text, str) else text
    return bytes(native.tuff_shape_assemble(*frozen(source)))


def disassemble(bytecode: Bytes) -> str:
    """Text that assembles to the very same bytes."""
    return str(native.tuff_shape_disassemble(*frozen(bytecode)), "utf-8")


class Shape(Object):
    """A solid made of plane tests. It never changes, and `bytes(shape)` is its bytecode."""

    report: MeshReport | None = None
    """What `from_mesh` did."""

    def __init__(self, bytecode: Bytes, *, strict: bool = False) -> None:
        """`strict` refuses a reachable instruction of unknown type, which is otherwise a miss."""
        self._handle = native.tuff_shape_load(*frozen(bytecode), int(bool(strict)))

    @staticmethod
    def load(path: Path, *, strict: bool = False) -> "Shape":
        """Reads a file of bytecode."""
        return Shape._wrap(native.tuff_shape_load_file(os.fsencode(path), int(bool(strict))))

    @staticmethod
    def from_boxes(boxes: ArrayLike) -> "Shape":
        """The union of boxes, each given as its lowest and highest corners."""
        rows = listed("boxes", boxes, BOUNDS)
        return Shape._wrap(native.tuff_shape_from_boxes(rows, len(rows)))

    @staticmethod
    def from_planes(planes: ArrayLike) -> "Shape":
        """The convex solid below all the planes, each an outward normal and then a distance."""
        rows = listed("planes", planes, FLOAT4)
        return Shape._wrap(native.tuff_shape_from_planes(rows, len(rows)))

    @staticmethod
    def from_mesh(vertices: ArrayLike, triangles: ArrayLike, *,
                  mode: Literal["closed", "repair", "hull"] = "closed", fit_cell: bool = False,
                  thickness: float = 0) -> "Shape":
        """The solid of a mesh. `fit_cell` scales it into the unit cell."""
        points = listed("vertices", vertices, DOUBLE3)
        indices = listed("triangles", triangles, TRIANGLE)
        mesh = dict(vertices=points, vertex_count=len(points), indices=indices,
                    triangle_count=len(indices), fit_cell=fit_cell)
        options = dict(mode=choose("mode", mode, ("closed", "repair", "hull")), thickness=thickness)
        report: dict[str, Any] = {}
        shape = Shape._wrap(native.tuff_shape_convert_mesh(mesh, options, report))
        shape.report = record(MeshReport, report)
        if warning := native.tuff_context_error():
            warnings.warn(warning, DataWarning, stacklevel=2)
        return shape

    @staticmethod
    def union(shapes: Iterable["Shape"]) -> "Shape":
        """Everything that is inside any of the shapes."""
        each = list(shapes)
        return Shape._wrap(native.tuff_shape_union(each, len(each)))

    def __bytes__(self) -> bytes:
        size = np.zeros((), np.uintp)
        native.tuff_shape_write(self, None, 0, size)
        bytecode = np.zeros(int(size), np.uint8)
        native.tuff_shape_write(self, bytecode, len(bytecode), size)
        return bytecode.tobytes()

    def __reduce__(self) -> tuple[type["Shape"], tuple[bytes]]:
        return Shape, (bytes(self),)

    def save(self, path: Path) -> None:
        """Writes the bytecode, whole or not at all."""
        native.tuff_shape_save_file(self, os.fsencode(path))

    def info(self) -> ShapeInfo:
        return record(ShapeInfo, native.tuff_shape_get_info(self))

    def bounds(self) -> NDArray[np.float32]:
        """The lowest and highest corners: infinite where it has no end, and crossed if empty."""
        corners = np.zeros((2, 3), np.float32)
        native.tuff_shape_bounds(self, corners)
        return corners

    def turned(self, axis: Axis, quarter_turns: int = 1) -> "Shape":
        """Turned about the unit cell's centre. One turn about Y takes +Z to +X."""
        return Shape._wrap(native.tuff_shape_turn(self, choose("axis", axis, AXES), quarter_turns))

    def mirrored(self, axis: Axis) -> "Shape":
        """Mirrored across the middle of the unit cell."""
        return Shape._wrap(native.tuff_shape_mirror(self, choose("axis", axis, AXES)))

    def transformed(self, *, scale: ArrayLike = 1, rotation: ArrayLike = (0, 0, 0, 1),
                    translation: ArrayLike = (0, 0, 0)) -> "Shape":
        """Scaled, then turned about its origin, then moved."""
        return Shape._wrap(native.tuff_shape_transform(self, dict(
            scale=one("scale", scale, EXTENT), rotation=one("rotation", rotation, FLOAT4),
            translation=one("translation", translation, FLOAT3))))

    def test_points(self, points: ArrayLike, *, out: Out = None) -> Tested:
        """Whether each point, in the shape's own coordinates, is inside."""
        batch = Batch()
        rows = batch.take(points=points)
        return batch.fill(Tested, out, lambda found: native.tuff_shape_test_points(
            self, rows.get("points"), batch.count, found.get("flags")))

    def cast_rays(self, origin: ArrayLike, direction: ArrayLike, length: ArrayLike = MAX_LENGTH,
                  *, out: Out = None) -> Hits:
        """The nearest hit of each ray on the shape alone."""
        batch = Batch()
        rays = batch.take_rows(origin=origin, direction=direction, length=length)
        return batch.fill(Hits, out, lambda hits: native.tuff_shape_cast_rays(self, rays, hits))


class Prop(Object):
    """A shape, clipped to bounds and made ready for entities to take as their form."""

    def __init__(self, shape: Shape, bounds: ArrayLike | None = None) -> None:
        """The bounds are the shape's own unless they are given."""
        corners = shape.bounds() if bounds is None else one("bounds", bounds, BOUNDS)
        self._handle = native.tuff_prop_create(shape, corners)

    @property
    def shape(self) -> Shape:
        return Shape._wrap(native.tuff_prop_get_shape(self, np.zeros(6, np.float32)), owner=self)

    @property
    def bounds(self) -> NDArray[np.float32]:
        corners = np.zeros((2, 3), np.float32)
        native.tuff_prop_get_shape(self, corners)
        return corners
