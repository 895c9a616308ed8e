/* Asks Clang what the public headers declare, and how it lies in WebAssembly's memory. */
import { execFileSync } from "node:child_process";

export interface Variable {
  name: string;
  /** As it is written, such as "const tuff_vec3 *". */
  type: string;
  doc: string;
}

export interface Field extends Variable {
  offset: number;
}

export interface Struct {
  name: string;
  doc: string;
  size: number;
  fields: Field[];
}

export interface Call extends Variable {
  parameters: Variable[];
}

export interface Headers {
  structs: Map<string, Struct>;
  /** The members of each named enum. */
  enums: Map<string, string[]>;
  constants: Map<string, number>;
  calls: Map<string, Call>;
}

interface Node {
  kind: string;
  name?: string;
  text?: string;
  type?: { qualType: string };
  inner?: Node[];
}

const isOurs = (name: string): boolean => /^(tuff|demo)_/i.test(name);
const children = (node: Node, kind: string): Node[] =>
  (node.inner ?? []).filter((child) => child.kind === kind);
const words = (node: Node): string => node.text ?? (node.inner ?? []).map(words).join(" ");

function variable(node: Node): Variable {
  return {
    name: node.name ?? "",
    type: (node.type?.qualType ?? "").replace(/\b_Bool\b/, "bool").replace(/\bstruct /, ""),
    doc: children(node, "FullComment").map(words).join(" ").replace(/\s+/g, " ").trim(),
  };
}

export function readHeaders(files: string[], folders: string[]): Headers {
  const includes = files.map((file) => `#include "${file}"\n`).join("");
  const clang = (options: string[], text = ""): string =>
    execFileSync(
      "clang",
      ["--target=wasm32-wasi", ...folders.map((folder) => `-I${folder}`), ...options, "-xc", "-"],
      { input: includes + text, encoding: "utf8", maxBuffer: 1 << 28 },
    );
  const headers: Headers = {
    structs: new Map(),
    enums: new Map(),
    constants: new Map(),
    calls: new Map(),
  };

  /* Each number is a C expression, and what to do with its value. */
  const numbers = new Map<string, (value: number) => void>();
  const addConstant = (name: string): void => {
    numbers.set(name, (value) => headers.constants.set(name, value));
  };
  const macro = /^#define ((?:TUFF|DEMO)_\w*[A-Z0-9]) (?!"|__attr|TUFF_VISIBLE)\S/gm;
  [...clang(["-E", "-dM"]).matchAll(macro)].forEach((match) => addConstant(match[1]));

  const unit = JSON.parse(clang(["-fsyntax-only", "-Xclang", "-ast-dump=json"])) as Node;
  for (const node of unit.inner ?? []) {
    const { name, type, doc } = variable(node);
    if (node.kind === "EnumDecl") {
      const members = children(node, "EnumConstantDecl").map((member) => variable(member).name);
      members.filter(isOurs).forEach(addConstant);
      if (isOurs(name)) headers.enums.set(name, members);
    } else if (node.kind === "RecordDecl" && isOurs(name) && node.inner) {
      const fields = children(node, "FieldDecl").map((at) => ({ ...variable(at), offset: 0 }));
      if (fields.length === 0) continue;
      const struct = { name, doc, size: 0, fields };
      headers.structs.set(name, struct);
      numbers.set(`sizeof(${name})`, (value) => (struct.size = value));
      for (const field of fields) {
        numbers.set(`offsetof(${name}, ${field.name})`, (value) => (field.offset = value));
      }
    } else if (node.kind === "FunctionDecl" && isOurs(name)) {
      headers.calls.set(name, {
        name,
        type: type.slice(0, type.indexOf("(")).trim(),
        doc,
        parameters: children(node, "ParmVarDecl").map(variable),
      });
    }
  }

  /* LLVM's text gives a double in decimal, or as its bits. */
  const table = `const double numbers[] = {${[...numbers.keys()].join(",")}};`;
  const text = clang(["-S", "-emit-llvm", "-o", "-"], table);
  const values = [...text.matchAll(/double ([-\d][^,\]]*)/g)].map(([, value]) =>
    value.startsWith("0x")
      ? Buffer.from(value.slice(2).padStart(16, "0"), "hex").readDoubleBE()
      : Number(value),
  );
  if (values.length !== numbers.size)
    throw new Error("Clang's table of numbers was not understood");
  [...numbers.values()].forEach((store, i) => store(values[i]));
  return headers;
}
