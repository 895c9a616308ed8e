/* What moves in the village: a lift up to a dock, and an airship that calls there. */
import * as T from "../dist/index.js";
import { GROUND, type Level, type Place } from "./level.js";

export const LIFT = { x: 120.5, z: 120.5, half: { x: 1.5, y: 0.2, z: 1.5 } };
const DECK = GROUND + 25;
const LIFT_TRIP = 7;
const LIFT_WAIT = 3;
const SHIP_LAP = 45;
const SHIP_WAIT = 8;
const SHIP_RADIUS = 30;
/** Where the ship's keel line lies when it is at the dock. */
const BERTH = { x: 128.4, z: 120.5 };

/** From 0 to 1 over `length` seconds, starting and stopping gently. */
function ease(seconds: number, length: number): number {
  return (1 - Math.cos(Math.PI * Math.min(Math.max(seconds / length, 0), 1))) / 2;
}

function liftTop(time: number): number {
  const phase = time % (2 * (LIFT_WAIT + LIFT_TRIP));
  const share =
    ease(phase - LIFT_WAIT, LIFT_TRIP) - ease(phase - 2 * LIFT_WAIT - LIFT_TRIP, LIFT_TRIP);
  return GROUND + 0.1 + share * (DECK - GROUND - 0.1);
}

/** How far the ship has turned about Y, which grows without end. */
function shipAngle(time: number): number {
  const laps = Math.floor(time / (SHIP_WAIT + SHIP_LAP));
  return 2 * Math.PI * (laps + ease(time - laps * (SHIP_WAIT + SHIP_LAP) - SHIP_WAIT, SHIP_LAP));
}

function shipOrigin(angle: number): T.Dvec3 {
  return {
    x: BERTH.x + SHIP_RADIUS * (Math.cos(angle) - 1),
    y: DECK,
    z: BERTH.z - SHIP_RADIUS * Math.sin(angle),
  };
}

export function buildDock({ world }: Level): void {
  for (const z of [118, 122]) {
    world.fill([122, GROUND, z], [122, DECK - 2, z], T.DEMO_POST);
    world.fill([122, DECK, z], [123, DECK, z], T.DEMO_FENCE);
    world.setCell([124, DECK, z], T.DEMO_LANTERN);
  }
  world.fill([122, DECK - 1, 118], [124, DECK - 1, 122], T.DEMO_PLANKS);
}

/** The bow is towards -Z, and the deck's top is at 0. */
function buildShip(tuff: T.Tuff, blocks: T.Blocks): T.World {
  const grid = tuff.createWorld(blocks);
  const row = (reach: number, y: number, z: number, id: number): void => {
    if (reach > 0) grid.fill([-reach, y, z], [reach - 1, y, z], id);
  };
  for (let z = -10; z < 8; z++) {
    const reach = Math.min(3, Math.ceil((z + 11) / 2));
    row(reach, -1, z, T.DEMO_PLANKS);
    row(z > -9 ? reach : 0, -2, z, T.DEMO_LOG);
    row(z < 7 ? reach - 1 : 0, -3, z, T.DEMO_LOG);
    if (z < -2 || z > 1) {
      for (const x of [-reach, reach - 1]) grid.setCell([x, z > 4 ? 1 : 0, z], T.DEMO_FENCE + 1);
    }
  }
  grid.fill([-3, 0, 5], [2, 0, 7], T.DEMO_PLANKS);
  row(2, 0, 4, T.DEMO_STAIRS);
  row(2, 1, 7, T.DEMO_FENCE);
  for (const x of [-3, 2]) grid.setCell([x, 2, 7], T.DEMO_LANTERN);
  grid.fill([0, 0, -3], [0, 11, -3], T.DEMO_POST);
  for (let y = 4; y < 11; y++) {
    const reach = y < 9 ? 4 : 3;
    const z = y > 4 && y < 10 ? -5 : -4;
    grid.fill([-reach, y, z], [reach, y, z], y % 2 ? T.DEMO_SNOW : T.DEMO_BRICKS);
  }
  return grid;
}

export class Rides {
  readonly lift: bigint;
  readonly ship: bigint;
  readonly grid: T.World;
  /** How far the ship turned in the last frame. */
  shipTurn = 0;
  private time = 0;

  constructor(
    tuff: T.Tuff,
    level: Level,
    private readonly entities: T.Entities,
  ) {
    this.grid = buildShip(tuff, level.blocks);
    [this.lift] = entities.add([{ kind: "solid", center: this.liftCenter, half: LIFT.half }]);
    [this.ship] = entities.addShips(
      [{ kind: "solid", center: shipOrigin(0) }],
      [{ grid: this.grid }],
    );
  }

  get liftCenter(): T.Dvec3 {
    return { x: LIFT.x, y: liftTop(this.time) - LIFT.half.y, z: LIFT.z };
  }

  get shipPose(): { origin: T.Dvec3; angle: number } {
    const angle = shipAngle(this.time);
    return { origin: shipOrigin(angle), angle };
  }

  get places(): Record<"Lift" | "Ship", Place> {
    const { origin, angle } = this.shipPose;
    const aft = {
      x: origin.x + 6.2 * Math.sin(angle),
      y: DECK + 1.05,
      z: origin.z + 6.2 * Math.cos(angle),
    };
    return {
      Lift: { position: { ...this.liftCenter, y: liftTop(this.time) }, yaw: 0.6, pitch: -0.1 },
      Ship: { position: aft, yaw: angle + 0.4, pitch: -0.1 },
    };
  }

  /** Sets the velocities with which the next tick brings each to where it is due. */
  steer(seconds: number): void {
    const [lift, ship] = [this.liftCenter, this.shipPose];
    this.time += seconds;
    const due = this.shipPose;
    this.shipTurn = due.angle - ship.angle;
    this.entities.set(this.lift, { y: lift.y, velocityY: (this.liftCenter.y - lift.y) / seconds });
    this.entities.set(this.ship, {
      ...ship.origin,
      velocityX: (due.origin.x - ship.origin.x) / seconds,
      velocityZ: (due.origin.z - ship.origin.z) / seconds,
    });
    const rotation = [0, Math.sin(ship.angle / 2), 0, Math.cos(ship.angle / 2)];
    this.entities.setShips(
      [this.ship],
      [{ grid: this.grid, rotation, spin: [0, this.shipTurn / seconds, 0] }],
    );
  }
}
