"""Batch collision queries for block worlds, on NumPy arrays."""
from . import exact
from ._arrays import parse_layers
from ._blocks import BlockInfo, Blocks, Part, Piece
from ._constants import (AIR, BLOCKED_NEG_X, BLOCKED_NEG_Y, BLOCKED_NEG_Z, BLOCKED_POS_X,
                         BLOCKED_POS_Y, BLOCKED_POS_Z, BLOCKED_SIDEWAYS, COLLIDER_BOX,
                         COLLIDER_CAPSULE, COLLIDER_POINT, COLLIDER_SPHERE, COLLIDER_TURNED_BOX,
                         ENTITY_AREA, ENTITY_MOVER, ENTITY_SOLID, HIT, HIT_INSIDE, HIT_INVALID,
                         HIT_UNLOADED, LAYERS_ALL, LAYERS_CLIMBABLE, LAYERS_COBWEB, LAYERS_FIRE,
                         LAYERS_LAVA, LAYERS_NONE, LAYERS_PORTAL, LAYERS_POWDER_SNOW, LAYERS_WATER,
                         LAYERS_WORLD, MAX_LENGTH, MAX_ROWS, MAX_SIZE, MODE_AXES, MODE_SLIDE,
                         MOVE_CRUSHED, MOVE_GROUNDED, MOVE_INVALID, MOVE_STUCK, MOVE_UNLOADED,
                         NO_ENTITY, PIERCE_STOPPED, TABLE_ALL_DETAILS, TABLE_EFFECT_SENSORS,
                         TABLE_FLUID_HEIGHTS, TABLE_ONE_WAY_SCAFFOLDING, TRAIT_COLLIDES_WITH_WORLD,
                         TRAIT_ONE_WAY)
from ._entities import Entities
from ._errors import (ArgumentError, DataWarning, Error, FileError, FormatError, LimitError,
                      NotFoundError, OutOfMemoryError, StateError, UnsupportedError)
from ._files import (BlockTable, BlockTableInfo, Scene, SceneInfo, detect_format, load, save,
                     save_to_bytes)
from ._layers import (audio_accepts, blend_accepts, format_layers, layers, physics_accepts,
                      query_accepts, render_accepts)
from ._motion import move, unstick
from ._mover import Mover
from ._native import CHUNK_DIM, VERSION
from ._queries import (Box, Capsule, Collider, Sphere, cast, cast_rays, find_contacts,
                       measure_fluids, overlap, sense, test_rays, test_sounds)
from ._results import (AreaEvents, Contacts, Depths, Drawing, Fluids, Hits, Moved, Nearest,
                       Neighbors, Pairs, Pierced, Sensed, ShipContacts, Stepped, Tested, Ticked,
                       Unstuck, Views, Visible)
from ._sensors import Pinhole, cast_cameras, draw, find_distances, pierce_rays, read_views
from ._settings import backend, backends, set_backend, set_threads
from ._shapes import Mesh, MeshReport, Prop, Shape, ShapeInfo, assemble, disassemble, load_mesh
from ._store import History, Ship
from ._world import World, WorldInfo

__version__ = VERSION

__all__ = [
    "AIR", "AreaEvents", "ArgumentError", "BLOCKED_NEG_X", "BLOCKED_NEG_Y", "BLOCKED_NEG_Z",
    "BLOCKED_POS_X", "BLOCKED_POS_Y", "BLOCKED_POS_Z", "BLOCKED_SIDEWAYS", "BlockInfo",
    "BlockTable", "BlockTableInfo", "Blocks", "Box", "CHUNK_DIM", "COLLIDER_BOX",
    "COLLIDER_CAPSULE", "COLLIDER_POINT", "COLLIDER_SPHERE", "COLLIDER_TURNED_BOX", "Capsule",
    "Collider", "Contacts", "DataWarning", "Depths", "Drawing", "ENTITY_AREA", "ENTITY_MOVER",
    "ENTITY_SOLID", "Entities", "Error", "FileError", "Fluids", "FormatError", "HIT", "HIT_INSIDE",
    "HIT_INVALID", "HIT_UNLOADED", "History", "Hits", "LAYERS_ALL", "LAYERS_CLIMBABLE",
    "LAYERS_COBWEB", "LAYERS_FIRE", "LAYERS_LAVA", "LAYERS_NONE", "LAYERS_PORTAL",
    "LAYERS_POWDER_SNOW", "LAYERS_WATER", "LAYERS_WORLD", "LimitError", "MAX_LENGTH", "MAX_ROWS",
    "MAX_SIZE", "MODE_AXES", "MODE_SLIDE", "MOVE_CRUSHED", "MOVE_GROUNDED", "MOVE_INVALID",
    "MOVE_STUCK", "MOVE_UNLOADED", "Mesh", "MeshReport", "Moved", "Mover", "NO_ENTITY", "Nearest",
    "Neighbors", "NotFoundError", "OutOfMemoryError", "PIERCE_STOPPED", "Pairs", "Part", "Piece",
    "Pierced", "Pinhole", "Prop", "Scene", "SceneInfo", "Sensed", "Shape", "ShapeInfo", "Ship",
    "ShipContacts", "Sphere", "StateError", "Stepped", "TABLE_ALL_DETAILS", "TABLE_EFFECT_SENSORS",
    "TABLE_FLUID_HEIGHTS", "TABLE_ONE_WAY_SCAFFOLDING", "TRAIT_COLLIDES_WITH_WORLD",
    "TRAIT_ONE_WAY", "Tested", "Ticked", "Unstuck", "UnsupportedError", "VERSION", "Views",
    "Visible", "World", "WorldInfo", "assemble", "audio_accepts", "backend", "backends",
    "blend_accepts", "cast", "cast_cameras", "cast_rays", "detect_format", "disassemble", "draw",
    "exact", "find_contacts", "find_distances", "format_layers", "layers", "load", "load_mesh",
    "measure_fluids", "move", "overlap", "parse_layers", "physics_accepts", "pierce_rays",
    "query_accepts", "read_views", "render_accepts", "save", "save_to_bytes", "sense",
    "set_backend", "set_threads", "test_rays", "test_sounds", "unstick",
]
