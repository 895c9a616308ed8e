/* Loading the module, and the calls on it that fit no pattern. */
import { collect, type ArrayColumn, type Layout } from "./columns.js";
import * as e from "./elements.js";
import * as calls from "./generated/calls.js";
import { DRAW_EDGES, DRAW_TRIANGLES, OK } from "./generated/constants.js";
import type { Exports } from "./generated/exports.js";
import * as offsets from "./generated/offsets.js";
import type * as t from "./generated/types.js";
import { cellsBetween } from "./batches.js";
import { TuffError } from "./error.js";
import { Heap } from "./heap.js";
import { classes, type Space, type World } from "./objects.js";

export interface DrawingSettings<K> {
  /** Default: "edges". */
  primitive?: "edges" | "triangles";
  filter?: t.FilterInput;
  want?: readonly K[];
}

type Drawn<K extends keyof t.Drawing> = Pick<t.Drawing, K> & { count: number };

const drawingSettings = new Set(["primitive", "filter", "want"]);
const primitives = new Map([
  ["edges", DRAW_EDGES],
  ["triangles", DRAW_TRIANGLES],
]);

function drawingLayout(primitive: number, corners: number): Layout {
  const { size, list, columns } = calls.drawingLayout;
  const points = { ...(columns.get("corners") as ArrayColumn), width: 3 * corners };
  const start = (h: Heap, at: number): void => {
    h.c.tuff_default_drawing(at);
    h.setWord(at + offsets.drawing.primitive, primitive);
  };
  return { size, list, start, columns: new Map([...columns, ["corners", points]]) };
}

const edgesLayout = drawingLayout(DRAW_EDGES, 2);
const trianglesLayout = drawingLayout(DRAW_TRIANGLES, 3);

/** One instance of the module, with its context. */
export class Tuff extends calls.TuffCalls {
  /** The names that setBackend() takes. C: tuff_backend_name(). */
  backends(): string[] {
    const h = this.heap;
    const length = h.c.tuff_backend_count();
    return Array.from({ length }, (_, i) => h.string(h.c.tuff_backend_name(i)));
  }

  /** The last call's warning, such as a mesh conversion's, or "". C: tuff_context_error(). */
  lastMessage(): string {
    return this.heap.string(this.heap.c.tuff_context_error(this.heap.context));
  }

  /** Reads an OBJ or STL file, for shapeFromMesh() or shapeConvertMesh(). C: tuff_mesh_read(). */
  meshRead(bytes: e.Bytes): { vertices: Float64Array; indices: Uint32Array } {
    const h = this.heap;
    const field = offsets.mesh;
    return h.during(() => {
      const file = e.bytesOf(bytes, "bytes");
      const at = h.allocate(field.sizeof);
      h.check(h.c.tuff_mesh_read(h.context, h.putBytes(file), file.length, at));
      const vertices = h.copyOut(
        h.word(at + field.vertices),
        e.f64,
        3 * h.word(at + field.vertexCount),
      );
      const indices = h.copyOut(
        h.word(at + field.indices),
        e.u32,
        3 * h.word(at + field.triangleCount),
      );
      h.c.tuff_mesh_release(at);
      return { vertices, indices };
    });
  }

  /** A box of cells around each position, one after another. C: tuff_read_views(). */
  readViews(world: World | null, views: t.ViewsInput): { ids: Uint16Array; flags: Uint8Array } {
    const h = this.heap;
    return h.during(() => {
      const source = world === null ? 0 : h.handle("World", world, "world");
      const at = h.putStruct(calls.writeViews, offsets.views.sizeof, views, "views");
      const corners = [offsets.views.min, offsets.views.max].map((field) =>
        calls.readCell(h, at + field),
      );
      const count = h.rows * cellsBetween(corners[0], corners[1]);
      const [ids, flags] = [h.reserve(2 * count), h.allocate(h.rows)];
      h.check(h.c.tuff_read_views(h.context, source, at, ids, count, flags));
      return { ids: h.copyOut(ids, e.u16, count), flags: h.copyOut(flags, e.u8, h.rows) };
    });
  }

  /** The solids that each box overlaps, as lines or triangles. C: tuff_draw_in_boxes(). */
  drawInBoxes<K extends keyof t.Drawing = keyof t.Drawing>(
    space: Space,
    boxes: t.BoxesInput,
    settings: DrawingSettings<K> = {},
  ): Drawn<K> {
    const h = this.heap;
    return h.during(() => {
      const rows = h.putStruct(calls.writeBoxes, offsets.boxes.sizeof, boxes, "boxes");
      return this.draw(h.c.tuff_draw_in_boxes, space, rows, settings);
    });
  }

  /** The same for one box. C: tuff_draw_in_box(). */
  drawInBox<K extends keyof t.Drawing = keyof t.Drawing>(
    space: Space,
    box: t.BoxInput,
    settings: DrawingSettings<K> = {},
  ): Drawn<K> {
    const h = this.heap;
    return h.during(() => {
      const row = h.putStruct(calls.writeBox, offsets.box.sizeof, box, "box");
      return this.draw(h.c.tuff_draw_in_box, space, row, settings);
    });
  }

  private draw<K extends keyof t.Drawing>(
    call: Exports["tuff_draw_in_boxes"],
    space: Space,
    rows: number,
    settings: DrawingSettings<K>,
  ): Drawn<K> {
    const h = this.heap;
    e.checkFields(settings, drawingSettings, "the settings");
    const primitive = e.member(primitives, settings.primitive ?? "edges", "primitive");
    const layout = primitive === DRAW_EDGES ? edgesLayout : trianglesLayout;
    const [world, entities] = [h.partOf(space, "World"), h.partOf(space, "Entities")];
    const filter = h.putStruct(
      calls.writeFilter,
      offsets.filter.sizeof,
      settings.filter ?? {},
      "filter",
    );
    const want = settings.want ?? [...layout.columns.keys()];
    const ask = (at: number): number => call(h.context, world, entities, rows, filter, at);
    return collect(h, layout, want, undefined, h.rows, 0, ask) as Drawn<K>;
  }
}

/** tuff.wasm: its address, its bytes, or the compiled module. */
export type ModuleSource = URL | string | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof URL && source.protocol === "file:") {
    // Named in a variable, so that bundlers for browsers do not look for it.
    const files = "node:fs/promises";
    const { readFile } = (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)) as {
      readFile: (url: URL) => Promise<BufferSource>;
    };
    return WebAssembly.compile(await readFile(source));
  }
  if (!(source instanceof URL) && typeof source !== "string")
    return WebAssembly.compile(source as BufferSource);
  const response = await fetch(source as URL | string);
  if (!response.ok) throw new Error(`cannot fetch ${response.url}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** Starts an instance. By default tuff.wasm is looked for beside this file. */
export async function loadTuff(
  source: ModuleSource = new URL("./tuff.wasm", import.meta.url),
): Promise<Tuff> {
  const module = await compile(source);
  // The C library refers to WASI's files, but none is open.
  const BAD_DESCRIPTOR = 8;
  const wasi = WebAssembly.Module.imports(module).map(
    ({ name }) => [name, () => BAD_DESCRIPTOR] as const,
  );
  const instance = await WebAssembly.instantiate(module, {
    wasi_snapshot_preview1: Object.fromEntries(wasi),
  });
  const c = instance.exports as unknown as Exports;
  c._initialize();
  const h = new Heap(c, classes);
  h.during(() => {
    const context = h.allocate(4);
    if (c.tuff_context_create(0, context) !== OK)
      throw new TuffError("there is no memory for a context");
    h.context = h.word(context);
  });
  return new Tuff(h);
}
