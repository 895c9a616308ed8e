/* The entity store. Its arrays are read and written as copies. */
import { columnOf, type ArrayColumn, type Layout } from "./columns.js";
import * as e from "./elements.js";
import { TuffError } from "./error.js";
import {
  EntitiesCalls,
  entityArraysLayout,
  readQuat,
  readVec3,
  traitArraysLayout,
  writeEntityDef,
} from "./generated/calls.js";
import { ERROR_NOT_FOUND } from "./generated/constants.js";
import * as offsets from "./generated/offsets.js";
import type * as t from "./generated/types.js";
import type { Prop, World } from "./objects.js";

/** The store's arrays and those of its traits, with an element for each row. */
export type EntityColumns = t.EntityArrays & t.TraitArrays;
export type EntityRow = { [K in keyof EntityColumns]: EntityColumns[K][number] };
type Name = keyof EntityColumns;
type Changes = { [K in Exclude<Name, "id">]?: ArrayLike<EntityRow[K]> };

/** Both C structs, one after the other. */
function joinLayouts(): Layout {
  const { size, columns } = entityArraysLayout;
  const traits = [...traitArraysLayout.columns].map(
    ([name, column]) => [name, { ...column, offset: size + column.offset }] as const,
  );
  return { size: size + traitArraysLayout.size, columns: new Map([...columns, ...traits]) };
}

const layout = joinLayouts();
const names = [...layout.columns.keys()] as Name[];

export class Entities extends EntitiesCalls {
  get count(): number {
    return this.heap.countEntities(this);
  }

  /** Copies the named arrays, or all, into those of `out` that fit. C: tuff_entities_view(). */
  read<K extends Name = Name>(
    want?: readonly K[],
    out: Partial<EntityColumns> = {},
  ): Pick<EntityColumns, K> {
    return this.readRows(want ?? names, out, 0, this.count) as Pick<EntityColumns, K>;
  }

  /** Replaces whole arrays, and opens an edit. C: tuff_entities_edit(). */
  write(columns: Changes): void {
    this.writeRows(columns, 0, this.count);
  }

  /** One entity's row. */
  get(id: bigint): EntityRow {
    const columns = Object.entries(this.readRows(names, {}, this.rowOf(id), 1));
    return Object.fromEntries(columns.map(([name, values]) => [name, values[0]])) as EntityRow;
  }

  /** Changes one entity's row, and opens an edit. */
  set(id: bigint, values: Partial<Omit<EntityRow, "id">>): void {
    const columns = Object.entries(values).map(([name, value]) => [name, [value]] as const);
    this.writeRows(Object.fromEntries(columns), this.rowOf(id), 1);
  }

  /** An entity's turn, and its grid or prop if it has one. C: tuff_entities_get_ship(). */
  getShip(id: bigint): { rotation: t.Quat; spin: t.Vec3; grid?: World; prop?: Prop } {
    const h = this.heap;
    const field = offsets.ship;
    return h.during(() => {
      const at = h.allocate(field.sizeof);
      h.c.tuff_entities_get_ship(at, h.handle("Entities", this, "entities"), e.u64.check(id, "id"));
      const turn = {
        rotation: readQuat(h, at + field.rotation),
        spin: readVec3(h, at + field.spin),
      };
      const [grid, prop] = [h.word(at + field.grid), h.word(at + field.prop)];
      if (grid === 0 && prop === 0) return turn;

      // Only a store can keep a grid or a prop alive, so the new handle gets a store of its own.
      const [store, def] = [h.allocate(4), h.allocate(offsets.entityDef.sizeof)];
      h.check(h.c.tuff_entities_create(h.context, store));
      const holder = h.adopt("Entities", h.word(store));
      try {
        writeEntityDef(h, def, { kind: "solid" }, "holder");
        h.check(h.c.tuff_entities_add_ships(h.context, h.word(store), def, at, 1, 0));
        return grid
          ? { ...turn, grid: h.adopt("World", grid, holder.resource) }
          : { ...turn, prop: h.adopt("Prop", prop, holder.resource) };
      } finally {
        holder.destroy();
      }
    });
  }

  /** What restoreIds() takes. C: tuff_entities_get_history(). */
  getHistory(): Required<t.EntityHistoryInput> {
    const h = this.heap;
    const field = offsets.entityHistory;
    const lists = [
      [field.nextIds, field.nextIdCount],
      [field.visitAreas, field.visitCount],
      [field.visitEntities, field.visitCount],
    ];
    return h.during(() => {
      const store = h.handle("Entities", this, "entities");
      const at = h.allocate(field.sizeof);
      h.c.tuff_default_entity_history(at);
      h.check(h.c.tuff_entities_get_history(h.context, store, at));
      lists.forEach(([list, count]) => h.setWord(at + list, h.allocate(8 * h.word(at + count))));
      const rows = this.count;
      const axes = [0, 1, 2].map(() => h.allocate(4 * rows));
      axes.forEach((axis, i) => h.setWord(at + field.travel + 4 * i, axis));
      h.check(h.c.tuff_entities_get_history(h.context, store, at));
      const [nextIds, visitAreas, visitEntities] = lists.map(([list, count]) =>
        h.copyOut(h.word(at + list), e.u64, h.word(at + count)),
      );
      return {
        nextIds,
        visitAreas,
        visitEntities,
        travel: axes.map((axis) => h.copyOut(axis, e.f32, rows)),
      };
    });
  }

  private rowOf(id: bigint): number {
    const row = this.find(id);
    if (row === undefined) throw new TuffError(`entity ${id} is not in the store`, ERROR_NOT_FOUND);
    return row;
  }

  /** Finds the arrays, and gives a function that locates a row in one. */
  private locate(
    open: (result: number, store: number) => void,
  ): (column: ArrayColumn, row: number) => number {
    const h = this.heap;
    const store = h.handle("Entities", this, "entities");
    const at = h.allocate(layout.size);
    const traits = at + entityArraysLayout.size;
    open(at, store);
    traitArraysLayout.start?.(h, traits);
    h.check(h.c.tuff_entities_get_traits(h.context, store, traits));
    return ({ offset, element }, row) =>
      h.word(at + offset) + row * element.array.BYTES_PER_ELEMENT;
  }

  private readRows(
    want: readonly Name[],
    out: object,
    first: number,
    rows: number,
  ): Record<string, e.TypedArray> {
    const h = this.heap;
    const result = out as Record<string, e.TypedArray>;
    h.during(() => {
      const address = this.locate(h.c.tuff_entities_view);
      for (const name of want) {
        const column = columnOf(layout, name) as ArrayColumn;
        result[name] = h.copyOut(address(column, first), column.element, rows, result[name]);
      }
    });
    return result;
  }

  private writeRows(changes: object, first: number, rows: number): void {
    const h = this.heap;
    h.during(() => {
      // All are checked before any is written.
      const checked = Object.entries(changes).map(([name, values]) => {
        if (name === "id") throw new TypeError("an entity's id cannot be written");
        const column = columnOf(layout, name) as ArrayColumn;
        return { column, from: h.putArray(column.element, 1, values, rows, name) };
      });
      const address = this.locate(h.c.tuff_entities_edit);
      const memory = new Uint8Array(h.c.memory.buffer);
      for (const { column, from } of checked) {
        const size = rows * column.element.array.BYTES_PER_ELEMENT;
        memory.copyWithin(address(column, first), from, from + size);
      }
    });
  }
}
