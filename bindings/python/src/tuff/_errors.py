"""An exception for each of Tuff's statuses. Each is also the built-in one that is nearest."""


class Error(Exception):
    """A call failed, and changed nothing. The message is Tuff's."""


class ArgumentError(Error, ValueError):
    """A value makes no sense."""


class OutOfMemoryError(Error, MemoryError):
    """The allocator refused."""


class LimitError(Error, ValueError):
    """The input is past one of the documented limits."""


class FormatError(Error, ValueError):
    """Bytecode, text or a file is malformed."""


class StateError(Error, RuntimeError):
    """Not now: a block type is in use, for example."""


class NotFoundError(Error, LookupError):
    """An undefined block id, an unknown name or a stale entity id."""


class UnsupportedError(Error, RuntimeError):
    """This build or CPU cannot do it."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class DataWarning(UserWarning):
    """Part of a file or a mesh was left out."""


BY_STATUS = (Error, ArgumentError, OutOfMemoryError, LimitError, FormatError, StateError,
             NotFoundError, UnsupportedError, FileError)
