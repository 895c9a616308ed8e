/* Writes the method for one C function. */
import type { Call, Headers, Struct, Variable } from "./headers.js";
import { callRules, optionNames, parameterDefaults, type CallRule } from "./rules.js";
import type { Code, Structs } from "./structs.js";
import * as types from "./types.js";
import { camel, comment, parse, pascal, scalarOf, Unbound } from "./types.js";

export interface Method {
  /** The class that it belongs to. */
  owner: string;
  name: string;
  text: string;
}

/** The function as WebAssembly exports it: a struct is an address, and a returned one comes first. */
export function exportedType(headers: Headers, call: Call): string {
  const js = (type: string): string =>
    type === "void" ? type : scalarOf(type)?.access.startsWith("Big") ? "bigint" : "number";
  const parameters = call.parameters.map(({ name, type }) => `${camel(name)}: ${js(type)}`);
  return headers.structs.has(call.type)
    ? `(${["result: number", ...parameters].join(", ")}) => void`
    : `(${parameters.join(", ")}) => ${js(call.type)}`;
}

export class MethodWriter {
  private readonly headers: Headers;
  private readonly rule: CallRule;
  private readonly receiver: Variable | undefined;
  private readonly inputs: { name: string; type: string; fallback?: string }[] = [];
  private readonly options: { name: string; type: string }[] = [];
  private readonly outputs: (Code & { name: string })[] = [];
  private readonly lines: string[] = [];
  /** The argument for each C parameter. */
  private readonly passed = new Map<Variable, string>();
  private columns: Struct | undefined;

  constructor(
    private readonly structs: Structs,
    private readonly call: Call,
  ) {
    this.headers = structs.headers;
    this.rule = callRules[call.name] ?? {};
    const prefix = types.handleTypes.find((type) => call.name.startsWith(`${type}_`));
    this.receiver = call.parameters.find(({ type }) => {
      return parse(type).base === prefix && parse(type).pointers === 1;
    });
  }

  write(): Method {
    const { call, receiver } = this;
    if (this.parameter("capacity")) throw new Unbound("it fills a bare list");
    const isOutput = (parameter: Variable): boolean => {
      const { base, constant, pointers } = parse(parameter.type);
      if (types.isHandle(base)) return pointers === 2 && !constant;
      if (base === "tuff_context" || parameter.name === this.rule.updates) return false;
      return pointers > 0 && (!constant || parameter.name === "out");
    };
    this.countRows();
    for (const parameter of call.parameters) {
      if (!this.passed.has(parameter) && !isOutput(parameter)) this.addInput(parameter);
    }
    call.parameters.filter(isOutput).forEach((parameter) => this.addOutput(parameter));

    const owner = receiver ? parse(receiver.type).base : "tuff";
    const name = camel(
      receiver
        ? call.name.slice(owner.length + 1)
        : call.name.replace(/^tuff_context_/, "").replace(/^tuff_(.*)_create$/, "create_$1"),
    );
    const { generic, result } = this.addCall();
    const doc = comment(`${call.doc} C: ${call.name}().`.trim());
    const body = `const h = this.heap, mark = h.enter();\ntry {\n${this.lines.join("\n")}\n} finally {\nh.leave(mark);\n}`;
    const text = `${doc}${name}${generic}(${this.signature()}): ${result} {\n${body}\n}\n`;
    return { owner: pascal(owner), name, text };
  }

  private parameter(name: string): Variable | undefined {
    return this.call.parameters.find((parameter) => parameter.name === name);
  }

  private signature(): string {
    const parts = this.inputs.map(({ name, type, fallback }, i) => {
      const trailing = this.inputs.slice(i).every((input) => input.fallback);
      return `${name}: ${type}${trailing ? ` = ${fallback}` : ""}`;
    });
    const options = this.options.map(({ name, type }) => `${name}?: ${type}`).join("; ");
    return [...parts, ...(options ? [`settings: { ${options} } = {}`] : [])].join(", ");
  }

  /** Finds how long the call's arrays are. A batch among its inputs says so later. */
  private countRows(): void {
    const { parameters } = this.call;
    const count = this.parameter("count");
    const isArray = ({ type }: Variable): boolean => {
      const { base, constant, pointers } = parse(type);
      return type === "tuff_vectors" || (constant && pointers > (types.isHandle(base) ? 1 : 0));
    };
    const first = count && parameters.find(isArray);
    const store = parameters.find(({ type }) => parse(type).base === "tuff_entities");
    const hasPlace = parameters.some(({ type }) =>
      this.headers.structs.get(parse(type).base)?.fields.some((field) => field.name === "ignore"),
    );
    let rows = this.rule.count;
    if (!rows && first) {
      const name = camel(first.name);
      rows =
        first.type === "tuff_vectors"
          ? `countVectors(${name}, "${name}")`
          : this.structs.countOf(first.type, name, name);
    } else if (!rows && count) {
      rows = `e.u32.check(count, "count")`;
    } else if (store && !hasPlace && !this.isSpace(store) && parse(store.type).pointers === 1) {
      const needsRows = parameters.some((p) => p !== store && /^(ids|def|out)$/.test(p.name));
      if (needsRows) rows = `h.countEntities(${store === this.receiver ? "this" : store.name})`;
    }
    if (rows) this.lines.push(`h.rows = ${rows};`);
    if (count && (first || this.rule.count)) this.passed.set(count, "h.rows");
  }

  /** Whether it is one of the world and the entities that a query asks together. */
  private isSpace(parameter: Variable): boolean {
    const both = [this.parameter("world"), this.parameter("entities")];
    return both.includes(parameter) && both.every((part) => part?.type.startsWith("const "));
  }

  private pass(parameter: Variable, text: string): void {
    const local = `c${pascal(parameter.name)}`;
    this.lines.push(`const ${local} = ${text};`);
    this.passed.set(parameter, local);
  }

  private take(parameter: Variable, { type, text }: Code): void {
    const struct = this.headers.structs.get(parse(parameter.type).base);
    const needed = struct && !types.defaultCall(this.headers, struct);
    const fallback = needed ? undefined : parameterDefaults[parameter.name];
    this.inputs.push({ name: camel(parameter.name), type, fallback });
    this.pass(parameter, text);
  }

  private addInput(parameter: Variable): void {
    const { base, pointers } = parse(parameter.type);
    const name = camel(parameter.name);
    const struct = this.headers.structs.get(base);
    const scalar = pointers === 0 && this.structs.toScalar(base, name, name);
    const next = this.call.parameters.at(this.call.parameters.indexOf(parameter) + 1);
    const hasArrays = this.parameter("count") ?? this.rule.count;
    if (base === "tuff_context") {
      this.passed.set(parameter, "h.context");
    } else if (this.isSpace(parameter)) {
      if (name === "world") this.inputs.push({ name: "space", type: "o.Space" });
      this.pass(parameter, `h.partOf(space, "${pascal(base)}")`);
    } else if (types.isHandle(base) && pointers === 1) {
      const kind = pascal(base);
      const optional = name === "world" && this.parameter("entities") !== undefined;
      const text = `h.handle("${kind}", ${parameter === this.receiver ? "this" : name}, "${name}")`;
      if (parameter === this.receiver) this.pass(parameter, text);
      else if (optional)
        this.take(parameter, { type: `o.${kind} | null`, text: `world === null ? 0 : ${text}` });
      else this.take(parameter, { type: `o.${kind}`, text });
    } else if (scalar) {
      this.take(parameter, scalar);
    } else if (base === "void" || base === "char") {
      this.lines.push(`const ${name}Bytes = e.bytesOf(${name}, "${name}");`);
      const type = base === "void" ? "e.Bytes" : "string";
      this.take(parameter, { type, text: `h.putBytes(${name}Bytes)` });
      if (next?.name.endsWith("size")) this.passed.set(next, `${name}Bytes.length`);
      else if (base === "void") throw new Unbound(`${name} has no size`);
    } else if (base === "tuff_vectors" && struct) {
      this.take(parameter, { type: "b.Vectors", text: `h.allocate(${struct.size})` });
      this.lines.push(`putVectors(h, c${pascal(parameter.name)}, ${name}, h.rows, "${name}");`);
    } else if (pointers > 0 && (hasArrays || !struct)) {
      this.take(parameter, this.structs.putArray(parameter.type, name, name, "h.rows"));
    } else if (struct) {
      this.addStruct(parameter, struct);
    } else {
      throw new Unbound(`${name} is a ${parameter.type}`);
    }
  }

  private addStruct(parameter: Variable, struct: Struct): void {
    const name = camel(parameter.name);
    const type = this.structs.writer(struct);
    const put = (value: string): string =>
      `h.putStruct(write${pascal(struct.name)}, ${struct.size}, ${value}, "${name}")`;
    if (optionNames.includes(name)) {
      this.options.push({ name, type });
      this.pass(parameter, `settings.${name} === undefined ? 0 : ${put(`settings.${name}`)}`);
      return;
    }
    this.take(parameter, { type, text: put(name) });
    if (parameter.name === this.rule.updates) {
      this.outputs.push({
        name,
        ...this.structs.readValue(struct.name, `c${pascal(parameter.name)}`),
      });
    }
  }

  private addOutput(parameter: Variable): void {
    const { base, pointers } = parse(parameter.type);
    const at = `c${pascal(parameter.name)}`;
    const struct = this.headers.structs.get(base);
    const flat = types.flatOf(this.headers, base);
    const name =
      parameter.name === "out" && types.isHandle(base) ? camel(base) : camel(parameter.name);
    const output = (bytes: string | number, type: string, text: string): void => {
      this.pass(parameter, `h.allocate(${bytes})`);
      this.outputs.push({ name, type, text });
    };
    if (types.isHandle(base)) {
      const text = `h.adopt("${pascal(base)}", h.word(${at}))`;
      output(4, `o.${pascal(base)}`, this.rule.keeps ? `h.keepGiven(${text})` : text);
    } else if (base === "tuff_buffer") {
      if (name === "text") output(8, "string", `new TextDecoder().decode(h.takeBuffer(${at}))`);
      else output(8, "Uint8Array", `h.takeBuffer(${at})`);
    } else if (base === "char") {
      const sizes = [...this.headers.constants].filter(([key]) => key.endsWith("_TEXT_SIZE"));
      output(Math.max(...sizes.map(([, size]) => size)), "string", `h.string(${at})`);
    } else if (flat && pointers === 1 && /(s|accepted|translation)$/.test(name)) {
      const length = `h.rows * ${flat.width}`;
      output(
        `${length} * ${flat.bytes}`,
        flat.array,
        `h.copyOut(${at}, e.${flat.element}, ${length})`,
      );
    } else if (struct && !types.isPlain(this.headers, struct) && !this.columns) {
      this.columns = struct;
      this.passed.set(parameter, "at");
    } else if (pointers === 1) {
      const { type, text } = this.structs.readValue(base, at);
      const start = struct && types.defaultCall(this.headers, struct);
      output(struct?.size ?? 8, type, text);
      if (start) this.lines.push(`h.c.${start}(${at});`);
    } else {
      throw new Unbound(`${name} is a ${parameter.type}`);
    }
  }

  /** Adds the call itself and the return. */
  private addCall(): { generic: string; result: string } {
    const { call, outputs, lines, rule } = this;
    const returned = this.headers.structs.get(call.type);
    const passed = call.parameters.map((parameter) => this.passed.get(parameter));
    const text = `h.c.${call.name}(${[...(returned ? ["result"] : []), ...passed].join(", ")})`;
    const scalar = this.structs.fromScalar(call.type, text);
    let generic = "";
    let columns: string | undefined;
    let orNothing = "";
    if (this.columns) {
      const { type, usual } = this.structs.layout(this.columns);
      const want = rule.want ?? usual;
      const isList = this.columns.fields.some((field) => field.name === "capacity");
      generic = `<K extends keyof ${type} = ${want.map((name) => `"${name}"`).join(" | ") || "never"}>`;
      columns = `Pick<${type}, K>${isList ? " & { count: number }" : ""}`;
      this.options.push(
        { name: "want", type: "readonly K[]" },
        { name: "out", type: `Partial<${type}>` },
      );
      const sizes = `${rule.rows ?? "h.rows"}, ${rule.items ?? "0"}`;
      lines.push(
        `const columns = collect(h, ${camel(this.columns.name)}Layout, ` +
          `settings.want ?? ${JSON.stringify(want)}, settings.out, ${sizes}, (at) => ${text}) as ${columns};`,
      );
    } else if (returned) {
      lines.push(`const result = h.allocate(${returned.size});`, `${text};`);
      outputs.push({ name: "result", ...this.structs.readValue(call.type, "result") });
    } else if (call.type === "tuff_status") {
      lines.push(`h.check(${text});`);
    } else if (call.type === "const char *") {
      lines.push(`const result = ${text};`, "if (result === 0) return undefined;");
      outputs.push({ name: "result", type: "string", text: "h.string(result)" });
      orNothing = " | undefined";
    } else if (outputs.length > 0 && call.type === "bool") {
      lines.push(`if (${text} === 0) return undefined;`);
      orNothing = " | undefined";
    } else if (outputs.length > 0 || call.type === "void") {
      lines.push(`${text};`);
    } else if (scalar) {
      outputs.push({ name: "result", ...scalar });
    } else {
      throw new Unbound(`it returns a ${call.type}`);
    }
    if (this.options.length > 0) {
      const names = JSON.stringify(this.options.map((option) => option.name));
      const key = `${this.options.map((option) => option.name).join("_")}Settings`;
      this.structs.code.set(key, `const ${key} = new Set(${names});\n`);
      lines.unshift(`e.checkFields(settings, ${key}, "the settings");`);
    }

    const members = outputs.map(({ name, type }) => `${name}: ${type}`).join("; ");
    const values = `{ ${outputs.map(({ name, text }) => `${name}: ${text}`).join(", ")} }`;
    if (columns) {
      lines.push(`return ${members ? `Object.assign(columns, ${values})` : "columns"};`);
      return { generic, result: members ? `${columns} & { ${members} }` : columns };
    }
    if (outputs.length === 0) return { generic, result: "void" };
    lines.push(`return ${outputs.length > 1 ? values : outputs[0].text};`);
    return {
      generic,
      result: (outputs.length > 1 ? `{ ${members} }` : outputs[0].type) + orNothing,
    };
  }
}
