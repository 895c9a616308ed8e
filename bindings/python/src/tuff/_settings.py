"""The back end and the threads, for all calls in the process. Results depend on neither."""
import os

from . import _native as native
from ._errors import ArgumentError


def backends() -> list[str]:
    """Those that this CPU can run, from narrowest to widest."""
    return [native.tuff_backend_name(index) for index in range(native.tuff_backend_count())]


def backend() -> str:
    """The one in use."""
    return str(native.tuff_context_backend())


def set_backend(name: str | None) -> None:
    """Switches to the named back end, or with None to the best."""
    native.set_backend(name)


def set_threads(count: int | None) -> None:
    """Splits each large batch among this many threads, or with None one for each CPU."""
    if count is not None and count < 1:
        raise ArgumentError(f"there must be at least one thread, not {count}")
    native.set_threads(count or os.cpu_count() or 1)
