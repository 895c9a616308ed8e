/* One level in play. All collision is Tuff's, and nothing here draws. */
import * as T from "../dist/index.js";
import { Crowd } from "./crowd.js";
import type { Level, Place } from "./level.js";
import { GRAVITY, Player, PLAYER_HALF, type Intent } from "./player.js";
import { Rides } from "./rides.js";
import type { Stopwatch } from "./stopwatch.js";

export const MATERIALS = [
  { name: "Planks", id: T.DEMO_PLANKS, faces: false },
  { name: "Stairs", id: T.DEMO_STAIRS, faces: true },
  { name: "Ramp", id: T.DEMO_TILE_RAMP, faces: true },
  { name: "Slab", id: T.DEMO_PLANK_SLAB, faces: false },
  { name: "Fence", id: T.DEMO_FENCE, faces: true },
];
export const PELLETS = 48;
const REACH = 7;
const WALKING = { step: 0.6, snap: 0.6 };
const AXES = ["x", "y", "z"] as const;

export class Game {
  readonly entities: T.Entities;
  readonly rides: Rides | undefined;
  readonly crowd: Crowd;
  readonly player: Player;
  /** The block within reach under the crosshair. */
  aim: T.Hit | undefined;
  material = 0;
  hits = 0;
  /** Cells that have changed since the view last took them. */
  readonly edits: T.Cell[] = [];
  shot: { from: T.Dvec3; to: Float64Array; age: number } | undefined;
  private readonly space: T.Space;

  constructor(
    private readonly tuff: T.Tuff,
    readonly level: Level,
    private readonly stopwatch: Stopwatch,
  ) {
    this.entities = tuff.createEntities();
    this.space = { world: level.world, entities: this.entities };
    this.rides = level.isVillage ? new Rides(tuff, level, this.entities) : undefined;
    this.crowd = new Crowd(tuff, level, this.entities);
    this.player = new Player(tuff);
    this.player.goTo(level.start);
  }

  get places(): Record<string, Place> {
    return { Start: this.level.start, ...this.rides?.places };
  }

  step(intent: Intent, seconds: number): void {
    const { tuff, level, entities, crowd, player, rides, stopwatch } = this;
    stopwatch.time("Steer (script)", () => {
      crowd.steer(seconds);
      rides?.steer(seconds);
    });
    stopwatch.time("Move the crowd", () => {
      tuff.tickEntities(level.world, entities, {
        seconds,
        gravity: [0, -GRAVITY, 0],
        mover: WALKING,
      });
    });
    stopwatch.time("Player and aim", () => {
      if (player.support === rides?.ship) player.turn(rides.shipTurn, 0);
      player.move(this.space, intent, seconds);
      if (player.feet.y < level.min.y - 80) player.goTo(level.start);
      this.takeAim();
    });
    stopwatch.time("Part the crowd", () => {
      tuff.separateEntities(level.world, entities, {
        limit: 3 * seconds,
        rounds: 1,
        mover: WALKING,
      });
      crowd.refresh();
    });
    stopwatch.time("Lines of sight", () => crowd.watch(player.eye));
    if (this.shot) this.shot.age += seconds;
    stopwatch.frames++;
  }

  dig(): void {
    if (this.aim) this.setCell(this.aim.cell, T.AIR);
  }

  build(): void {
    if (!this.aim) return;
    const { tuff, level, player } = this;
    const { normal } = this.aim;
    const axis = AXES.reduce(
      (best, other) => (Math.abs(normal[other]) > Math.abs(normal[best]) ? other : best),
      "y",
    );
    const cell = { ...this.aim.cell, [axis]: this.aim.cell[axis] + Math.sign(normal[axis]) };
    const old = level.world.getCell(cell);
    if (level.blocks.getInfo(old).solid) return;

    // Of a type's four ids, the first rises towards +Z.
    const { id, faces } = MATERIALS[this.material];
    const facing = faces ? (Math.round(player.yaw / (Math.PI / 2)) + 2) & 3 : 0;
    this.setCell(cell, level.builtIn(id + facing));
    const center = { ...player.feet, y: player.feet.y + PLAYER_HALF.y };
    if (tuff.overlapBox(level.world, { center, half: PLAYER_HALF }).flags & T.HIT)
      this.setCell(cell, old);
  }

  /** A spiral of pellets, as one batch of rays. */
  shoot(): void {
    const { eye, gaze, yaw } = this.player;
    const direction = Array.from({ length: PELLETS }, (_, i) => {
      const spread = 0.09 * Math.sqrt(i / PELLETS);
      const [across, up] = [spread * Math.cos(i * 2.4), spread * Math.sin(i * 2.4)];
      return [gaze.x + across * Math.cos(yaw), gaze.y + up, gaze.z - across * Math.sin(yaw)];
    });
    const rays = { origin: direction.map(() => eye), direction, length: 150 };
    const { point, entity } = this.tuff.castRays(this.space, rays, { want: ["point", "entity"] });
    for (const id of entity) if (this.crowd.knock(id, gaze)) this.hits++;
    const from = {
      x: eye.x + 0.25 * Math.cos(yaw),
      y: eye.y - 0.3,
      z: eye.z - 0.25 * Math.sin(yaw),
    };
    this.shot = { from, to: point, age: 0 };
  }

  destroy(): void {
    this.entities.destroy();
    this.rides?.grid.destroy();
    this.level.destroy();
  }

  private takeAim(): void {
    const { eye, gaze } = this.player;
    const hit = this.tuff.castRay(this.level.world, {
      origin: eye,
      direction: gaze,
      length: REACH,
    });
    this.aim = hit.flags & T.HIT ? hit : undefined;
  }

  private setCell(cell: T.Cell, id: number): void {
    this.level.world.setCell(cell, id);
    this.edits.push(cell);
    this.takeAim();
  }
}
