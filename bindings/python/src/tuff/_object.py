"""What the classes that wrap one of Tuff's objects share."""
import os
from collections.abc import Mapping
from typing import Any, Self, TypeVar

from . import _native as native

Path = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview
T = TypeVar("T", bound=tuple[Any, ...])


class Object:
    """Two are equal when they stand for the same object of Tuff's."""

    _handle: native.Handle

    @classmethod
    def _wrap(cls, handle: native.Handle, owner: "Object | None" = None) -> Self:
        """With `owner`, the handle is borrowed from it, and keeps it alive."""
        wrapper = cls.__new__(cls)
        if owner is not None:
            handle.owner = owner._handle
        wrapper._handle = handle
        return wrapper

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and self._handle.address == other._handle.address

    def __hash__(self) -> int:
        return hash(self._handle.address)


def record(kind: type[T], struct: Mapping[str, Any]) -> T:
    """A named tuple of a struct's fields."""
    return kind(*(struct[name] for name in getattr(kind, "_fields")))


def keywords(given: Mapping[str, object], kind: type) -> dict[str, Any]:
    """A copy of **keywords, which must be among those of a TypedDict."""
    for name in given.keys() - kind.__annotations__.keys():
        raise TypeError(f"unexpected keyword {name}")
    return dict(given)


def frozen(data: Bytes) -> tuple[bytes, int]:
    """Bytes that no other thread can change, and their number."""
    copy = data if isinstance(data, bytes) else memoryview(data).tobytes()
    return copy, bytes.__len__(copy)
