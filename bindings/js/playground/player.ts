/* The visitor's body. */
import * as T from "../dist/index.js";
import type { Place } from "./level.js";

export const GRAVITY = 28;
export const PLAYER_HALF = { x: 0.3, y: 0.9, z: 0.3 };
const WALKING_SPEED = 5.5;
const SNEAKING_SPEED = 1.8;
const CLIMBING_SPEED = 3;
const JUMP_SPEED = 8.6;

/** What the visitor asks for in one frame. */
export interface Intent {
  forward: number;
  right: number;
  jump: boolean;
  sneak: boolean;
}

export class Player {
  feet: T.Dvec3 = { x: 0, y: 0, z: 0 };
  yaw = 0;
  pitch = 0;
  flags = 0;
  /** The solid that it stands on. */
  support = T.NO_ENTITY;
  private rise = 0;
  /** What it kept of its support's motion when it left it. */
  private drift: T.Vec3 = { x: 0, y: 0, z: 0 };
  private sensed = 0;
  private eyeHeight = 1.62;

  constructor(private readonly tuff: T.Tuff) {}

  get eye(): T.Dvec3 {
    return { ...this.feet, y: this.feet.y + this.eyeHeight };
  }

  get gaze(): T.Vec3 {
    const level = Math.cos(this.pitch);
    return {
      x: -Math.sin(this.yaw) * level,
      y: Math.sin(this.pitch),
      z: -Math.cos(this.yaw) * level,
    };
  }

  goTo({ position, yaw, pitch }: Place): void {
    Object.assign(this, { feet: { ...position }, yaw, pitch, flags: 0, rise: 0 });
    this.drift = { x: 0, y: 0, z: 0 };
  }

  turn(left: number, up: number): void {
    this.yaw += left;
    this.pitch = Math.max(-1.55, Math.min(1.55, this.pitch + up));
  }

  /** Follows the tick, in which the lift and the ship have just moved for `seconds`. */
  move(space: T.Space, { forward, right, jump, sneak }: Intent, seconds: number): void {
    const grounded = (this.flags & T.MOVE_GROUNDED) !== 0;
    const swims = (this.sensed & T.DEMO_LAYER_WATER) !== 0;
    const climbs = (this.sensed & T.DEMO_LAYER_LADDER) !== 0;
    this.rise = Math.max(this.rise - GRAVITY * seconds, swims ? -2 : -50);
    if (climbs) this.rise = forward > 0 || jump ? CLIMBING_SPEED : sneak ? 0 : -CLIMBING_SPEED;
    else if (jump && (grounded || swims)) this.rise = JUMP_SPEED + this.drift.y;

    const speed =
      (sneak || swims ? SNEAKING_SPEED : WALKING_SPEED) / (Math.hypot(forward, right) || 1);
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const drift = grounded ? { x: 0, z: 0 } : this.drift;
    const velocity = [
      (right * cos - forward * sin) * speed + drift.x,
      this.rise,
      (-right * sin - forward * cos) * speed + drift.z,
    ];
    const motion = velocity.map((part) => part * seconds);
    const moved = this.tuff.moveCharacter(
      space,
      {
        move: { center: this.feet, half: PLAYER_HALF, motion, velocity },
        atFeet: true,
        carrySeconds: seconds,
        flags: this.flags,
      },
      { mover: { step: 0.6, snap: 0.6, edgeGuard: sneak } },
    );

    this.feet = moved.move.center;
    this.flags = moved.flags;
    this.support = moved.supportEntity;
    this.sensed = moved.sensed;
    this.rise =
      moved.flags & T.MOVE_GROUNDED ? 0 : Math.min(this.rise, Math.max(moved.move.velocity.y, 0));
    if (moved.flags & T.MOVE_GROUNDED) this.drift = moved.supportVelocity;
    // The eye eases up a step, and down into a crouch.
    this.eyeHeight -= moved.stepped;
    this.eyeHeight += ((sneak ? 1.3 : 1.62) - this.eyeHeight) * Math.min(1, 14 * seconds);
  }
}
