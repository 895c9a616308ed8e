/* Thousands of walkers, who are the last rows of the store. */
import * as T from "../dist/index.js";
import type { Level } from "./level.js";

export const WALKER_HALF = { x: 0.22, y: 0.62, z: 0.22 };
const SPEED = 1.7;
const SIGHT = 48;
const COLUMNS = ["x", "y", "z", "velocityX", "velocityY", "velocityZ", "moveFlags"] as const;

export class Crowd {
  /** The row of the first walker. The arrays here have an element for every row of the store. */
  readonly first: number;
  rows: Pick<T.EntityColumns, (typeof COLUMNS)[number]>;
  heading = new Float32Array();
  /** Seconds until one that was shot walks again. */
  dazed = new Float32Array();
  watchers = 0;
  private ids: BigUint64Array = new BigUint64Array();
  private sight = {
    origin: new Float64Array(),
    direction: new Float32Array(),
    lengths: new Float32Array(),
  };
  private readonly seen = {};
  private seed = 1;

  constructor(
    private readonly tuff: T.Tuff,
    private readonly level: Level,
    private readonly entities: T.Entities,
  ) {
    this.first = entities.count;
    this.rows = entities.read(COLUMNS);
  }

  get size(): number {
    return this.ids.length;
  }

  resize(size: number): void {
    const { tuff, level, entities } = this;
    const places = tuff.demoStandingPlaces(
      level.world,
      level.min,
      level.max,
      WALKER_HALF,
      7n,
      size,
    );
    entities.remove(this.ids);
    this.ids = entities.add(
      Array.from({ length: size }, (_, i) => ({
        center: places.subarray(3 * i, 3 * i + 3),
        half: WALKER_HALF,
      })),
    );
    entities.commit();
    this.heading = Float32Array.from({ length: entities.count }, () => this.random() * 2 * Math.PI);
    this.dazed = new Float32Array(entities.count);
    this.sight = {
      origin: new Float64Array(3 * size),
      direction: new Float32Array(3 * size),
      lengths: new Float32Array(size),
    };
    this.refresh();
  }

  refresh(): void {
    this.entities.read(COLUMNS, this.rows);
  }

  /** Each wanders, turns from walls, and heads back when it strays. */
  steer(seconds: number): void {
    const { x, y, z, velocityX, velocityY, velocityZ, moveFlags } = this.rows;
    const { min, max } = this.level;
    const { heading, dazed } = this;
    for (let row = this.first; row < x.length; row++) {
      if (y[row] < min.y - 60) {
        x[row] = min.x + this.random() * (max.x - min.x);
        y[row] = max.y + 30;
        z[row] = min.z + this.random() * (max.z - min.z);
        velocityY[row] = 0;
      }
      if (dazed[row] > 0 && (dazed[row] -= seconds) > 0) continue;
      if (x[row] < min.x + 1 || x[row] > max.x || z[row] < min.z + 1 || z[row] > max.z) {
        heading[row] = Math.atan2((min.x + max.x) / 2 - x[row], (min.z + max.z) / 2 - z[row]);
      }
      const blocked = moveFlags[row] & T.BLOCKED_SIDEWAYS;
      heading[row] += (blocked ? (row % 2) * 2 - 1 : this.random() - 0.5) * 6 * seconds;
      if (blocked && moveFlags[row] & T.MOVE_GROUNDED && this.random() < seconds / 2)
        velocityY[row] = 8;
      velocityX[row] = Math.sin(heading[row]) * SPEED;
      velocityZ[row] = Math.cos(heading[row]) * SPEED;
    }
    this.entities.write({ x, y, z, velocityX, velocityY, velocityZ });
  }

  /** Counts those who can see a point, with a ray from each. */
  watch(target: T.Dvec3): void {
    const { x, y, z } = this.rows;
    const { origin, direction, lengths } = this.sight;
    for (let i = 0, row = this.first; i < lengths.length; i++, row++) {
      const dx = (direction[3 * i] = target.x - (origin[3 * i] = x[row]));
      const dy = (direction[3 * i + 1] = target.y - (origin[3 * i + 1] = y[row] + 0.5));
      const dz = (direction[3 * i + 2] = target.z - (origin[3 * i + 2] = z[row]));
      lengths[i] = Math.min(Math.sqrt(dx * dx + dy * dy + dz * dz), SIGHT);
    }
    const { flags } = this.tuff.testRays(this.level.world, this.sight, { out: this.seen });
    this.watchers = 0;
    for (let i = 0; i < flags.length; i++)
      if (flags[i] === 0 && lengths[i] < SIGHT) this.watchers++;
  }

  /** Throws an entity along a shot. False if it is no walker, or is in the air already. */
  knock(id: bigint, along: T.Vec3): boolean {
    const row = this.entities.find(id) ?? -1;
    if (row < this.first || this.dazed[row] > 0) return false;
    this.rows.velocityX[row] = along.x * 9;
    this.rows.velocityY[row] = 9 + this.random() * 5;
    this.rows.velocityZ[row] = along.z * 9;
    this.dazed[row] = 0.9;
    return true;
  }

  /** From 0 to 1, and the same in every visit. */
  private random(): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return this.seed / 2 ** 32;
  }
}
