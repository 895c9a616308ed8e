import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import test from "node:test";

import { loadTuff } from "../dist/index.js";
import { built, source } from "./support.js";

const recording = JSON.parse(readFileSync(built("recording.json"), "utf8"));
const input = (name, Kind) =>
  new Kind(Uint8Array.from(Buffer.from(recording[`input.${name}`], "hex")).buffer);

function play(tuff) {
  const blocks = tuff.createBlocks();
  const world = tuff.createWorld(blocks);
  const entities = tuff.createEntities();
  const space = { world, entities };
  tuff.demoGenerate({ seed: 3n, size: 64, villageSize: 48 }, blocks, world);
  const [center, direction] = [input("place", Float64Array), input("heading", Float32Array)];
  const kinds = input("kind", Uint8Array);
  const row = (array, i) => array.subarray(3 * i, 3 * i + 3);
  const ignore = entities.add(
    Array.from(kinds, (_, i) => ({ center: row(center, i), velocity: row(direction, i) })),
  );
  entities.commit();

  const mover = { step: 0.6 };
  const sizes = { half: [0.25, 0.5, 0.125], radius: 0.25, axis: [0.125, 0.5, 0] };
  const rotations = input("turn", Float32Array);
  const outputs = {
    rays: tuff.castRays(space, { origin: center, direction, length: 40, ignore }),
    colliders: tuff.castColliders(space, {
      center,
      kinds,
      ...sizes,
      rotations,
      direction,
      length: 6,
      ignore,
    }),
    distances: tuff.findDistances(world, { position: center }),
    contacts: tuff.findContacts(space, { center, half: [0.75, 1, 0.75] }),
    moves: tuff.moveBoxes(world, { center, half: [0.3, 0.9, 0.3], motion: direction }, { mover }),
  };
  for (let i = 0; i < recording.tickCount; i++) tuff.tickEntities(world, entities, { mover });
  return {
    ...outputs,
    ticks: { ...entities.read(), hashes: BigUint64Array.of(world.hash(), entities.hash()) },
  };
}

for (const backend of ["scalar", "wasm"]) {
  test(`${backend} gives the native library's bits for a recorded run`, async () => {
    const tuff = await loadTuff();
    tuff.setBackend(backend);
    const outputs = play(tuff);
    const keys = Object.keys(recording).filter((key) => /^(?!input)\w+\./.test(key));
    assert.equal(keys.length, 28);
    for (const key of keys) {
      const [group, name] = key.split(".");
      const array =
        name === "cell" ? BigInt64Array.from(outputs[group].cell, BigInt) : outputs[group][name];
      assert.ok(
        Buffer.from(array.buffer).equals(Buffer.from(recording[key], "hex")),
        `${key} differs`,
      );
    }
  });
}

test("both back ends give the golden hash", () => {
  const run = spawnSync(process.execPath, [source("test/run-wasi.js"), built("wasm/golden.wasm")], {
    encoding: "utf8",
  });
  assert.match(run.stdout, /^scalar +(0x\w+)\nwasm +\1\n$/);
  assert.equal(run.status, 0, run.stderr);
});
