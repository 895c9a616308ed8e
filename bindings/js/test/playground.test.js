/* A visit in headless Chromium. Keys and clicks are real, but the test steps the frames, so nothing
 * depends on the machine's speed. */
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { openPlayground } from "./browser.js";
import { schemFile, voxFile } from "./support.js";

let visit;
let page;
before(async () => ({ page } = visit = await openPlayground({ width: 800, height: 450 })));
after(() => visit?.close());

const state = () =>
  page.evaluate(() => {
    const { player, aim, rides, crowd, hits, level } = window.playground.game;
    const support = ["lift", "ship"].find((name) => rides?.[name] === player.support);
    const cells = Number(level.world.getInfo().cells);
    return {
      ...player.feet,
      yaw: player.yaw,
      support,
      aim: aim?.cell,
      crowd: crowd.size,
      hits,
      cells,
    };
  });

async function play(seconds, ...keys) {
  for (const key of keys) await page.keyboard.down(key);
  await page.evaluate(
    (frames) => {
      for (let i = 0; i < frames; i++) window.playground.step(1 / 30);
    },
    Math.ceil(30 * seconds),
  );
  for (const key of keys) await page.keyboard.up(key);
  return state();
}

const standAt = (x, y, z, yaw, pitch = 0) =>
  page.evaluate((place) => window.playground.game.player.goTo(place), {
    position: { x, y, z },
    yaw,
    pitch,
  });
const click = (name) => page.getByRole("button", { name, exact: true }).dispatchEvent("click");
const draw = () => page.evaluate(() => window.playground.draw(0));

async function dropFile(name, bytes) {
  await page.evaluate(
    ([name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    [name, [...bytes]],
  );
  await page.waitForFunction(
    (name) => document.getElementById("message").textContent.includes(name),
    name,
    { polling: 50 },
  );
  return page.textContent("#message");
}

test("the crowd's size and the back end can be switched", async () => {
  assert.equal((await state()).crowd, 2000);
  for (const [label, name] of [
    ["Scalar", "scalar"],
    ["SIMD", "wasm"],
  ]) {
    await click(label);
    await play(0.1);
    assert.equal(await page.evaluate(() => window.playground.tuff.backend()), name);
  }
  await draw();
  assert.equal(await page.locator("#stages tr").count(), 6);
  await click("500");
  assert.equal((await state()).crowd, 500);
});

test("walking climbs the terrace's stairs and its ramp", async () => {
  for (const [x, z, yaw] of [
    [129.5 + 1, 103.5, 0],
    [121.5, 98.5, -Math.PI / 2],
  ]) {
    await standAt(x, 58, z, yaw);
    assert.ok(Math.abs((await play(1, "w")).y - 60) < 1e-3);
  }
});

test("sneaking stops at the dock's edge, and a jump leaves the ground", async () => {
  await standAt(123, 83, 120.5, Math.PI / 2);
  assert.equal((await play(1.5, "w", "Shift")).y, 83);
  assert.ok((await play(0.2, "Space")).y > 84);
});

test("digging and building change the aimed cell, with no pointer lock", async () => {
  await standAt(104.5, 58, 104.5, 0);
  await page.mouse.move(500, 60);
  await page.mouse.down();
  await page.mouse.move(500, 250);
  await page.mouse.up();
  const start = await play(0.1);
  assert.equal(start.aim.y, 57);
  assert.equal((await play(0.03, "q")).cells, start.cells - 1);
  assert.equal((await play(0.03, "e")).cells, start.cells);
});

test("the lift carries the player to the dock", async () => {
  await click("Village");
  await click("Lift");
  const halfway = await play(6.5);
  const top = await play(4.5);
  assert.deepEqual([halfway.support, top.support], ["lift", "lift"]);
  assert.ok(halfway.y > 65 && halfway.y < 76 && Math.abs(top.y - 83) < 0.01);
});

test("the ship carries the player, and turns them with it", async () => {
  await click("Ship");
  const start = await play(0.3);
  const end = await play(8);
  assert.deepEqual([start.support, end.support], ["ship", "ship"]);
  assert.ok(end.yaw - start.yaw > 0.5 && Math.hypot(end.x - start.x, end.z - start.z) > 10);
  const seat = await page.evaluate(() => window.playground.game.places.Ship.position);
  assert.ok(Math.hypot(end.x - seat.x, end.z - seat.z) < 0.1);
});

test("a shot hits the crowd", async () => {
  await click("2,000");
  await standAt(104.5, 58, 140, 0, -0.05);
  assert.ok((await play(0.03, "f")).hits > 0);
});

test("a bad file shows Tuff's message, and good ones open", async () => {
  const { cells } = await state();
  assert.match(
    await dropFile("<b>cut.schem", schemFile().subarray(0, 40)),
    /^<b>cut\.schem.*cut off/,
  );
  assert.equal((await state()).cells, cells);
  for (const [name, bytes] of [
    ["row.vox", voxFile()],
    ["floor.schem", schemFile()],
  ]) {
    assert.match(await dropFile(name, bytes), /^Opened/);
    const start = await play(0.1);
    assert.ok(start.cells < 2000);
    assert.equal((await play(0.5)).y, start.y);
  }
  await draw();
});

test("nothing was logged as an error, or fetched from elsewhere", () =>
  assert.deepEqual(visit.problems, []));
