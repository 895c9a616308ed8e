import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test from "node:test";

import { loadTuff } from "../dist/index.js";
import { built, source } from "./support.js";

const read = (path) => readFileSync(path, "utf8");

test("every public function has a binding, or a reason to have none", () => {
  const files = readdirSync(source("src")).filter((file) => file.endsWith(".ts"));
  const byHand = files.map((file) => read(source(`src/${file}`))).join("");
  const missing = Object.entries(JSON.parse(read(built("wasm/unbound.json"))))
    .filter(([name]) => !new RegExp(`\\bc\\.${name}\\b`).test(byHand))
    .map(([name, why]) => `${name}: ${why}`);
  assert.deepEqual(missing, [], "add a rule to generator/rules.ts, or write the method in src/");
});

test("the package has the library's version, and its lock file no address", async () => {
  const [major, minor, patch] = JSON.parse(read(source("package.json")))
    .version.split(".")
    .map(Number);
  assert.equal((await loadTuff()).version(), major * 10000 + minor * 100 + patch);
  assert.doesNotMatch(read(source("package-lock.json")), /"resolved"/);
});

test("the tarball installs elsewhere, and runs and types its README's example", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tuff-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8" });
  const tarball = readdirSync(built("")).find((file) => file.endsWith(".tgz"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run("npm", "install", "--offline", "--no-audit", built(tarball));

  const readme = read(join(folder, "node_modules/tuff/README.md"));
  const [, example, output] = /```js\n(.*?)```\s*```text\n(.*?)```/s.exec(readme);
  writeFileSync(join(folder, "example.js"), example);
  assert.equal(run(process.execPath, "example.js"), output);

  writeFileSync(join(folder, "typed.ts"), example);
  run(
    source("node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--skipDefaultLibCheck",
    "typed.ts",
  );
});
