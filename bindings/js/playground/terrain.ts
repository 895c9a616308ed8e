/* A world's meshes, kept up with its edits. */
import { Group, Mesh, MeshLambertMaterial, Vector3 } from "three";

import type * as T from "../dist/index.js";
import { SECTION, type Mesher } from "./mesher.js";

const solidMaterial = new MeshLambertMaterial({ vertexColors: true });
const fluidMaterial = new MeshLambertMaterial({
  vertexColors: true,
  transparent: true,
  opacity: 0.75,
});

export class Terrain extends Group {
  private readonly sections = new Map<string, Mesh[]>();
  /** The lowest cells of the sections that are out of date. */
  private readonly stale = new Map<string, Vector3>();

  constructor(
    tuff: T.Tuff,
    private readonly world: T.World,
    private readonly mesher: Mesher,
  ) {
    super();
    for (const chunk of world.chunks())
      this.markSection(new Vector3().copy(tuff.chunkCorner(chunk)));
  }

  /** A cell also hides and shades its neighbours. */
  markEdit(cell: T.Cell): void {
    for (let i = 0; i < 8; i++) {
      this.markSection(new Vector3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1).add(cell));
    }
  }

  /** Meshes the nearest stale sections within `range`, for about as long as it is given. */
  catchUp(eye: T.Dvec3, range: number, milliseconds: number): void {
    const deadline = performance.now() + milliseconds;
    const from = new Vector3().copy(eye).subScalar(SECTION / 2);
    const queue = [...this.stale].filter(([, corner]) => corner.distanceTo(from) < range);
    queue.sort(([, a], [, b]) => a.distanceToSquared(from) - b.distanceToSquared(from));
    for (const [key, corner] of queue) {
      this.discard(key);
      const { solid, fluid } = this.mesher.mesh(this.world, corner);
      const meshes = [
        solid && new Mesh(solid, solidMaterial),
        fluid && new Mesh(fluid, fluidMaterial),
      ].filter((mesh) => mesh !== undefined);
      for (const mesh of meshes) {
        mesh.position.copy(corner);
        mesh.castShadow = mesh.material === solidMaterial;
        mesh.receiveShadow = true;
        this.add(mesh);
      }
      this.sections.set(key, meshes);
      this.stale.delete(key);
      if (performance.now() > deadline) return;
    }
  }

  discardAll(): void {
    for (const key of this.sections.keys()) this.discard(key);
    this.removeFromParent();
  }

  private markSection(cell: Vector3): void {
    const corner = cell.divideScalar(SECTION).floor().multiplyScalar(SECTION);
    this.stale.set(corner.toArray().join(), corner);
  }

  private discard(key: string): void {
    for (const mesh of this.sections.get(key) ?? []) mesh.removeFromParent().geometry.dispose();
  }
}
