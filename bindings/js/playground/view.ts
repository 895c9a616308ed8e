/* Draws a game with three.js. */
import * as THREE from "three";

import type * as T from "../dist/index.js";
import { Figures } from "./figures.js";
import { PELLETS, type Game } from "./game.js";
import { Mesher } from "./mesher.js";
import { LIFT } from "./rides.js";
import { HORIZON, Sky, VIEW_RANGE } from "./sky.js";
import { Terrain } from "./terrain.js";

const TRACER_SECONDS = 0.18;

function makeLift(): THREE.Mesh {
  const { x, y, z } = LIFT.half;
  const rim = new THREE.Mesh(
    new THREE.BoxGeometry(2 * x, 2 * y, 2 * z),
    new THREE.MeshLambertMaterial({ color: 0xffc233 }),
  );
  const mat = new THREE.Mesh(
    new THREE.BoxGeometry(1.7 * x, 2 * y + 0.02, 1.7 * z),
    new THREE.MeshLambertMaterial({ color: 0x56657c }),
  );
  rim.castShadow = rim.receiveShadow = mat.receiveShadow = true;
  return rim.add(mat);
}

export class View {
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(64, 1, 0.1, 3 * VIEW_RANGE);
  private readonly sky = new Sky();
  private readonly lift = makeLift();
  private readonly figures: Figures;
  private readonly outline = new THREE.LineSegments(
    new THREE.EdgesGeometry(new THREE.BoxGeometry(1.01, 1.01, 1.01)),
    new THREE.LineBasicMaterial({ color: 0x101820 }),
  );
  private readonly tracers = new THREE.LineSegments(
    new THREE.BufferGeometry().setAttribute(
      "position",
      new THREE.Float32BufferAttribute(6 * PELLETS, 3),
    ),
    new THREE.LineBasicMaterial({ color: 0xffe9a0, transparent: true }),
  );
  private shown: { game: Game; terrain: Terrain; ship: Terrain | undefined } | undefined;

  constructor(
    private readonly tuff: T.Tuff,
    private readonly canvas: HTMLCanvasElement,
    largestCrowd: number,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    this.renderer.shadowMap.enabled = true;
    this.figures = new Figures(largestCrowd);
    this.tracers.frustumCulled = false;
    this.camera.rotation.order = "YXZ";
    this.scene.fog = new THREE.Fog(HORIZON, 70, VIEW_RANGE);
    this.scene.add(this.sky, this.lift, this.figures, this.outline, this.tracers);
  }

  /** Spends about `meshingTime` milliseconds on sections that are new or have changed. */
  draw(game: Game, time: number, meshingTime: number): void {
    const { terrain, ship } = this.shown?.game === game ? this.shown : this.show(game);
    const { player, rides, aim, crowd } = game;
    game.edits.splice(0).forEach((cell) => terrain.markEdit(cell));
    terrain.catchUp(player.eye, VIEW_RANGE, meshingTime);

    this.lift.visible = rides !== undefined;
    if (rides && ship) {
      this.lift.position.copy(rides.liftCenter);
      ship.position.copy(rides.shipPose.origin);
      ship.rotation.y = rides.shipPose.angle;
    }
    this.outline.visible = aim !== undefined;
    if (aim) this.outline.position.copy(aim.cell).addScalar(0.5);
    this.drawShot(game);
    this.figures.follow(crowd, time);
    this.sky.follow(player.eye, player.gaze);

    this.fitWindow();
    this.camera.position.copy(player.eye);
    this.camera.rotation.set(player.pitch, player.yaw, 0);
    this.renderer.render(this.scene, this.camera);
  }

  private show(game: Game): NonNullable<View["shown"]> {
    this.shown?.terrain.discardAll();
    this.shown?.ship?.discardAll();
    const mesher = new Mesher(this.tuff, game.level);
    const terrain = new Terrain(this.tuff, game.level.world, mesher);
    const ship = game.rides && new Terrain(this.tuff, game.rides.grid, mesher);
    ship?.catchUp({ x: 0, y: 0, z: 0 }, Infinity, Infinity);
    this.scene.add(terrain, ...(ship ? [ship] : []));
    return (this.shown = { game, terrain, ship });
  }

  private drawShot({ shot }: Game): void {
    this.tracers.visible = shot !== undefined && shot.age < TRACER_SECONDS;
    if (!shot || !this.tracers.visible) return;
    const { position } = this.tracers.geometry.attributes;
    for (let i = 0; i < PELLETS; i++) {
      position.setXYZ(2 * i, shot.from.x, shot.from.y, shot.from.z);
      position.setXYZ(2 * i + 1, shot.to[3 * i], shot.to[3 * i + 1], shot.to[3 * i + 2]);
    }
    position.needsUpdate = true;
    this.tracers.material.opacity = 0.7 * (1 - shot.age / TRACER_SECONDS);
  }

  private fitWindow(): void {
    const size = new THREE.Vector2(this.canvas.clientWidth, this.canvas.clientHeight);
    if (size.equals(this.renderer.getSize(new THREE.Vector2())) || size.y === 0) return;
    this.renderer.setSize(size.x, size.y, false);
    this.camera.aspect = size.x / size.y;
    this.camera.fov = this.camera.aspect < 1 ? 84 : 64;
    this.camera.updateProjectionMatrix();
  }
}
