/* The module's memory, as a call sees it. Arguments are copied in and results are copied out, so no
 * caller ever holds a view that growing the memory would kill. */
import * as e from "./elements.js";
import { TuffError } from "./error.js";
import { OK } from "./generated/constants.js";
import type { Exports } from "./generated/exports.js";
import * as offsets from "./generated/offsets.js";
import { Handle, Resource } from "./handle.js";
import type { Classes, Kind, Space } from "./objects.js";

type Writer<T> = (h: Heap, at: number, value: T, name: string) => void;

const FIRST_SCRATCH = 1 << 16;
/** Scratch space beyond this is given back after each call. */
const MOST_KEPT_SCRATCH = 1 << 26;
const MAX_BYTES = 2 ** 31 - 1;
const WORD = 2 ** 32;

export class Heap {
  context = 0;
  /** The rows of the call that is being made. */
  rows = 1;
  /** The rays of each camera in that call. */
  patternRays = 0;
  /** How long each kind of list has needed to be. */
  readonly capacities = new Map<object, number>();

  private bytes = new Uint8Array();
  private view = new DataView(this.bytes.buffer);
  private scratch = 0;
  private scratchSize = 0;
  private used = 0;
  /** What did not fit in the scratch space. */
  private readonly overflow: number[] = [];
  private overflowSize = 0;
  private depth = 0;
  /** The objects that the call was given. */
  private readonly given: Resource[] = [];

  constructor(
    readonly c: Exports,
    private readonly classes: Classes,
  ) {
    this.resizeScratch(FIRST_SCRATCH);
  }

  /** Valid until the next allocation or C call. */
  get data(): DataView {
    if (this.bytes.length === 0) {
      this.bytes = new Uint8Array(this.c.memory.buffer);
      this.view = new DataView(this.c.memory.buffer);
    }
    return this.view;
  }

  /** Begins a call. Pass the result to leave(), which frees all that was allocated in between. */
  enter(): number {
    if (this.depth++ === 0) this.rows = 1;
    return this.used;
  }

  leave(mark: number): void {
    this.used = mark;
    if (--this.depth > 0) return;
    while (this.given.length > 0) this.given.pop();
    if (this.overflow.length === 0) return;
    const wanted = this.scratchSize + this.overflowSize;
    this.overflow.splice(0).forEach(this.c.free);
    this.overflowSize = 0;
    if (wanted <= MOST_KEPT_SCRATCH) this.resizeScratch(wanted);
  }

  during<T>(call: () => T): T {
    const mark = this.enter();
    try {
      return call();
    } finally {
      this.leave(mark);
    }
  }

  /** Memory that lasts for the call, and holds junk. */
  reserve(size: number): number {
    const padded = Math.ceil(size / 16) * 16;
    if (padded <= this.scratchSize - this.used) {
      this.used += padded;
      return this.scratch + this.used - padded;
    }
    const at = padded <= MAX_BYTES ? this.c.malloc(padded) : 0;
    if (at === 0) throw new TuffError(`WebAssembly has no room for ${size} bytes more`);
    this.overflow.push(at);
    this.overflowSize += padded;
    return at;
  }

  /** The same, zeroed. */
  allocate(size: number): number {
    const at = this.reserve(size);
    const data = this.data;
    if (size > 256) this.bytes.fill(0, at, at + size);
    else for (let i = 0; i < size; i += 8) data.setFloat64(at + i, 0);
    return at;
  }

  check(status: number): void {
    if (status !== OK)
      throw new TuffError(this.string(this.c.tuff_context_error(this.context)), status);
  }

  word(at: number): number {
    return this.data.getUint32(at, true);
  }

  setWord(at: number, value: number): void {
    this.data.setUint32(at, value, true);
  }

  string(at: number): string {
    const bytes = new Uint8Array(this.c.memory.buffer, at);
    return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** A zero byte follows them. */
  putBytes(bytes: Uint8Array): number {
    const at = this.allocate(bytes.length + 1);
    this.bytes.set(bytes, at);
    return at;
  }

  /** Copies a tuff_buffer's bytes out, and releases it. */
  takeBuffer(at: number): Uint8Array {
    const { data, size } = offsets.buffer;
    const bytes = this.copyOut(this.word(at + data), e.u8, this.word(at + size));
    this.c.tuff_buffer_release(at);
    return bytes;
  }

  copyIn(
    at: number,
    element: e.Element,
    width: number,
    values: unknown,
    rows: number,
    name: string,
  ): void {
    const flat = e.flatten(values, width, rows, name);
    const target = new element.array(this.c.memory.buffer, at, flat.length);
    const isFloat = element === e.f32 || element === e.f64;
    if (
      flat instanceof element.array ||
      (isFloat && (flat instanceof Float32Array || flat instanceof Float64Array))
    ) {
      target.set(flat);
    } else {
      const label = `each of ${name}`;
      for (let i = 0; i < flat.length; i++) target[i] = element.check(flat[i], label);
    }
  }

  putArray(element: e.Element, width: number, values: unknown, rows: number, name: string): number {
    const at = this.reserve(
      e.countRows(values, width, name) * width * element.array.BYTES_PER_ELEMENT,
    );
    this.copyIn(at, element, width, values, rows, name);
    return at;
  }

  /** Into `old`, if that is of the right kind and length, and otherwise into a new array. */
  copyOut(at: number, element: typeof e.i64, length: number, old?: unknown): Float64Array;
  copyOut<A extends e.TypedArray>(
    at: number,
    element: e.Element<A>,
    length: number,
    old?: unknown,
  ): A;
  copyOut(at: number, element: e.Element, length: number, old?: unknown): e.TypedArray {
    const array: e.Element["array"] = element === e.i64 ? Float64Array : element.array;
    const out = old instanceof array && old.length === length ? old : new array(length);
    if (element === e.i64) {
      joinWords(new Int32Array(this.c.memory.buffer, at, 2 * length), out as Float64Array);
    } else {
      out.set(new array(this.c.memory.buffer, at, length));
    }
    return out;
  }

  putStruct<T>(write: Writer<T>, size: number, value: T, name: string): number {
    const at = this.allocate(size);
    write(this, at, value, name);
    return at;
  }

  putStructs<T>(
    write: Writer<T>,
    size: number,
    values: readonly T[],
    rows: number,
    name: string,
  ): number {
    e.flatten(values, 1, rows, name);
    const at = this.allocate(rows * size);
    const label = `each of ${name}`;
    for (let i = 0; i < rows; i++) write(this, at + i * size, values[i], label);
    return at;
  }

  handle(kind: Kind, value: unknown, name: string): number {
    if (!(value instanceof this.classes[kind])) e.wrong(name, `a ${kind}`, value);
    if (value.heap !== this) throw new TypeError(`${name} belongs to another loadTuff()`);
    if (!value.resource) throw new TypeError(`${name} has been destroyed`);
    this.given.push(value.resource);
    return value.resource.pointer;
  }

  putHandles(kind: Kind, values: readonly (Handle | null)[], rows: number, name: string): number {
    const write: Writer<Handle | null> = (h, at, value, label) => {
      if (value !== null) h.setWord(at, h.handle(kind, value, label));
    };
    return this.putStructs(write, 4, values, rows, name);
  }

  /** A space's world or entities, or 0 if it has none. */
  partOf(space: Space, kind: "World" | "Entities"): number {
    const { World, Entities } = this.classes;
    if (space instanceof World || space instanceof Entities) {
      return space instanceof this.classes[kind] ? this.handle(kind, space, "space") : 0;
    }
    if (!space?.world && !space?.entities)
      e.wrong("space", "a World, Entities or { world, entities }", space);
    const part = kind === "World" ? space.world : space.entities;
    return part ? this.handle(kind, part, kind.toLowerCase()) : 0;
  }

  countEntities(entities: unknown): number {
    return this.during(() => {
      const view = this.reserve(offsets.entityView.sizeof);
      this.c.tuff_entities_view(view, this.handle("Entities", entities, "entities"));
      return this.word(view + offsets.entityView.count);
    });
  }

  /** Wraps a C object. One with an `owner` is freed with that. */
  adopt<K extends Kind>(kind: K, pointer: number, owner?: Resource): InstanceType<Classes[K]> {
    const free = {
      Shape: this.c.tuff_shape_destroy,
      Blocks: this.c.tuff_blocks_destroy,
      World: this.c.tuff_world_destroy,
      Entities: this.c.tuff_entities_destroy,
      Prop: this.c.tuff_prop_destroy,
      Scene: this.c.tuff_scene_destroy,
      BlockTable: this.c.tuff_block_table_destroy,
    }[kind];
    const resource = new Resource(pointer, owner ? () => undefined : free);
    if (owner) resource.keep(owner);
    return new this.classes[kind](this, resource) as InstanceType<Classes[K]>;
  }

  /** A copy of a shape that another object owns. `at` holds its address. */
  copyShape(at: number): InstanceType<Classes["Shape"]> {
    const copy = this.allocate(4);
    this.check(this.c.tuff_shape_union(this.context, at, 1, copy));
    return this.adopt("Shape", this.word(copy));
  }

  /** Keeps the call's objects alive for as long as `handle`. */
  keepGiven<H extends Handle>(handle: H): H {
    for (const other of this.given) handle.resource?.keep(other);
    return handle;
  }

  private resizeScratch(size: number): void {
    this.c.free(this.scratch);
    this.scratch = this.c.malloc(size);
    this.scratchSize = this.scratch === 0 ? 0 : size;
  }
}

function joinWords(words: Int32Array, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) out[i] = (words[2 * i] >>> 0) + words[2 * i + 1] * WORD;
}
