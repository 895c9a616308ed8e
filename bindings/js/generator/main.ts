/* usage: node generator.js CHECKOUT BUILD_FOLDER
 * Writes src/generated from the public headers, and for the linker the list of exports. */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

import { exportedType, MethodWriter, type Method } from "./calls.js";
import { readHeaders, type Call } from "./headers.js";
import { byHand, leftOut } from "./rules.js";
import { Structs } from "./structs.js";
import { camel, handleTypes, pascal, Unbound } from "./types.js";

const [root, build] = process.argv.slice(2);
const generated = `${root}/bindings/js/src/generated`;

/** Leaves an unchanged file alone, so that nothing is rebuilt for it. */
function save(path: string, text: string): void {
  if (!existsSync(path) || readFileSync(path, "utf8") !== text) writeFileSync(path, text);
}

function saveSource(name: string, parts: string[]): void {
  save(`${generated}/${name}.ts`, ["// Generated from the C headers.", ...parts, ""].join("\n"));
}

const files = readdirSync(`${root}/include/tuff`)
  .filter((file) => file.endsWith(".h") && file !== "openmp.h")
  .map((file) => `tuff/${file}`);
const headers = readHeaders(
  [...files, "demo/generate.h"],
  [`${root}/include`, `${build}/tuff/include`, `${root}/tools`],
);
const structs = new Structs(headers);

const methods: Method[] = [];
const unbound: Record<string, string> = {};
const exported: Call[] = [];
for (const call of headers.calls.values()) {
  const isLeftOut = leftOut.some(([pattern]) => pattern.test(call.name));
  if (!isLeftOut || call.name.startsWith("tuff_default_")) exported.push(call);
  if (isLeftOut) continue;
  try {
    if (byHand.test(call.name)) throw new Unbound("it is to be written by hand");
    methods.push(new MethodWriter(structs, call).write());
  } catch (error) {
    if (!(error instanceof Unbound)) throw error;
    unbound[call.name] = error.message;
  }
}

/* What the code written by hand needs. */
for (const [name, struct] of headers.structs) {
  if (/^tuff_(entity_arrays|trait_arrays|drawing)$/.test(name)) structs.layout(struct);
  if (/^tuff_(views|boxes|box|filter|position)$/.test(name)) structs.writer(struct);
  if (/^tuff_(piece_info|chunk|bounds|quat)$/.test(name)) structs.reader(struct);
}

const imports = [
  'import type * as b from "../batches.js";',
  'import type * as e from "../elements.js";',
  'import type * as o from "../objects.js";',
  'import type * as t from "./types.js";',
];
const classes = ["tuff", ...handleTypes].map(pascal).map((owner) => {
  const base = owner === "Tuff" ? "Caller" : "Handle";
  const own = methods.filter((method) => method.owner === owner).map((method) => method.text);
  return `export class ${owner}Calls extends ${base} {\n${own.join("\n")}}\n`;
});
const offsets = [...headers.structs.values()].map(({ name, size, fields }) => {
  const own = fields.map((field) => `${camel(field.name)}: ${field.offset}`).join(", ");
  return `export const ${camel(name)} = { sizeof: ${size}, ${own} } as const;`;
});

mkdirSync(generated, { recursive: true });
saveSource("offsets", offsets);
saveSource("types", [...imports, ...structs.types.values()]);
saveSource("calls", [
  imports.join("\n").replace("import type * as e", "import * as e"),
  'import { cellsBetween, countPositions, countVectors, putPositions, putVectors } from "../batches.js";',
  'import { collect, type Column, type Layout } from "../columns.js";',
  'import { Caller, Handle } from "../handle.js";',
  'import type { Heap } from "../heap.js";',
  'import * as constants from "./constants.js";',
  ...structs.code.values(),
  ...classes,
]);
saveSource(
  "constants",
  [...headers.constants]
    .filter(([name]) => name !== "TUFF_NO_ENTITY")
    .map(([name, value]) => `export const ${name.replace("TUFF_", "")} = ${value};`)
    .concat("export const NO_ENTITY = 0n;"),
);
saveSource("exports", [
  "export interface Exports {",
  "memory: WebAssembly.Memory;",
  "_initialize: () => void;",
  "malloc: (size: number) => number;",
  "free: (at: number) => void;",
  ...exported.map((call) => `${call.name}: ${exportedType(headers, call)};`),
  "}",
]);

const linked = exported.map((call) => call.name);
save(
  `${build}/exports.txt`,
  ["malloc", "free", ...linked].map((name) => `--export=${name}\n`).join(""),
);
save(`${build}/unbound.json`, JSON.stringify(unbound, null, 2));
