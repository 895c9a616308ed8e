"""World files, Tuff's own saves, and Minecraft's block tables."""
import itertools
import os
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import CELL, UINT16, UINT64, Element, one
from ._blocks import BLOCK_IDS, Blocks
from ._entities import Entities
from ._errors import DataWarning, NotFoundError
from ._object import Bytes, Object, Path, frozen, record
from ._world import World

FORMATS = ("unknown", "vox", "schem", "scn", "obj", "stl", "anvil", "litematic", "structure",
           "save")
STATE_TEXT_SIZE = 256
AREA = Element(CELL.dtype, (2, 3))


class BlockTableInfo(NamedTuple):
    blocks: int
    states: int
    shapes: int


class BlockTable(Object):
    """One Minecraft version's block states, from minecraft-data. It never changes."""

    def __init__(self, source: Path | tuple[Bytes, Bytes], *, data_version: int = 0,
                 details: int = 0) -> None:
        """Reads a folder, or the contents of blocks.json and blockCollisionShapes.json.

        `details` has TABLE_ flags. `data_version` chooses among the versions in the whole package.
        """
        table: dict[str, Any] = dict(data_version=data_version, details=details)
        if isinstance(source, tuple):
            table["blocks_json"], table["blocks_size"] = frozen(source[0])
            table["shapes_json"], table["shapes_size"] = frozen(source[1])
        else:
            table["folder"] = os.fsencode(source)
        self._handle = native.tuff_block_table_create(table)

    def info(self) -> BlockTableInfo:
        return record(BlockTableInfo, native.tuff_block_table_get_info(self))

    def find(self, text: str) -> int:
        """The id for text such as "oak_stairs[facing=east]". Other properties take defaults."""
        state = np.zeros((), np.uint16)
        native.tuff_block_table_find(self, text, state)
        return int(state)

    def states(self, text: str) -> NDArray[np.uint16]:
        """The ids of all the states that match, such as "oak_slab[type=top]"."""
        states, count = np.zeros(BLOCK_IDS, np.uint16), np.zeros((), np.uintp)
        native.tuff_block_table_list_states(self, text, states, len(states), count)
        return states[:int(count)].copy()

    def text(self, state: int) -> str:
        text = np.zeros(STATE_TEXT_SIZE, np.uint8)
        if not native.tuff_block_table_state_text(self, one("state", state, UINT16), text):
            raise NotFoundError(f"no state has the id {state}")
        return text.tobytes().partition(b"\0")[0].decode(errors="replace")

    def submerged(self, state: int, above: int) -> int:
        """The id to place for `state` below the state `above`, with TABLE_FLUID_HEIGHTS."""
        return int(native.tuff_block_table_submerged(self, one("state", state, UINT16),
                                                     one("above", above, UINT16)))

    def make_blocks(self) -> Blocks:
        """A type for every state, with its state id as its block id."""
        return Blocks._wrap(native.tuff_block_table_make_blocks(self))


class SceneInfo(NamedTuple):
    """What the file said of itself. A field that its format lacks is zero."""

    format: str
    version: int
    block_types: int
    models: int
    instances: int
    hidden_instances: int
    placed_voxels: int
    size: tuple[int, int, int]
    data_version: int
    palette_size: int
    nodes: int


class Scene(Object):
    """What a file held, from `tuff.load`. Its objects are yours to edit, and may outlive it."""

    blocks: Blocks
    world: World
    entities: Entities
    warnings: list[str]

    def info(self) -> SceneInfo:
        info = native.tuff_scene_get_info(self)
        return record(SceneInfo, info | {"format": FORMATS[info["format"]]})

    def entity_name(self, entity: int) -> str | None:
        name: str | None = native.tuff_scene_entity_name(self, one("entity", entity, UINT64))
        return name

    def block_name(self, block: int) -> str | None:
        name: str | None = native.tuff_scene_block_name(self, one("block", block, UINT16))
        return name

    def block_color(self, block: int) -> int | None:
        """The colour that the file gave a type, as 0xRRGGBB."""
        rgb = np.zeros((), np.uint32)
        given = native.tuff_scene_block_color(self, one("block", block, UINT16), rgb)
        return int(rgb) if given else None


def detect_format(contents: Bytes) -> str:
    """Judges a whole file by its start and its size. Any gzip or NBT file is "schem"."""
    return FORMATS[int(native.tuff_detect_format(*frozen(contents)))]


def load(source: Path | Bytes, *, table: BlockTable | Path | None = None, details: int = 0,
         changed_types: Blocks | None = None, area: ArrayLike | None = None,
         dimension: str | None = None, memory_limit: int = 0,
         progress: Callable[[int, int], object] | None = None) -> Scene:
    """Reads a world of any format from a file, a Minecraft save's folder or a file's contents.

    `table` gives Minecraft's blocks their true shapes; from a folder it is chosen by the file's
    version, with these TABLE_ `details`. `area` is two corners, both included. `progress` is told
    the steps done and their total; it must not call Tuff, and what it raises is raised at the end.
    """
    request: dict[str, Any] = dict(table_details=details, changed_types=changed_types,
                                   dimension=dimension, memory_limit=memory_limit,
                                   progress=progress)
    if isinstance(source, Bytes):
        request["bytes"], request["byte_count"] = frozen(source)
    else:
        request["path"] = os.fsencode(source)
    if isinstance(table, BlockTable):
        request["block_table"] = table
    elif table is not None:
        request["table_folder"] = os.fsencode(table)
    if area is not None:
        request["area_min"], request["area_max"] = one("area", area, AREA)
    scene = Scene._wrap(native.tuff_scene_import(request))
    scene.blocks = Blocks._wrap(native.tuff_scene_blocks(scene), owner=scene)
    scene.world = World._wrap(native.tuff_scene_world(scene), owner=scene)
    scene.entities = Entities._wrap(native.tuff_scene_entities(scene), owner=scene)
    told = (native.tuff_scene_warning(scene, index) for index in itertools.count())
    scene.warnings = list(itertools.takewhile(lambda warning: warning is not None, told))
    for warning in scene.warnings:
        warnings.warn(warning, DataWarning, stacklevel=2)
    return scene


def _saved(world: World | Blocks | None, entities: Entities | None,
           names: Scene | None) -> dict[str, object]:
    if isinstance(world, World):
        return dict(blocks=world.blocks, world=world, entities=entities, names=names)
    return dict(blocks=world, entities=entities, names=names)


def save(path: Path, world: World | Blocks | None, entities: Entities | None = None, *,
         names: Scene | None = None) -> None:
    """Saves in Tuff's own format, whole or not at all, with the names and colours of a scene."""
    native.tuff_save_to_file(_saved(world, entities, names), os.fsencode(path))


def save_to_bytes(world: World | Blocks | None, entities: Entities | None = None, *,
                  names: Scene | None = None) -> bytes:
    """What `save` would write."""
    return bytes(native.tuff_save_to_memory(_saved(world, entities, names)))
