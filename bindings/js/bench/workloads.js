/* The world and the rows, as docs/performance.md has them, and the package's call for each. */
import { loadTuff } from "../dist/index.js";

export const ROWS = 65536;
export const SIZE = 512;
export const HEIGHT = 128;
export const HALF = [0.3, 0.9, 0.3];
const MARGIN = 72;

export const tuff = await loadTuff();
const blocks = tuff.createBlocks();
export const world = tuff.createWorld(blocks);
tuff.demoGenerate({ seed: 1n, size: SIZE, villageSize: 0 }, blocks, world);

let seed = 1;
/** From -1 to 1. */
const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1;

/** An array for each axis, from a function that gives each row. */
function axes(Kind, row) {
  const all = { x: new Kind(ROWS), y: new Kind(ROWS), z: new Kind(ROWS) };
  for (let i = 0; i < ROWS; i++) [all.x[i], all.y[i], all.z[i]] = row(i);
  return all;
}

function bearing(rise, length) {
  const [angle, level] = [Math.PI * random(), length * Math.sqrt(1 - rise * rise)];
  return [level * Math.cos(angle), length * rise, level * Math.sin(angle)];
}

const far = SIZE - MARGIN - 1;
const places = tuff.demoStandingPlaces(
  world,
  [MARGIN, 0, MARGIN],
  [far, HEIGHT - 1, far],
  HALF,
  1n,
  ROWS,
);
const around = (shift) =>
  axes(Float64Array, (i) => [0, 1, 2].map((axis) => places[3 * i + axis] + shift(axis)));

/** In the order in which native.c reads them. */
export const rows = {
  center: around(() => 0),
  eye: around((axis) => (axis === 1 ? 0.72 : 0)),
  near: around(() => 2 * random()),
  shifted: around(() => 0.5 * random()),
  direction: axes(Float32Array, () => bearing(random(), 1)),
  motion: axes(Float32Array, () => bearing(0, 4.3 / 20).with(1, -32 / 400)),
};

const { center, eye, near, shifted, direction, motion } = rows;
const boxes = { center: shifted, half: HALF };
const swept = ["flags", "distance", "normal"];
const call = (name, input, want, settings) => {
  const out = {};
  return () => tuff[name](world, input, { want, out, ...settings });
};
const move = (mode) =>
  call("moveBoxes", { center, half: HALF, motion }, ["center", "flags"], {
    mover: { mode, step: 0.6 },
  });

export const workloads = {
  point: call("testPoints", { position: near }, ["flags"]),
  overlap: call("overlapBoxes", boxes, ["flags"]),
  contacts: call("findContacts", boxes, ["row", "cell"]),
  ray: call("castRays", { origin: eye, direction, length: 64 }, [...swept, "cell"]),
  cast: call("castBoxes", { origin: center, direction, length: 4, half: HALF }, swept),
  sphere_cast: call("castSpheres", { origin: center, direction, length: 4, radius: 0.25 }, swept),
  move_axes: move("axes"),
  move_slide: move("slide"),
};
