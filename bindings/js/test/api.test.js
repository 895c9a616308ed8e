import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import * as T from "../dist/index.js";
import { schemFile, source, voxFile } from "./support.js";

const tuff = await T.loadTuff();
const [STONE, SLAB, RAMP, WATER] = [1, 2, 3, 4];
const DOWN = [0, -1, 0];

/** A floor whose top is at 0. */
function setUp(instance = tuff) {
  const blocks = instance.createBlocks();
  blocks.define(STONE, [{}]);
  blocks.define(SLAB, [{ form: "boxes", boxes: [[0, 0, 0, 1, 0.5, 1]] }]);
  blocks.define(RAMP, [{ form: "shape", shape: instance.shapeFromPlanes([-1, 1, 0, 0]) }]);
  blocks.define(WATER, [{ sensor: true, collisionLayers: T.LAYERS_WATER }]);
  const world = instance.createWorld(blocks);
  world.fill([-8, -1, -8], [8, -1, 8], STONE);
  return { blocks, world, entities: instance.createEntities() };
}

const drop = (space, x, z) =>
  tuff.castRay(space, { origin: [x, 5, z], direction: DOWN, length: 9 });

test("SIMD is the default, and a wrong back end is refused with Tuff's message", () => {
  assert.deepEqual([tuff.backends(), tuff.backend()], [["scalar", "wasm"], "wasm"]);
  const refusal = {
    name: "TuffError",
    status: T.ERROR_UNSUPPORTED,
    message: /choose from scalar, wasm/,
  };
  assert.throws(() => tuff.setBackend("avx2"), refusal);
});

test("every form of positions gives the same answer", () => {
  const { world } = setUp();
  const points = [
    { x: -1.5, y: 2, z: 3 },
    { x: 4, y: 3.5, z: -2.5 },
  ];
  const forms = [
    points,
    [
      [-1.5, 2, 3],
      [4, 3.5, -2.5],
    ],
    Float32Array.of(-1.5, 2, 3, 4, 3.5, -2.5),
    Float64Array.of(9, -1.5, 2, 3, 4, 3.5, -2.5).subarray(1),
    { x: [-1.5, 4], y: Float64Array.of(2, 3.5), z: [3, -2.5] },
    { origin: [1, 1, 1], offsets: [-2.5, 1, 2, 3, 2.5, -3.5] },
    { exact: points.map((point) => tuff.positionFromF64(point)) },
  ];
  for (const origin of forms) {
    const hits = tuff.castRays(world, { origin, direction: [DOWN, DOWN], length: 9 });
    assert.deepEqual([...hits.distance, ...hits.cell], [2, 3.5, -2, -1, 3, 4, -1, -3]);
  }
});

test("cells far from the origin come back whole", () => {
  const { world } = setUp();
  const far = [-(2 ** 34) - 3, 0, 2 ** 33 + 5];
  world.setCells([far], [STONE]);
  const origin = [far[0] + 0.5, 3, far[2] + 0.5];
  assert.deepEqual([...tuff.castRays(world, { origin, direction: DOWN, length: 9 }).cell], far);
});

test("only the wanted arrays are made, and given ones are used again", () => {
  const { world } = setUp();
  const out = { distance: new Float32Array(1) };
  const { distance } = out;
  const hits = tuff.castRays(
    world,
    { origin: [0, 3, 0], direction: DOWN, length: 9 },
    { want: ["distance"], out },
  );
  assert.deepEqual(
    [Object.keys(hits), hits.distance === distance, distance[0]],
    [["distance"], true, 3],
  );
  assert.equal(
    tuff.castRays(world, { origin: [], direction: [], length: 1 }, { out }).distance.length,
    0,
  );
});

test("a wrong shape, kind or name is refused and named", () => {
  const { world, blocks } = setUp();
  const rays = { origin: [0, 3, 0], direction: DOWN, length: 9 };
  const cases = [
    [{ ...rays, origin: [0, 3, 0, 1] }, /origin has 4 numbers/],
    [{ ...rays, origin: [[0, 3]] }, /a row of origin has 2 numbers, not 3/],
    [{ ...rays, origin: { x: 0, y: 3, z: 0 } }, /origin must be an array/],
    [{ ...rays, direction: [DOWN, DOWN] }, /direction has 2 rows, but 1 are needed/],
    [{ ...rays, origin: [0, "3", 0] }, /origin must be a number, not "3"/],
    [{ ...rays, length: undefined }, /rays needs length/],
    [{ ...rays, lenght: 3 }, /no field "lenght"/],
    [{ ...rays, ignore: [1] }, /ignore must be a bigint/],
    [null, /rays must be an object/],
  ];
  for (const [bad, message] of cases) assert.throws(() => tuff.castRays(world, bad), message);
  assert.throws(() => tuff.castRays(blocks, rays), /space must be a World/);
  assert.throws(() => tuff.castRays(world, rays, { want: ["depth"] }), /one of flags, distance/);
  assert.throws(() => tuff.castRays(world, rays, { sensors: true }), /no field "sensors"/);
  assert.throws(
    () => tuff.castRays(world, rays, { filter: { unloaded: "halt" } }),
    /one of empty, stop/,
  );
  assert.throws(() => world.setCell([0.5, 0, 0], STONE), /whole number/);
  assert.throws(() => world.setCells([0, 0, 0], Int32Array.of(65537)), /from 0 to 65535/);
  assert.throws(() => world.setCell([0, 0, 0], 99), { status: T.ERROR_NOT_FOUND });
  assert.throws(() => world.getRegion([0, 0, 0], [9999, 9999, 9999]), T.TuffError);
  assert.equal(tuff.castRays(world, { ...rays, origin: [NaN, 0, 0] }).flags[0], T.HIT_INVALID);
  assert.equal(tuff.castRay(world, rays).distance, 3);
});

test("arrays outlive the memory's growth", async () => {
  const own = await T.loadTuff(readFileSync(source("dist/tuff.wasm")));
  const { world, entities } = setUp(own);
  entities.add([{ center: [1, 2, 3] }]);
  const rows = entities.read();
  const first = own.castRays(world, { origin: [0, 3, 0], direction: DOWN, length: 9 });
  const before = own.heap.c.memory.buffer.byteLength;
  const fill = (Kind, row) => new Kind(3 * 300000).map((_, i) => row[i % 3]);
  const many = own.castRays(world, {
    origin: fill(Float64Array, [0, 4, 0]),
    direction: fill(Float32Array, DOWN),
    length: 9,
  });
  assert.ok(own.heap.c.memory.buffer.byteLength > before);
  assert.deepEqual(
    [first.distance[0], rows.y[0], many.distance.every((distance) => distance === 4)],
    [3, 2, true],
  );
  assert.throws(() => drop(world, 0, 0), /another loadTuff/);
});

test("objects may be destroyed in any order", () => {
  const { world, blocks } = setUp();
  blocks.destroy();
  blocks.destroy();
  setUp();
  assert.equal(drop(world, 0, 0).distance, 5);
  world.destroy();
  assert.throws(() => drop(world, 0, 0), /has been destroyed/);

  const scene = tuff.sceneRead(voxFile());
  const copy = tuff.createWorld(scene.blocks);
  copy.copy(scene.world);
  scene.destroy();
  assert.throws(() => scene.world.hash(), /has been destroyed/);
  assert.equal(copy.getInfo().solidCells, 3n);
});

test("destroying gives memory back", () => {
  const cycle = () => Object.values(setUp()).forEach((object) => object.destroy());
  cycle();
  const before = tuff.heap.c.memory.buffer.byteLength;
  for (let i = 0; i < 300; i++) cycle();
  assert.ok(tuff.heap.c.memory.buffer.byteLength - before < 1 << 20);
});

test("a list grows to hold all that is found", () => {
  const { world } = setUp();
  const contacts = tuff.findBoxContacts(
    world,
    { center: [0, 0, 0], half: [20, 1, 20] },
    { want: ["block", "stages"] },
  );
  assert.deepEqual(
    [contacts.count, contacts.block.length, contacts.stages.narrowRejected],
    [289, 289, 0n],
  );
  const pierced = tuff.pierceRays(world, {
    origin: [-9, -0.5, 0.5],
    direction: [1, 0, 0],
    length: 3.5,
  });
  assert.deepEqual([[...pierced.entry], [...pierced.distance]], [[1, 2, 3], [3.5]]);
});

test("blocks, regions and chunks read back", () => {
  const { world, blocks } = setUp();
  world.setRegion([0, 0, 0], [2, 0, 0], [SLAB, RAMP, WATER]);
  assert.deepEqual([...world.getRegion([0, 0, 0], [2, 0, 0])], [SLAB, RAMP, WATER]);
  assert.deepEqual([drop(world, 0.5, 0.5).distance, drop(world, 1.25, 0.5).distance], [4.5, 4.75]);
  assert.deepEqual(
    [...world.getChunk(tuff.chunkAt(0, 0, 0)).subarray(0, 4)],
    [SLAB, RAMP, WATER, T.AIR],
  );
  assert.equal(world.chunks().length, 5);
  assert.deepEqual(blocks.listPieces(SLAB)[0].bounds.max, { x: 1, y: 0.5, z: 1 });
  blocks.define(9, [blocks.getPart(RAMP, 0), blocks.getPart(SLAB, 0)]);
  assert.deepEqual([blocks.getInfo(9).pieces, blocks.getPart(9, 2)], [2, undefined]);
  assert.deepEqual(
    [...tuff.readViews(world, { position: [1, 0, 0], min: [-1, 0, 0], max: [0, 0, 0] }).ids],
    [SLAB, RAMP],
  );
  assert.equal(
    tuff.senseBox(world, { center: [2.5, 0.5, 0.5], half: [0.1, 0.1, 0.1] }),
    T.LAYERS_WATER,
  );
  const slab = { center: [0.5, 0.25, 0.5], half: [0.1, 0.1, 0.1] };
  assert.equal(tuff.drawInBox(world, slab, { primitive: "triangles" }).corners.length, 12 * 9);
  assert.equal(tuff.drawInBoxes(world, slab).corners.length, 12 * 6);
});

test("cameras give an image each, in a world each", () => {
  const worlds = [setUp().world, null];
  const down = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
  const cameras = { position: [0, 2, 0, 0, 2, 0], rotations: [down, down], worlds };
  const { distance } = tuff.castCameras(worlds[0], cameras, {
    width: 3,
    height: 2,
    planarDepth: true,
  });
  assert.deepEqual([...distance].map(Math.round), [...Array(6).fill(2), ...Array(6).fill(64)]);
});

test("layers, shapes and meshes", () => {
  assert.equal(
    tuff.layersFormat(tuff.layersParse("only(1, 32)") | 2),
    tuff.layersFormat(tuff.layersWith([1, 2, 32])),
  );
  assert.deepEqual([...tuff.renderFilter(1, [1, 2])], [0, 1]);
  const mesh = tuff.meshRead(
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n",
  );
  const { shape, report } = tuff.shapeConvertMesh(mesh, { mode: "repair" });
  const again = tuff.shapeLoad(tuff.shapeAssemble(tuff.shapeDisassemble(shape.write())));
  assert.deepEqual(
    [report.openEdges, ...again.testPoints([0.1, 0.1, 0.1, 0.6, 0.6, 0.6])],
    [0, T.HIT, 0],
  );
});

test("entities are read and written as copies", () => {
  const { world, entities } = setUp();
  const [a, b] = entities.add([{ center: [0, 3, 0], user: 2n ** 63n }, { center: [0.2, 3, 0] }]);
  assert.throws(() => tuff.findPairs(entities), { status: T.ERROR_STATE });
  entities.commit();
  assert.deepEqual(tuff.findPairs(entities, { want: ["second"] }), {
    count: 1,
    second: BigUint64Array.of(b),
  });
  assert.deepEqual([...tuff.findNeighbors(entities).counts], [1, 1]);
  assert.throws(() => entities.write({ x: [5, 5], y: [1] }), /y has 1 rows, but 2/);
  entities.write({ velocityX: [0, 1] });
  entities.set(a, { gravityScale: 0 });
  for (let i = 0; i < 20; i++) tuff.tickEntities(world, entities);
  assert.deepEqual([entities.get(a).x, entities.get(a).y, entities.get(a).user], [0, 3, 2n ** 63n]);
  assert.ok(
    Math.abs(entities.get(b).x - 1.2) < 1e-4 && entities.get(b).moveFlags & T.MOVE_GROUNDED,
  );
  entities.remove([a]);
  entities.commit();
  assert.throws(() => entities.get(a), { status: T.ERROR_NOT_FOUND });
  const hash = entities.hash();
  entities.restoreIds([b], entities.getHistory());
  entities.commit();
  assert.deepEqual([entities.hash(), entities.getHistory().nextIds.length], [hash, 1]);
});

test("a crowd is parted, and its nearest members are listed", () => {
  const { world, entities } = setUp();
  const ids = entities.add([0, 0.1, 5].map((x) => ({ center: [x, 0.9, 0] })));
  assert.equal(tuff.separateEntities(world, entities), 2);
  const nearest = tuff.findNearest(entities, { position: [6, 1, 0, -3, 1, 0] }, { maxHits: 2 });
  assert.deepEqual([...nearest.found, ...nearest.entity], [2, 2, ids[2], ids[1], ids[0], ids[1]]);
});

test("a ship's grid lasts while anything holds it", () => {
  const { world: grid, blocks, entities } = setUp();
  const prop = tuff.createProp(tuff.shapeFromBoxes([0, 0, 0, 1, 2, 1]), {
    min: [0, 0, 0],
    max: [1, 2, 1],
  });
  const solids = [
    [100, 1, 0],
    [200, 0, 0],
  ].map((center) => ({ kind: "solid", center }));
  const [ship, rock] = entities.addShips(solids, [{ grid, rotation: [0, 1, 0, 0] }, { prop }]);
  entities.commit();
  [grid, blocks, prop].forEach((object) => object.destroy());
  assert.deepEqual(drop(entities, 102.5, 0.5).cell, { x: -3, y: -1, z: -1 });
  assert.equal(entities.getShip(rock).prop.getShape().bounds.max.y, 2);
  const held = entities.getShip(ship).grid;
  entities.destroy();
  setUp();
  assert.equal(held.getInfo().cells, 289n);
});

test("world files open from bytes, and a save comes back the same", () => {
  const scene = tuff.sceneRead(schemFile());
  assert.deepEqual([scene.getInfo().format, scene.world.getInfo().cells], ["schem", 3n]);
  assert.match(scene.blockName(scene.world.getCell([0, 0, 0])), /stone/);
  assert.equal(drop(scene, 0.5, 0.5).distance, 4);
  assert.ok(scene.warnings().every((warning) => warning.length > 0));
  const saved = tuff.saveToMemory({ blocks: scene.blocks, world: scene.world, names: scene });
  assert.equal(tuff.sceneRead(saved).world.hash(), scene.world.hash());
  assert.throws(
    () => tuff.sceneImport({ path: "cut.schem", bytes: schemFile().subarray(0, 40) }),
    /cut\.schem.*cut off/,
  );
  assert.throws(() => tuff.sceneImport({ path: "absent.vox" }), T.TuffError);
});
