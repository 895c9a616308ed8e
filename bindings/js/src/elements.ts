/* Checks what callers hand over, so that nothing is silently wrapped, cut or misread. */

export type Numbers = ArrayLike<number>;
export type Vector3 =
  { readonly x: number; readonly y: number; readonly z: number } | ArrayLike<number>;
export type Vector4 =
  | { readonly x: number; readonly y: number; readonly z: number; readonly w: number }
  | ArrayLike<number>;
/** Rows of several numbers each: one after another in a flat array, or an array of rows. */
export type Rows = Numbers | readonly Vector3[] | readonly Vector4[];
/** A string is taken as UTF-8. */
export type Bytes = ArrayBufferView | ArrayBuffer | string;

export interface TypedArray {
  readonly length: number;
  [index: number]: number | bigint;
  set(values: ArrayLike<unknown>): void;
  subarray(begin: number, end: number): this;
}

interface ArrayKind<A> {
  new (length: number): A;
  new (buffer: ArrayBuffer, offset: number, length: number): A;
  readonly BYTES_PER_ELEMENT: number;
}

/** One of C's kinds of number. */
export interface Element<A extends TypedArray = TypedArray, V = number | bigint> {
  /** The array that holds it in the module's memory. */
  array: ArrayKind<A>;
  /** Gives the value that the module takes, or throws. */
  check(value: unknown, name: string): V;
}

export function wrong(name: string, wanted: string, value: unknown): never {
  const shown = typeof value === "object" && value ? "an object of another kind" : String(value);
  throw new TypeError(
    `${name} must be ${wanted}, not ${typeof value === "string" ? `"${shown}"` : shown}`,
  );
}

export function missing(name: string, field: string): never {
  throw new TypeError(`${name} needs ${field}`);
}

function checkNumber(value: unknown, name: string): number {
  return typeof value === "number" ? value : wrong(name, "a number", value);
}

function checkInteger(value: unknown, name: string, min: number, max: number): number {
  const number = checkNumber(value, name);
  if (Number.isInteger(number) && number >= min && number <= max) return number;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${number}`);
}

function integer<A extends TypedArray>(
  array: ArrayKind<A>,
  min: number,
  max: number,
): Element<A, number> {
  return { array, check: (value, name) => checkInteger(value, name, min, max) };
}

export const u8 = integer<Uint8Array>(Uint8Array, 0, 0xff);
export const u16 = integer<Uint16Array>(Uint16Array, 0, 0xffff);
export const u32 = integer<Uint32Array>(Uint32Array, 0, 0xffffffff);
export const i32 = integer<Int32Array>(Int32Array, -0x80000000, 0x7fffffff);
/** JavaScript's bit operators give a negative number for a set with layer 32. */
export const layers = integer<Uint32Array>(Uint32Array, -0x80000000, 0xffffffff);
export const f32: Element<Float32Array, number> = { array: Float32Array, check: checkNumber };
export const f64: Element<Float64Array, number> = { array: Float64Array, check: checkNumber };
export const bool: Element<Uint8Array, number> = {
  array: Uint8Array,
  check: (value, name) =>
    Number(typeof value === "boolean" ? value : wrong(name, "true or false", value)),
};
/** Cells, which JavaScript holds as plain numbers. */
export const i64: Element<BigInt64Array, bigint> = {
  array: BigInt64Array,
  check: (value, name) =>
    BigInt(checkInteger(value, name, Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER)),
};
export const u64: Element<BigUint64Array, bigint> = {
  array: BigUint64Array,
  check: (value, name) =>
    typeof value === "bigint" && value === BigInt.asUintN(64, value)
      ? value
      : wrong(name, "a bigint from 0 to 2^64 - 1", value),
};

export function member(members: Map<string, number>, value: unknown, name: string): number {
  if (typeof value === "number") return i32.check(value, name);
  return (
    members.get(value as string) ?? wrong(name, `one of ${[...members.keys()].join(", ")}`, value)
  );
}

export function nameOf<Name>(members: Map<Name, number>, value: number): Name {
  for (const [name, own] of members) if (own === value) return name;
  throw new RangeError(`${value} has no name`);
}

/** Refuses a misspelt field, which would otherwise be left at its default. */
export function checkFields(value: unknown, known: Set<string>, name: string): void {
  if (typeof value !== "object" || !value) wrong(name, "an object", value);
  for (const key in value) {
    if (!known.has(key)) {
      throw new TypeError(`${name} has no field "${key}"; there are ${[...known].join(", ")}`);
    }
  }
}

export function isArray(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

type Parts = Record<"x" | "y" | "z" | "w", unknown>;

export function vector(value: unknown, width: number, name: string): Parts {
  if (typeof value !== "object" || !value) wrong(name, `a vector of ${width} numbers`, value);
  if (!isArray(value)) return value as Parts;
  if (value.length !== width)
    throw new RangeError(`${name} has ${value.length} numbers, not ${width}`);
  return { x: value[0], y: value[1], z: value[2], w: value[3] };
}

const isNested = (values: ArrayLike<unknown>, width: number): boolean =>
  width > 1 && typeof values[0] === "object";

export function countRows(values: unknown, width: number, name: string): number {
  if (!isArray(values)) wrong(name, "an array", values);
  if (isNested(values, width)) return values.length;
  if (values.length % width === 0) return values.length / width;
  throw new RangeError(`${name} has ${values.length} numbers, which is no multiple of ${width}`);
}

/** The numbers of exactly `rows` rows, one after another. */
export function flatten(
  values: unknown,
  width: number,
  rows: number,
  name: string,
): ArrayLike<unknown> {
  const count = countRows(values, width, name);
  if (count !== rows) throw new RangeError(`${name} has ${count} rows, but ${rows} are needed`);
  const list = values as ArrayLike<unknown>;
  if (!isNested(list, width)) return list;
  return Array.from(list).flatMap((row) => {
    const parts = vector(row, width, `a row of ${name}`);
    if (isArray(row)) return Array.from(row);
    if (width > 4) wrong(`a row of ${name}`, `an array of ${width} numbers`, row);
    return [parts.x, parts.y, parts.z, parts.w].slice(0, width);
  });
}

export function bytesOf(value: unknown, name: string): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) wrong(name, "bytes or a string", value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}
