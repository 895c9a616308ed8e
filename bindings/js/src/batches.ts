/* The positions and vectors of a batch, in each form that the kernel takes. */
import * as e from "./elements.js";
import { writeDvec3, writePosition } from "./generated/calls.js";
import { FORM_EXACT, FORM_F32 } from "./generated/constants.js";
import * as offsets from "./generated/offsets.js";
import type { PositionInput } from "./generated/types.js";
import type { Heap } from "./heap.js";

/** x, y and z for one row after another, or an array for each axis. */
export type Vectors = e.Rows | { x: e.Numbers; y: e.Numbers; z: e.Numbers };
/** As vectors, in world coordinates; as floats from an origin; or in the exact form. */
export type Positions =
  Vectors | { origin: e.Vector3; offsets: Vectors } | { exact: readonly PositionInput[] };

const AXES = ["x", "y", "z"] as const;

export function countVectors(value: Vectors, name: string): number {
  if (e.isArray(value)) return e.countRows(value, 3, name);
  if (!e.isArray(value?.x))
    e.wrong(name, "an array of x, y and z for each row, or three arrays", value);
  return value.x.length;
}

export function countPositions(value: Positions, name: string): number {
  if (typeof value !== "object" || !value) e.wrong(name, "an array of positions", value);
  if ("exact" in value) return e.countRows(value.exact, 1, name);
  return countVectors("offsets" in value ? value.offsets : value, name);
}

/** Points a struct of three arrays and a stride at interleaved rows. All four such begin alike. */
export function pointAtRows(h: Heap, at: number, first: number, element: e.Element): void {
  const size = element.array.BYTES_PER_ELEMENT;
  AXES.forEach((axis, i) => h.setWord(at + offsets.vectors[axis], first + i * size));
  h.setWord(at + offsets.vectors.stride, 3 * size);
}

function putAxes(
  h: Heap,
  at: number,
  element: e.Element,
  value: Vectors,
  rows: number,
  name: string,
): void {
  countVectors(value, name);
  if (e.isArray(value))
    return pointAtRows(h, at, h.putArray(element, 3, value, rows, name), element);
  for (const axis of AXES) {
    h.setWord(
      at + offsets.vectors[axis],
      h.putArray(element, 1, value[axis], rows, `${name}.${axis}`),
    );
  }
}

export function putVectors(h: Heap, at: number, value: Vectors, rows: number, name: string): void {
  putAxes(h, at, e.f32, value, rows, name);
}

export function putPositions(
  h: Heap,
  at: number,
  value: Positions,
  rows: number,
  name: string,
): void {
  const { x, form, origin } = offsets.positions;
  countPositions(value, name);
  if ("exact" in value) {
    h.setWord(
      at + x,
      h.putStructs(writePosition, offsets.position.sizeof, value.exact, rows, name),
    );
    h.setWord(at + form, FORM_EXACT);
  } else if ("offsets" in value) {
    putAxes(h, at, e.f32, value.offsets, rows, name);
    writeDvec3(h, at + origin, value.origin, `${name}.origin`);
    h.setWord(at + form, FORM_F32);
  } else {
    putAxes(h, at, e.f64, value, rows, name);
  }
}

/** The cells in a box, both corners included. */
export function cellsBetween(from: e.Vector3, to: e.Vector3): number {
  const corners = [e.vector(from, 3, "a corner"), e.vector(to, 3, "a corner")];
  const sides = AXES.map((axis) => {
    const [a, b] = corners.map((corner) => Number(e.i64.check(corner[axis], "a corner")));
    return Math.abs(a - b) + 1;
  });
  return sides[0] * sides[1] * sides[2];
}
