/* The output arrays of a batch call. */
import { pointAtRows } from "./batches.js";
import * as e from "./elements.js";
import type { Heap } from "./heap.js";

export interface ArrayColumn {
  offset: number;
  element: e.Element;
  width: number;
  /** What it has an element for: each row of the input, or each item found. */
  per: "row" | "item";
  /** It is three pointers and a stride, not one pointer. */
  strided: boolean;
}

interface SingleColumn {
  offset: number;
  size: number;
  read: (h: Heap, at: number) => unknown;
}

export type Column = ArrayColumn | SingleColumn;

/** A C struct that points to output arrays. */
export interface Layout {
  size: number;
  start?: (h: Heap, at: number) => void;
  /** Where a list keeps these two numbers. */
  list?: { capacity: number; count: number };
  columns: Map<string, Column>;
}

const FIRST_CAPACITY = 256;

export function columnOf(layout: Layout, name: string): Column {
  const known = (): string => `one of ${[...layout.columns.keys()].join(", ")}`;
  return layout.columns.get(name) ?? e.wrong("an array's name", known(), name);
}

/** Makes room for the wanted arrays, makes the call and copies them out, into those of `out` that
 *  fit. A list that proves too short is grown, and asked for again. */
export function collect(
  h: Heap,
  layout: Layout,
  want: readonly string[],
  out: object | undefined,
  rows: number,
  items: number,
  call: (at: number) => number,
): object {
  if (!Array.isArray(want)) e.wrong("want", "an array of names", want);
  const { list } = layout;
  const room = list ? (h.capacities.get(layout) ?? FIRST_CAPACITY) : items;
  const at = h.allocate(layout.size);
  layout.start?.(h, at);
  if (list) h.setWord(at + list.capacity, room);

  const columns = want.map((name: string) => columnOf(layout, name));
  const addresses = columns.map((column) => {
    if ("read" in column) {
      h.setWord(at + column.offset, h.allocate(column.size));
      return h.word(at + column.offset);
    }
    const { element, width, per, offset } = column;
    const size = (per === "row" ? rows : room) * width * element.array.BYTES_PER_ELEMENT;
    // A call need not write every row, but it writes every item that it counts.
    const address = list && per === "item" ? h.reserve(size) : h.allocate(size);
    if (column.strided) pointAtRows(h, at + offset, address, element);
    else h.setWord(at + offset, address);
    return address;
  });
  h.check(call(at));

  const count = list ? h.word(at + list.count) : items;
  if (count > room) {
    h.capacities.set(layout, Math.ceil(count * 1.25));
    return collect(h, layout, want, out, rows, items, call);
  }
  const result = (out ?? {}) as Record<string, unknown>;
  if (list) result.count = count;
  columns.forEach((column, i) => {
    const name = want[i] as string;
    if ("read" in column) {
      result[name] = column.read(h, addresses[i]);
    } else {
      const length = (column.per === "row" ? rows : count) * column.width;
      result[name] = h.copyOut(addresses[i], column.element, length, result[name]);
    }
  });
  return result;
}
