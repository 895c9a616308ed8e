/* Turns cells into triangles. Stairs, ramps and the like are drawn as Tuff's queries meet them. */
import { BufferAttribute, BufferGeometry, Color, Triangle, Vector3 } from "three";

import * as T from "../dist/index.js";
import type { Level } from "./level.js";

/** Cells along each side of a section. */
export const SECTION = 32;
/** With a border of one cell. */
const SIDE = SECTION + 2;
/** From a cell to the next along X, Y and Z, in a region's ids. */
const STRIDES = [1, SIDE * SIDE, SIDE];
/** The light at a corner that this many cells crowd. */
const CORNER_LIGHT = [1, 0.74, 0.58, 0.46];
const QUAD = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

interface Facet {
  corners: Vector3[];
  normal: Vector3;
  /** The stride to the neighbour that would hide it, or 0. */
  neighbor: number;
  /** A neighbour of the same type hides it too, as along a roof. */
  mirrored: boolean;
}

interface Look {
  color: Color;
  cube: boolean;
  fluid: boolean;
  facets: Facet[];
}

class Builder {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly colors: number[] = [];
  private readonly indices: number[] = [];

  vertex(x: number, y: number, z: number, normal: Vector3, color: Color, light: number): void {
    this.positions.push(x, y, z);
    this.normals.push(normal.x, normal.y, normal.z);
    this.colors.push(color.r * light, color.g * light, color.b * light);
  }

  /** Adds triangles among the next vertices. */
  join(corners: number[]): void {
    for (const corner of corners) this.indices.push(this.positions.length / 3 + corner);
  }

  finish(): BufferGeometry | undefined {
    if (this.indices.length === 0) return undefined;
    const attribute = (values: number[]): BufferAttribute =>
      new BufferAttribute(new Float32Array(values), 3);
    return new BufferGeometry()
      .setAttribute("position", attribute(this.positions))
      .setAttribute("normal", attribute(this.normals))
      .setAttribute("color", attribute(this.colors))
      .setIndex(this.indices);
  }
}

const FACES = [0, 1, 2].flatMap((axis) =>
  [-1, 1].map((sign) => {
    const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    const corners = (sign > 0 ? QUAD : [...QUAD].reverse()).map(([a, b]) => ({
      at: new Vector3()
        .setComponent(axis, sign > 0 ? 1 : 0)
        .setComponent(u, a)
        .setComponent(v, b),
      sides: [(2 * a - 1) * STRIDES[u], (2 * b - 1) * STRIDES[v]],
    }));
    return {
      normal: new Vector3().setComponent(axis, sign),
      neighbor: sign * STRIDES[axis],
      corners,
    };
  }),
);

/** A shade of its own for each cell shows the grid. */
function cellLight(x: number, y: number, z: number): number {
  const hash = Math.imul((x * 73856093) ^ (y * 19349663) ^ (z * 83492791), 0x9e3779b1);
  return 0.9 + (hash >>> 29) * 0.02;
}

export class Mesher {
  private readonly looks: (Look | undefined)[] = [];
  private readonly cubes = new Uint8Array(1 << 16);

  constructor(
    private readonly tuff: T.Tuff,
    private readonly level: Level,
  ) {}

  /** The section whose lowest cell is `corner`, measured from there. */
  mesh(world: T.World, corner: Vector3): Record<"solid" | "fluid", BufferGeometry | undefined> {
    const ids = world.getRegion(corner.clone().subScalar(1), corner.clone().addScalar(SECTION));
    for (const id of ids) this.looks[id] ??= this.lookOf(id);
    const [solid, fluid] = [new Builder(), new Builder()];
    for (let y = 0; y < SECTION; y++) {
      for (let z = 0; z < SECTION; z++) {
        for (let x = 0, at = ((y + 1) * SIDE + z + 1) * SIDE + 1; x < SECTION; x++, at++) {
          const look = ids[at] === T.AIR ? undefined : this.looks[ids[at]];
          if (look?.cube) this.addCube(solid, ids, at, x, y, z, look);
          else if (look) this.addFacets(look.fluid ? fluid : solid, ids, at, x, y, z, look);
        }
      }
    }
    return { solid: solid.finish(), fluid: fluid.finish() };
  }

  private addCube(
    to: Builder,
    ids: Uint16Array,
    at: number,
    x: number,
    y: number,
    z: number,
    look: Look,
  ): void {
    const { cubes } = this;
    for (const { normal, neighbor, corners } of FACES) {
      const front = at + neighbor;
      if (cubes[ids[front]]) continue;
      const crowding = corners.map(({ sides: [a, b] }) => {
        const beside = cubes[ids[front + a]] + cubes[ids[front + b]];
        return beside === 2 ? 3 : beside + cubes[ids[front + a + b]];
      });
      to.join(
        crowding[0] + crowding[2] > crowding[1] + crowding[3]
          ? [1, 2, 3, 1, 3, 0]
          : [0, 1, 2, 0, 2, 3],
      );
      corners.forEach(({ at: corner }, i) => {
        const light = cellLight(x, y, z) * CORNER_LIGHT[crowding[i]];
        to.vertex(x + corner.x, y + corner.y, z + corner.z, normal, look.color, light);
      });
    }
  }

  private addFacets(
    to: Builder,
    ids: Uint16Array,
    at: number,
    x: number,
    y: number,
    z: number,
    look: Look,
  ): void {
    const light = look.fluid ? 1 : cellLight(x, y, z);
    for (const { corners, normal, neighbor, mirrored } of look.facets) {
      const other = ids[at + neighbor];
      if (neighbor !== 0 && (this.cubes[other] || (mirrored && other === ids[at]))) continue;
      to.join([0, 1, 2]);
      for (const corner of corners)
        to.vertex(x + corner.x, y + corner.y, z + corner.z, normal, look.color, light);
    }
  }

  private lookOf(id: number): Look {
    const { cube, solid } = this.level.blocks.getInfo(id);
    this.cubes[id] = Number(cube);
    const facets = cube || id === T.AIR ? [] : this.facetsOf(id, !solid);
    return { color: new Color(this.level.colorOf(id)), cube, fluid: !solid, facets };
  }

  private facetsOf(id: number, sensors: boolean): Facet[] {
    const alone = this.tuff.createWorld(this.level.blocks);
    alone.setCell([0, 0, 0], id);
    const { count, corners: numbers } = this.tuff.drawInBox(
      alone,
      { center: [0.5, 0.5, 0.5], half: [2, 2, 2] },
      { primitive: "triangles", filter: { sensors }, want: ["corners"] },
    );
    alone.destroy();
    const facets = Array.from({ length: count }, (_, i) => {
      const corners = [0, 3, 6].map((offset) => new Vector3().fromArray(numbers, 9 * i + offset));
      const normal = Triangle.getNormal(corners[0], corners[1], corners[2], new Vector3());
      const face = FACES.find((side) => {
        const plane = side.corners[0].at.dot(side.normal);
        return corners.every(
          (corner) => Math.abs(corner.dot(side.normal) - plane) < 1e-4 && corner.y <= 1,
        );
      });
      return { corners, normal, neighbor: face?.neighbor ?? 0 };
    });
    return facets.map((facet) => {
      const opposite = facets
        .filter((other) => other.neighbor === -facet.neighbor)
        .flatMap((other) => other.corners);
      const mirrored = facet.corners.every((corner) => {
        const across = corner.clone().sub(facet.normal);
        return opposite.some((other) => other.distanceTo(across) < 1e-4);
      });
      return { ...facet, mirrored };
    });
  }
}
