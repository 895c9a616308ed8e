/* The same rays and moves, one at a time, in other packages and in Tuff's one-item calls. Each
 * writes one number for each row: a distance, or the X at which a box ends. */
import RAPIER from "@dimforge/rapier3d-compat";
import raycast from "fast-voxel-raycast";
import sweep from "voxel-aabb-sweep";

import { HALF, HEIGHT, ROWS, rows, SIZE, tuff, world } from "./workloads.js";

const { center, eye, direction, motion } = rows;
const cells = Uint8Array.from(world.getRegion([0, 0, 0], [SIZE - 1, HEIGHT - 1, SIZE - 1]));
/** No query reaches the world's sides. */
const getVoxel = (x, y, z) => (y >= 0 && y < HEIGHT ? cells[(y * SIZE + z) * SIZE + x] : 0);

function fastVoxelRaycast(out) {
  const [from, along, point, normal] = [
    [0.5, 0, 0],
    [0.5, 0, 0],
    [0.5, 0, 0],
    [0, 0, 0],
  ];
  for (let i = 0; i < out.length; i++) {
    from[0] = eye.x[i];
    from[1] = eye.y[i];
    from[2] = eye.z[i];
    along[0] = direction.x[i];
    along[1] = direction.y[i];
    along[2] = direction.z[i];
    const hit = raycast(getVoxel, from, along, 64, point, normal);
    out[i] = hit
      ? (point[0] - from[0]) * along[0] +
        (point[1] - from[1]) * along[1] +
        (point[2] - from[2]) * along[2]
      : 64;
  }
}

function voxelAabbSweep(out) {
  const box = {
    base: [0.5, 0, 0],
    max: [0.5, 0, 0],
    translate(by) {
      for (let axis = 0; axis < 3; axis++) {
        this.base[axis] += by[axis];
        this.max[axis] += by[axis];
      }
    },
  };
  const slide = (distance, axis, sign, left) => {
    left[axis] = 0;
  };
  const [starts, motions, by] = [Object.values(center), Object.values(motion), [0.5, 0, 0]];
  for (let i = 0; i < out.length; i++) {
    for (let axis = 0; axis < 3; axis++) {
      box.base[axis] = starts[axis][i] - HALF[axis];
      box.max[axis] = starts[axis][i] + HALF[axis];
      by[axis] = motions[axis][i];
    }
    sweep(getVoxel, box, by, slide, false, 1e-6);
    out[i] = box.base[0] + HALF[0];
  }
}

/** Rapier gets only the cells that touch air, which is all that a ray can hit. */
async function rapierVoxels() {
  const exposed = [];
  const strides = [1, -1, SIZE, -SIZE, SIZE * SIZE, -SIZE * SIZE];
  for (let i = 0; i < cells.length; i++) {
    if (cells[i] && strides.some((stride) => cells[i + stride] === 0)) {
      exposed.push(i % SIZE, Math.floor(i / SIZE / SIZE), Math.floor(i / SIZE) % SIZE);
    }
  }
  await RAPIER.init();
  const voxels = RAPIER.ColliderDesc.voxels(Int32Array.from(exposed), { x: 1, y: 1, z: 1 });
  const collider = new RAPIER.World({ x: 0, y: 0, z: 0 }).createCollider(voxels);
  return (out) => {
    for (let i = 0; i < out.length; i++) {
      const ray = new RAPIER.Ray(vector(eye, i), vector(direction, i));
      out[i] = collider.castRayAndGetNormal(ray, 64, true)?.timeOfImpact ?? 64;
    }
  };
}

const vector = ({ x, y, z }, i) => ({ x: x[i], y: y[i], z: z[i] });

function singleRays(out) {
  for (let i = 0; i < out.length; i++) {
    out[i] = tuff.castRay(world, {
      origin: vector(eye, i),
      direction: vector(direction, i),
      length: 64,
    }).distance;
  }
}

export const peers = [
  { name: "`fast-voxel-raycast`", workload: "ray", rows: ROWS, run: fastVoxelRaycast, target: 3 },
  {
    name: "Rapier's voxels",
    workload: "ray",
    rows: ROWS / 16,
    run: await rapierVoxels(),
    target: 3,
  },
  {
    name: "`voxel-aabb-sweep`",
    workload: "move_slide",
    rows: ROWS,
    run: voxelAabbSweep,
    target: 3,
  },
  { name: "Tuff, one `castRay` at a time", workload: "ray", rows: ROWS / 8, run: singleRays },
];
