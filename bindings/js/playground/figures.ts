/* Draws the crowd: a body and a head for each walker. */
import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  PlaneGeometry,
  Color,
  DynamicDrawUsage,
  Group,
  InstancedMesh,
  MeshLambertMaterial,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

import { WALKER_HALF, type Crowd } from "./crowd.js";

const SHIRTS = [0xe2483c, 0x2f78dc, 0xf29a2e, 0x9452cc, 0x22b2aa, 0xec6ca4, 0xf5f1e6].map(
  (rgb) => new Color(rgb),
);
const SKINS = [0xf6cfa8, 0xe0a97c, 0xb97d54, 0x7d5238, 0xfbdcc0].map((rgb) => new Color(rgb));
const HEAD = 0.38;

/** It faces +Z. Its hair and eyes are darker shades of the skin. */
function makeHead(): BufferGeometry {
  const shaded = (part: BufferGeometry, shade: number): BufferGeometry => {
    const shades = new Float32Array(3 * part.attributes.position.count).fill(shade);
    return part.setAttribute("color", new BufferAttribute(shades, 3));
  };
  return mergeGeometries([
    shaded(new BoxGeometry(0.34, HEAD, 0.34), 1),
    shaded(new BoxGeometry(0.37, 0.14, 0.37).translate(0, 0.14, 0), 0.22),
    ...[-0.075, 0.075].map((x) =>
      shaded(new PlaneGeometry(0.05, 0.07).translate(x, -0.01, 0.175), 0.03),
    ),
  ]);
}

export class Figures extends Group {
  private readonly bodies: InstancedMesh;
  private readonly heads: InstancedMesh;

  constructor(capacity: number) {
    super();
    const { x, y } = WALKER_HALF;
    const body = new BoxGeometry(2 * x, 2 * y - HEAD, 1.4 * x).translate(0, -HEAD / 2, 0);
    const head = makeHead().translate(0, y - HEAD / 2, 0);
    this.bodies = new InstancedMesh(body, new MeshLambertMaterial(), capacity);
    this.heads = new InstancedMesh(head, new MeshLambertMaterial({ vertexColors: true }), capacity);
    this.heads.instanceMatrix = this.bodies.instanceMatrix.setUsage(DynamicDrawUsage);
    for (let i = 0; i < capacity; i++) {
      this.bodies.setColorAt(i, SHIRTS[i % SHIRTS.length]);
      this.heads.setColorAt(i, SKINS[i % SKINS.length]);
    }
    for (const mesh of [this.bodies, this.heads]) {
      Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
      this.add(mesh);
    }
  }

  follow({ rows, first, size, heading, dazed }: Crowd, time: number): void {
    const matrices = this.bodies.instanceMatrix;
    const m = matrices.array;
    for (let row = first, at = 0; row < first + size; row++, at += 16) {
      // They waddle, and tumble when shot.
      const roll = dazed[row] > 0 ? dazed[row] * 14 : 0.07 * Math.sin(9 * time + row);
      const sin = Math.sin(heading[row]);
      const cos = Math.cos(heading[row]);
      const tilt = Math.sin(roll);
      const upright = Math.cos(roll);
      m[at] = cos * upright;
      m[at + 1] = tilt;
      m[at + 2] = -sin * upright;
      m[at + 4] = -cos * tilt;
      m[at + 5] = upright;
      m[at + 6] = sin * tilt;
      m[at + 8] = sin;
      m[at + 10] = cos;
      m[at + 12] = rows.x[row];
      m[at + 13] = rows.y[row];
      m[at + 14] = rows.z[row];
    }
    this.bodies.count = this.heads.count = size;
    matrices.addUpdateRange(0, 16 * size);
    matrices.needsUpdate = true;
  }
}
