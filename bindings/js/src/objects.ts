/* The classes of Tuff's objects: their generated methods, and those that fit no pattern. */
import * as e from "./elements.js";
import { Entities } from "./entities.js";
import * as calls from "./generated/calls.js";
import * as offsets from "./generated/offsets.js";
import type * as t from "./generated/types.js";

export { Entities };

/** What a query asks: a world, a store, or both. A Scene is both. */
export type Space =
  World | Entities | { readonly world?: World | null; readonly entities?: Entities | null };

export class Shape extends calls.ShapeCalls {
  /** The shape as bytecode. C: tuff_shape_write(). */
  write(): Uint8Array {
    const h = this.heap;
    return h.during(() => {
      const shape = h.handle("Shape", this, "shape");
      const size = h.allocate(4);
      h.check(h.c.tuff_shape_write(h.context, shape, 0, 0, size));
      const bytes = h.reserve(h.word(size));
      h.check(h.c.tuff_shape_write(h.context, shape, bytes, h.word(size), size));
      return h.copyOut(bytes, e.u8, h.word(size));
    });
  }
}

export class Prop extends calls.PropCalls {
  /** A copy of what it was made from. C: tuff_prop_get_shape(). */
  getShape(): { shape: Shape; bounds: t.Bounds } {
    const h = this.heap;
    return h.during(() => {
      const [shape, bounds] = [h.allocate(4), h.allocate(offsets.bounds.sizeof)];
      h.setWord(shape, h.c.tuff_prop_get_shape(h.handle("Prop", this, "prop"), bounds));
      return { shape: h.copyShape(shape), bounds: calls.readBounds(h, bounds) };
    });
  }
}

export class Blocks extends calls.BlocksCalls {
  /** A type's boxes and convex pieces. C: tuff_blocks_list_pieces(). */
  listPieces(id: number): t.PieceInfo[] {
    const h = this.heap;
    return h.during(() => {
      const blocks = h.handle("Blocks", this, "blocks");
      const length = h.c.tuff_blocks_list_pieces(blocks, e.u16.check(id, "id"), 0, 0);
      const { sizeof } = offsets.pieceInfo;
      const pieces = h.allocate(length * sizeof);
      h.c.tuff_blocks_list_pieces(blocks, id, pieces, length);
      return Array.from({ length }, (_, i) => calls.readPieceInfo(h, pieces + i * sizeof));
    });
  }

  /** A copy of a type's part, from which define() makes the same again. C: tuff_blocks_get_part(). */
  getPart(id: number, index: number): t.PartInput | undefined {
    const h = this.heap;
    const { sizeof, ...field } = offsets.part;
    return h.during(() => {
      const blocks = h.handle("Blocks", this, "blocks");
      const at = h.allocate(sizeof);
      if (
        !h.c.tuff_blocks_get_part(blocks, e.u16.check(id, "id"), e.u32.check(index, "index"), at)
      ) {
        return undefined;
      }
      const part: t.PartInput = {
        form: e.nameOf(calls.partFormMembers, h.word(at + field.form)),
        bounds: calls.readBounds(h, at + field.bounds),
        collisionLayers: h.word(at + field.collisionLayers),
        collisionMask: h.word(at + field.collisionMask),
        audioMask: h.word(at + field.audioMask),
        sensor: h.data.getUint8(at + field.sensor) !== 0,
      };
      if (part.form === "boxes") {
        part.boxes = h.copyOut(h.word(at + field.boxes), e.f32, 6 * h.word(at + field.boxCount));
      } else if (part.form === "shape") {
        part.shape = h.copyShape(at + field.shape);
      }
      return part;
    });
  }
}

export class World extends calls.WorldCalls {
  /** The loaded chunks. C: tuff_world_next_chunk(). */
  chunks(): t.Chunk[] {
    const h = this.heap;
    return h.during(() => {
      const world = h.handle("World", this, "world");
      const cursor = h.allocate(4);
      const chunk = h.allocate(offsets.chunk.sizeof);
      const all: t.Chunk[] = [];
      while (h.c.tuff_world_next_chunk(world, cursor, chunk)) all.push(calls.readChunk(h, chunk));
      return all;
    });
  }
}

export class BlockTable extends calls.BlockTableCalls {
  /** The states that match text such as "oak_slab[type=top]". C: tuff_block_table_list_states(). */
  listStates(text: string): Uint16Array {
    const h = this.heap;
    const { states } = this.getInfo();
    return h.during(() => {
      const table = h.handle("BlockTable", this, "table");
      const pattern = h.putBytes(e.bytesOf(text, "text"));
      const [ids, count] = [h.reserve(2 * states), h.allocate(4)];
      h.check(h.c.tuff_block_table_list_states(h.context, table, pattern, ids, states, count));
      return h.copyOut(ids, e.u16, h.word(count));
    });
  }
}

/** What a file held. Destroying it destroys its blocks, world and entities. */
export class Scene extends calls.SceneCalls {
  readonly blocks: Blocks = this.part("Blocks", this.heap.c.tuff_scene_blocks);
  readonly world: World = this.part("World", this.heap.c.tuff_scene_world);
  readonly entities: Entities = this.part("Entities", this.heap.c.tuff_scene_entities);

  /** The load's warnings. C: tuff_scene_warning(). */
  warnings(): string[] {
    const h = this.heap;
    return h.during(() => {
      const scene = h.handle("Scene", this, "scene");
      const all: string[] = [];
      for (let text; (text = h.c.tuff_scene_warning(scene, all.length));) all.push(h.string(text));
      return all;
    });
  }

  override destroy(): void {
    [this.entities, this.world, this.blocks].forEach((part) => part.destroy());
    super.destroy();
  }

  private part<K extends Kind>(kind: K, get: (scene: number) => number): InstanceType<Classes[K]> {
    return this.heap.adopt(kind, get(this.resource?.pointer ?? 0), this.resource);
  }
}

export const classes = { Shape, Prop, Blocks, World, Entities, Scene, BlockTable };
export type Classes = typeof classes;
export type Kind = keyof Classes;
