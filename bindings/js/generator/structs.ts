/* Writes the types of the structs, and the code that moves them to and from the module's memory.
 * Each is made when it is first asked for. */
import type { Field, Headers, Struct } from "./headers.js";
import { afterField, fieldRules, plurals, zeroByDefault, type FieldRule } from "./rules.js";
import * as types from "./types.js";
import { camel, comment, parse, pascal, scalarOf, Unbound } from "./types.js";

/** A JavaScript expression or statement, with the type of the value that it takes or gives. */
export interface Code {
  type: string;
  text: string;
}

const ruleOf = (struct: Struct, field: Field): FieldRule =>
  fieldRules[`${struct.name}.${field.name}`] ?? fieldRules[`*.${field.name}`] ?? {};
const isOwnSize = (struct: Struct, field: Field): boolean =>
  field === struct.fields[0] && field.name === "size";
const isVector = (struct: Struct): boolean =>
  /^xyzw?$/.test(struct.fields.map((field) => field.name).join(""));

export class Structs {
  readonly types = new Map<string, string>();
  readonly code = new Map<string, string>();

  constructor(readonly headers: Headers) {}

  /** Checks a number, a boolean or a member of an enum, and gives what the module takes. */
  toScalar(base: string, value: string, name: string): Code | undefined {
    const scalar = scalarOf(base);
    if (scalar) return { type: scalar.js, text: `e.${scalar.element}.check(${value}, "${name}")` };
    if (!this.headers.enums.has(base)) return undefined;
    const type = `t.${this.enumeration(base)} | number`;
    return { type, text: `e.member(${camel(base)}Members, ${value}, "${name}")` };
  }

  /** The reverse, for a value that the module returned. */
  fromScalar(base: string, value: string): Code | undefined {
    const scalar = scalarOf(base);
    if (this.headers.enums.has(base)) {
      const type = `t.${this.enumeration(base)}`;
      return { type, text: `e.nameOf(${camel(base)}Members, ${value})` };
    }
    if (!scalar) return undefined;
    const conversions: Record<string, string | undefined> = {
      bool: `${value} !== 0`,
      u32: `${value} >>> 0`,
      layers: `${value} >>> 0`,
      u64: `BigInt.asUintN(64, ${value})`,
      i64: `Number(${value})`,
    };
    return { type: scalar.js, text: conversions[scalar.element] ?? value };
  }

  /** Copies an array in, and gives its address. `rows` is the length that it must have. */
  putArray(type: string, value: string, name: string, rows: string, width?: number): Code {
    const { base, pointers } = parse(type);
    const flat = types.flatOf(this.headers, base);
    const struct = this.headers.structs.get(base);
    const rest = `${value}, ${rows}, "${name}"`;
    if (types.isHandle(base) && pointers === 2) {
      const text = `h.putHandles("${pascal(base)}", ${rest})`;
      return { type: `readonly (o.${pascal(base)} | null)[]`, text };
    }
    if (flat && pointers === 1) {
      const wide = width ?? flat.width;
      const js = flat.js === "bigint" ? "ArrayLike<bigint>" : wide > 1 ? "e.Rows" : "e.Numbers";
      return { type: js, text: `h.putArray(e.${flat.element}, ${wide}, ${rest})` };
    }
    if (!struct || pointers !== 1) throw new Unbound(`${name} is a ${type}`);
    const text = `h.putStructs(write${pascal(base)}, ${struct.size}, ${rest})`;
    return { type: `readonly ${this.writer(struct)}[]`, text };
  }

  /** The length of such an array. */
  countOf(type: string, value: string, name: string, width?: number): string {
    const wide = width ?? types.flatOf(this.headers, parse(type).base)?.width ?? 1;
    return `e.countRows(${value}, ${wide}, "${name}")`;
  }

  /** Makes `write<Name>(h, at, value, name)`, for zeroed memory, and gives the type that it takes. */
  writer(struct: Struct): string {
    const name = pascal(struct.name);
    const type = isVector(struct) ? `e.Vector${struct.fields.length}` : `t.${name}Input`;
    if (this.code.has(`write${name}`)) return type;
    const head = `export function write${name}(h: Heap, at: number, value: ${type}, name: string): void`;
    const body = isVector(struct) ? this.writeVector(struct) : this.writeFields(struct);
    this.code.set(`write${name}`, `${head} {\n${body}}\n`);
    return type;
  }

  /** Makes `read<Name>(h, at)`, and gives the type that it returns. */
  reader(struct: Struct): string {
    const name = pascal(struct.name);
    if (this.code.has(`read${name}`)) return `t.${name}`;
    const fields = struct.fields.filter((field) => !isOwnSize(struct, field));
    const codes = fields.map((field) => this.readValue(field.type, `at + ${field.offset}`));
    const members = fields.map((f, i) => `${comment(f.doc)}${camel(f.name)}: ${codes[i].type};\n`);
    const values = fields.map((field, i) => `${camel(field.name)}: ${codes[i].text},\n`);
    this.declare(name, struct.doc, members);
    this.code.set(
      `read${name}`,
      `export function read${name}(h: Heap, at: number): t.${name} {\nreturn {\n${values.join("")}};\n}\n`,
    );
    return `t.${name}`;
  }

  readValue(type: string, at: string): Code {
    const { base, pointers, length } = parse(type);
    const scalar = scalarOf(base);
    const struct = this.headers.structs.get(base);
    if (length && scalar) {
      const items = Array.from({ length }, (_, i) => {
        return this.readValue(base, `${at} + ${i * scalar.bytes}`).text;
      });
      return { type: "number[]", text: `[${items.join(", ")}]` };
    }
    const code = this.fromScalar(base, `h.data.get${scalar?.access ?? "Int32"}(${at}${end(base)})`);
    if (pointers > 0 || length) throw new Unbound(`a ${type} cannot be read back`);
    if (struct) return { type: this.reader(struct), text: `read${pascal(base)}(h, ${at})` };
    if (!code) throw new Unbound(`a ${type} cannot be read back`);
    return code;
  }

  /** Makes `<name>Layout` for a struct of output arrays, and gives the type that holds them all. */
  layout(struct: Struct): { type: string; usual: string[] } {
    const offset = (name: string): number | undefined =>
      struct.fields.find((field) => field.name === name)?.offset;
    const isList = offset("capacity") !== undefined;
    const columns = this.columns(struct, 0, isList);
    const list = isList
      ? `list: { capacity: ${offset("capacity")}, count: ${offset("count")} },`
      : "";
    const start = types.defaultCall(this.headers, struct);
    const name = camel(struct.name);
    this.declare(
      pascal(struct.name),
      struct.doc,
      columns.map((column) => `${comment(column.doc)}${column.name}: ${column.type};\n`),
    );
    this.code.set(
      name,
      `export const ${name}Layout: Layout = {\nsize: ${struct.size},\n${list}\n` +
        (start ? `start: (h, at) => h.c.${start}(at),\n` : "") +
        `columns: new Map<string, Column>([\n` +
        columns.map((column) => `["${column.name}", { ${column.text} }],\n`).join("") +
        `]),\n};\n`,
    );
    const usual = columns.filter((column) => !column.costly).map((column) => column.name);
    return { type: `t.${pascal(struct.name)}`, usual };
  }

  private columns(
    struct: Struct,
    start: number,
    isList: boolean,
  ): (Code & { name: string; doc: string; costly: boolean })[] {
    return struct.fields.flatMap((field) => {
      const { base, pointers } = parse(field.type);
      const rule = ruleOf(struct, field);
      const inner = this.headers.structs.get(base);
      const vectors = { tuff_positions_out: "tuff_dvec3", tuff_vectors_out: "tuff_vec3" }[base];
      const flat = types.flatOf(this.headers, vectors ?? base);
      const offset = start + field.offset;
      const column = { name: camel(field.name), doc: field.doc, costly: rule.costly ?? false };
      if (pointers === 0 && !vectors) return inner ? this.columns(inner, offset, isList) : [];
      if (base === "size_t" || (inner && !flat)) {
        const { type, text } = this.readValue(base, "at");
        const single = `offset: ${offset}, size: ${inner?.size ?? 4}, read: (h, at) => ${text}`;
        return { ...column, type, text: single };
      }
      if (!flat || pointers > 1)
        throw new Unbound(`${struct.name}.${field.name} is a ${field.type}`);
      const text =
        `offset: ${offset}, element: e.${flat.element}, width: ${flat.width}, ` +
        `per: "${rule.per ?? (isList ? "item" : "row")}", strided: ${vectors !== undefined}`;
      return { ...column, type: flat.array, text };
    });
  }

  private declare(name: string, doc: string, members: string[]): void {
    this.types.set(name, `${comment(doc)}export interface ${name} {\n${members.join("")}}\n`);
  }

  private enumeration(base: string): string {
    const members = this.headers.enums.get(base) ?? [];
    const names = types.memberNames(members);
    const name = pascal(base);
    const entries = names.map((own, i) => `["${own}", ${this.headers.constants.get(members[i])}]`);
    this.types.set(name, `export type ${name} = ${names.map((own) => `"${own}"`).join(" | ")};\n`);
    this.code.set(
      name,
      `export const ${camel(base)}Members = new Map<t.${name}, number>([${entries.join(", ")}]);\n`,
    );
    return name;
  }

  private writeVector(struct: Struct): string {
    const lines = struct.fields.map(({ name, type, offset }) => {
      const { element, access } = scalarOf(type) ?? { element: "", access: "" };
      return `h.data.set${access}(at + ${offset}, e.${element}.check(parts.${name}, name), true);\n`;
    });
    return `const parts = e.vector(value, ${struct.fields.length}, name);\n${lines.join("")}`;
  }

  private writeFields(struct: Struct): string {
    const start = types.defaultCall(this.headers, struct);
    const find = (name: string): Field | undefined => struct.fields.find((f) => f.name === name);
    const read = (name: string): string => `h.data.getUint32(at + ${find(name)?.offset}, true)`;
    const lead = find("count") && struct.fields.find((field) => field.type === "tuff_positions");
    const countOf = (field: Field): Field | undefined =>
      field === lead
        ? find("count")
        : parse(field.type).pointers > 0
          ? find(ruleOf(struct, field).count ?? `${field.name.replace(/s$/, "")}_count`)
          : undefined;
    const counts = struct.fields.map(countOf);
    const fields = struct.fields.filter(
      (field) =>
        !isOwnSize(struct, field) && !ruleOf(struct, field).hidden && !counts.includes(field),
    );

    const members: string[] = [];
    let body = start ? `h.c.${start}(at);\n` : "";
    for (const field of fields) {
      const name = camel(field.name);
      const value = `value.${name}`;
      const count = countOf(field);
      const rows = count ? read(count.name) : (ruleOf(struct, field).length?.(read) ?? "h.rows");
      const code = this.writeField(struct, field, value, rows);
      if (count) {
        const length =
          field === lead
            ? `(h.rows = countPositions(${value}, "${name}"))`
            : code.type === "e.Bytes"
              ? `e.bytesOf(${value}, "${name}").length`
              : this.countOf(field.type, value, name, ruleOf(struct, field).width);
        code.text = `h.setWord(at + ${count.offset}, ${length});\n${code.text}`;
      }
      const plural = find(plurals[field.name] ?? "");
      const isArray = parse(field.type).pointers > 0 || field.type === "tuff_vectors";
      const needed =
        field.type === "tuff_positions" ||
        field.type === "tuff_moves" ||
        (!start &&
          !zeroByDefault.includes(field.name) &&
          (!isArray || /^(direction|motion)$/.test(name)));
      members.push(`${comment(field.doc)}${name}${needed && !plural ? "" : "?"}: ${code.type};\n`);
      body += `if (${value} !== undefined) {\n${code.text}\n}`;
      const excused = plural ? `if (value.${camel(plural.name)} === undefined) ` : "";
      body += needed ? ` else ${excused}e.missing(name, "${name}");\n` : "\n";
      body += afterField[`${struct.name}.${field.name}`]?.(read) ?? "";
    }
    const keys = `${camel(struct.name)}Fields`;
    this.declare(`${pascal(struct.name)}Input`, struct.doc, members);
    this.code.set(
      keys,
      `const ${keys} = new Set(${JSON.stringify(fields.map((f) => camel(f.name)))});\n`,
    );
    return `e.checkFields(value, ${keys}, name);\n${body}`;
  }

  private writeField(struct: Struct, field: Field, value: string, rows: string): Code {
    const { base, pointers, length } = parse(field.type);
    const name = camel(field.name);
    const at = `at + ${field.offset}`;
    const inner = this.headers.structs.get(base);
    const pointer = ({ type, text }: Code): Code => ({ type, text: `h.setWord(${at}, ${text});` });
    if (base === "tuff_positions" || base === "tuff_vectors") {
      const type = pascal(base);
      return { type: `b.${type}`, text: `put${type}(h, ${at}, ${value}, ${rows}, "${name}");` };
    }
    if (pointers === 1 && types.isHandle(base)) {
      const text = `h.handle("${pascal(base)}", ${value}, "${name}")`;
      return pointer({ type: `o.${pascal(base)}`, text });
    }
    if (pointers === 1 && (base === "void" || base === "char")) {
      const type = base === "void" ? "e.Bytes" : "string";
      return pointer({ type, text: `h.putBytes(e.bytesOf(${value}, "${name}"))` });
    }
    if (pointers > 0 && length) {
      const each = Array.from({ length }, (_, i) =>
        this.putArray(field.type, `${value}[${i}]`, name, rows),
      );
      const text = each.map((array, i) => `h.setWord(${at} + ${4 * i}, ${array.text});`).join("\n");
      return { type: `readonly ${each[0].type}[]`, text };
    }
    if (pointers > 0) {
      return pointer(this.putArray(field.type, value, name, rows, ruleOf(struct, field).width));
    }
    if (length) {
      const element = `e.${scalarOf(base)?.element}`;
      return {
        type: "e.Numbers",
        text: `h.copyIn(${at}, ${element}, 1, ${value}, ${length}, "${name}");`,
      };
    }
    if (inner) {
      return {
        type: this.writer(inner),
        text: `write${pascal(base)}(h, ${at}, ${value}, "${name}");`,
      };
    }
    const scalar = this.toScalar(base, value, name);
    if (!scalar) throw new Unbound(`${struct.name}.${field.name} is a ${field.type}`);
    const access = scalarOf(base)?.access ?? "Int32";
    return { type: scalar.type, text: `h.data.set${access}(${at}, ${scalar.text}${end(base)});` };
  }
}

/** DataView's last argument, which says that memory is little-endian. */
const end = (base: string): string => (scalarOf(base)?.bytes === 1 ? "" : ", true");
