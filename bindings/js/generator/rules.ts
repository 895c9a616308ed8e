/* What the headers say only in words.
 *
 * A call is bound from its signature. In it, and in its structs, an array has the length of the
 * count that is named after it, or else one element for each row; in a list, `capacity` of them.
 * Whatever departs from that is named here. A call that fits no pattern is written by hand in src/,
 * or left out below; a test fails until it is one of the three. */

/** Calls with no binding, and why. */
export const leftOut: [RegExp, string][] = [
  [/^tuff_context_destroy$/, "the context is collected with its instance of the module"],
  [/^tuff_world_get_blocks$/, "its table is read-only, and the caller or the scene has it already"],
  [/^tuff_default_/, "a field that an object leaves out takes its default"],
  [/^tuff_(positions|vectors)_|^tuff_entities_boxes$/, "arrays are passed as they are"],
  [/^tuff_layers_(push|pop)$/, "numbers do not change in place: see pushed and popped"],
  [/parallel_for$|^tuff_context_(allocator|fail)$|openmp/, "the module has one thread, and malloc"],
  [
    /^tuff_file_|_file$|^tuff_(scene|mesh|block_table)_load$/,
    "there is no file system: each has a twin that takes or gives bytes",
  ],
];

/** Calls that look as if they fit a pattern, but are written by hand. */
export const byHand =
  /_(destroy|release)$|^tuff_context_(create|error)$|^tuff_backend_|^tuff_draw_|^tuff_mesh_read$|^tuff_scene_(blocks|world|entities|warning)$|^tuff_entities_(view|edit|get_traits|get_history|get_ship)$|^tuff_prop_get_shape$|^tuff_world_next_chunk$|^tuff_read_views$/;

export interface CallRule {
  /** The length of the call's arrays. These three are JavaScript, and may name the parameters. */
  count?: string;
  /** The rows of output, where they are not the rows of input. */
  rows?: string;
  /** The length of the output arrays that are not one for each row, where there is no capacity. */
  items?: string;
  /** The outputs that it gives unless it is asked for others. */
  want?: string[];
  /** The struct that it both reads and writes. */
  updates?: string;
  /** What it makes needs the objects that it is given to stay alive. */
  keeps?: boolean;
}

const region = { count: "cellsBetween(from, to)" };
const chunk = { count: "constants.CHUNK_CELLS" };
const flagsAlone = { want: ["flags"] };
const images = { rows: "h.rows * h.patternRays" };
const nearest = { items: "h.rows * (def.maxHits ?? 1)" };

export const callRules: Record<string, CallRule | undefined> = {
  tuff_world_create: { keeps: true },
  tuff_world_get_region: region,
  tuff_world_set_region: region,
  tuff_world_get_chunk: chunk,
  tuff_world_set_chunk: chunk,
  tuff_test_rays: flagsAlone,
  tuff_test_sounds: flagsAlone,
  tuff_step_entities: { want: [] },
  tuff_tick_entities: { want: [] },
  tuff_move_character: { updates: "character" },
  tuff_cast_cameras: images,
  tuff_cast_camera: images,
  tuff_find_nearest: nearest,
  tuff_find_nearest_to_point: nearest,
};

export interface FieldRule {
  /** It keeps its default. */
  hidden?: boolean;
  /** The field that holds its length. */
  count?: string;
  /** Its length in JavaScript, where `field("name")` is an earlier field's value. */
  length?: (field: (name: string) => string) => string;
  /** Numbers in each element. */
  width?: number;
  /** Of an output: what it has an element for. */
  per?: "row" | "item";
  /** Of an output: it slows the call much, and is given only on request. */
  costly?: boolean;
}

const hidden = { hidden: true };

/** By "struct.field", or by "*.field" for that field of any struct. */
export const fieldRules: Record<string, FieldRule | undefined> = {
  "*.flags": { per: "row" },
  "*.stages": { costly: true },
  "*.folder": hidden,
  "*.rotation_stride": hidden,
  "tuff_contact_list.depth": { costly: true },
  "tuff_contact_list.normal": { costly: true },
  "tuff_pierced.distance": { per: "row" },
  "tuff_pierced.spent": { per: "row" },
  "tuff_nearest.entity": { per: "item" },
  "tuff_nearest.distance": { per: "item" },
  "tuff_part.boxes": { count: "box_count" },
  "tuff_mesh.vertices": { count: "vertex_count" },
  "tuff_mesh.indices": { count: "triangle_count", width: 3 },
  "tuff_entity_history.visit_areas": { count: "visit_count" },
  "tuff_entity_history.visit_entities": { length: (field) => field("visit_count") },
  "tuff_colliders.worlds": { length: () => "Math.ceil(h.rows / (value.rowsPerWorld ?? 1))" },
  "tuff_ray_pattern.directions": { length: () => "h.patternRays" },
  "tuff_block_table_def.blocks_json": { count: "blocks_size" },
  "tuff_block_table_def.shapes_json": { count: "shapes_size" },
  "tuff_import_def.table_folder": hidden,
  "tuff_import_def.table_details": hidden,
  "tuff_import_def.dimension": hidden,
  "tuff_import_def.progress": hidden,
  "tuff_import_def.progress_user": hidden,
};

/** JavaScript that runs once a struct's field is written, whether it was given or not. */
export const afterField: Record<string, ((field: (name: string) => string) => string) | undefined> =
  {
    "tuff_ray_pattern.height": (field) => `h.patternRays = ${field("width")} * ${field("height")};`,
  };

/** A struct with no default function needs all its plain fields, but for these. */
export const zeroByDefault = ["ignore", "velocity", "fit_cell", "render_mask"];

/** Fields that another, with a value for each row, can replace. */
export const plurals: Record<string, string | undefined> = {
  half: "halves",
  length: "lengths",
  radius: "radii",
  limit: "limits",
  audio_layer: "audio_layers",
};

/** Parameters that go in a call's last argument, by name. */
export const optionNames = ["filter", "mover", "piercing"];

/** Parameters that may be left out, by name. */
export const parameterDefaults: Record<string, string | undefined> = {
  def: "{}",
  flags: "0",
  order: '"yzx"',
};
