from collections.abc import Callable
from typing import Any

from numpy.typing import NDArray

VERSION: str
CHUNK_DIM: int


class Handle:
    owner: object
    @property
    def address(self) -> int: ...


class Memory:
    def view(self, count: int) -> NDArray[Any]: ...


class Hold:
    def __init__(self, reads: list[object], writes: list[object]) -> None: ...
    def __enter__(self) -> None: ...
    def __exit__(self, *details: object) -> None: ...


def set_backend(name: str | None) -> None: ...
def set_threads(count: int) -> None: ...


# The C functions, whose arguments are checked against their C types when they are called.
def __getattr__(name: str) -> Callable[..., Any]: ...
