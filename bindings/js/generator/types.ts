/* What each C type is in JavaScript. */
import type { Headers, Struct } from "./headers.js";

/** Thrown for a declaration that fits no pattern. */
export class Unbound extends Error {}

export interface Scalar {
  /** Its name in src/elements.ts. */
  element: string;
  bytes: number;
  /** DataView's name for it. */
  access: string;
  js: string;
  /** The typed array that holds many. */
  array: string;
}

function scalar(element: string, bytes: number, access: string, js = "number"): Scalar {
  return { element, bytes, access, js, array: `${element === "i64" ? "Float64" : access}Array` };
}

const u16 = scalar("u16", 2, "Uint16");
const u32 = scalar("u32", 4, "Uint32");
const u64 = scalar("u64", 8, "BigUint64", "bigint");
const i32 = scalar("i32", 4, "Int32");
const scalars: Record<string, Scalar | undefined> = {
  bool: scalar("bool", 1, "Uint8", "boolean"),
  uint8_t: scalar("u8", 1, "Uint8"),
  uint16_t: u16,
  tuff_block: u16,
  uint32_t: u32,
  size_t: u32,
  tuff_layers: scalar("layers", 4, "Uint32"),
  int: i32,
  int32_t: i32,
  int64_t: scalar("i64", 8, "BigInt64"),
  uint64_t: u64,
  tuff_entity: u64,
  float: scalar("f32", 4, "Float32"),
  double: scalar("f64", 8, "Float64"),
};

const handles = ["shape", "blocks", "world", "entities", "scene", "block_table", "prop"];
const packed = ["vec3", "dvec3", "quat", "cell", "chunk", "bounds", "plane"];

export interface Type {
  base: string;
  constant: boolean;
  pointers: number;
  /** Of an array inside a struct. */
  length?: number;
}

export function parse(type: string): Type {
  const length = /\[(\d+)\]/.exec(type);
  return {
    base: /^(?:const )?(\w*)/.exec(type)?.[1] ?? "",
    constant: type.startsWith("const "),
    pointers: type.split("*").length - 1,
    length: length ? Number(length[1]) : undefined,
  };
}

export const camel = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^tuff_/, "")
    .replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
export const pascal = (name: string): string =>
  camel(name).replace(/^./, (letter) => letter.toUpperCase());
export const comment = (doc: string): string => (doc ? `/** ${doc} */\n` : "");
export const scalarOf = (base: string): Scalar | undefined => scalars[base];
export const isHandle = (base: string): boolean => handles.includes(base.slice("tuff_".length));
export const handleTypes = handles.map((name) => `tuff_${name}`);

/** A number or a small struct of like numbers, many of which make a flat typed array. */
export function flatOf(headers: Headers, base: string): (Scalar & { width: number }) | undefined {
  const own = scalarOf(base);
  if (own) return { ...own, width: 1 };
  const struct = headers.structs.get(base);
  if (!struct || !packed.includes(base.slice("tuff_".length))) return undefined;
  const first = flatOf(headers, parse(struct.fields[0].type).base);
  return first && { ...first, width: struct.size / first.bytes };
}

/** Whether it holds no pointer, however deep. */
export function isPlain(headers: Headers, struct: Struct): boolean {
  return struct.fields.every((field) => {
    const { base, pointers } = parse(field.type);
    const inner = headers.structs.get(base);
    return pointers === 0 && (!inner || isPlain(headers, inner));
  });
}

export function defaultCall(headers: Headers, struct: Struct): string | undefined {
  const name = struct.name.replace("tuff_", "tuff_default_");
  return headers.calls.has(name) ? name : undefined;
}

/** An enum's members without the words that they share, such as "slide" and "axes". */
export function memberNames(members: string[]): string[] {
  const split = members.map((member) => member.split("_"));
  const shared = split[0].findIndex((word, i) => split.some((other) => other[i] !== word));
  return split.map((parts) => camel(parts.slice(shared).join("_")));
}
