/* The sun, its shadows and what is behind everything. */
import * as THREE from "three";

import type * as T from "../dist/index.js";

export const HORIZON = 0xd9ebf7;
export const VIEW_RANGE = 240;
const SUN = new THREE.Vector3(-0.5, 0.75, 0.42).normalize();
const SHADOW_REACH = 72;
const SHADOW_TEXELS = 2048;

function makeDome(): THREE.Mesh {
  const geometry = new THREE.SphereGeometry(2 * VIEW_RANGE, 16, 32);
  const { position } = geometry.attributes;
  const colors = Array.from({ length: position.count }, (_, i) => {
    const height = Math.max(position.getY(i) / (2 * VIEW_RANGE), 0);
    return new THREE.Color(HORIZON)
      .lerp(new THREE.Color(0x4b93e6), Math.min(1, 1.7 * height ** 0.55))
      .toArray();
  });
  geometry.setAttribute("color", new THREE.Float32BufferAttribute(colors.flat(), 3));
  const material = new THREE.MeshBasicMaterial({
    vertexColors: true,
    side: THREE.BackSide,
    fog: false,
  });
  return new THREE.Mesh(geometry, material);
}

function makeClouds(): THREE.Mesh {
  const material = new THREE.MeshLambertMaterial({ emissive: 0xa9b6c8, fog: false });
  const clouds = new THREE.InstancedMesh(new THREE.BoxGeometry(), material, 72);
  for (let i = 0; i < clouds.count; i++) {
    const cloud = Math.floor(i / 3);
    const distance = 130 + ((cloud * 67) % 190);
    const matrix = new THREE.Matrix4().makeScale(
      14 + ((i * 7) % 17),
      3 + (i % 3),
      10 + ((i * 5) % 13),
    );
    const [x, z] = [Math.cos(cloud * 2.4) * distance, Math.sin(cloud * 2.4) * distance];
    clouds.setMatrixAt(
      i,
      matrix.setPosition(x + (i % 3) * 9, 42 + ((cloud * 13) % 30) + (i % 2), z + ((i * 11) % 14)),
    );
  }
  return clouds;
}

export class Sky extends THREE.Group {
  private readonly sun = new THREE.DirectionalLight(0xfff0d4, 2.2);
  private readonly backdrop = new THREE.Group().add(makeDome(), makeClouds());

  constructor() {
    super();
    const { shadow } = this.sun;
    const reach = SHADOW_REACH;
    Object.assign(shadow.camera, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      far: 400,
    });
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.normalBias = 0.09;
    this.sun.castShadow = true;
    this.add(
      this.sun,
      this.sun.target,
      this.backdrop,
      new THREE.HemisphereLight(0xd5e6ff, 0xd2c4a8, 1.85),
    );
  }

  follow(eye: T.Dvec3, gaze: T.Vec3): void {
    this.backdrop.position.copy(eye);
    // Shadows cover what lies ahead. Moving them by whole texels keeps their edges still.
    const toWorld = new THREE.Matrix4().lookAt(SUN, new THREE.Vector3(), THREE.Object3D.DEFAULT_UP);
    const texel = (2 * SHADOW_REACH) / SHADOW_TEXELS;
    const center = this.sun.target.position
      .copy(eye)
      .addScaledVector(new THREE.Vector3().copy(gaze), 45);
    center
      .applyMatrix4(toWorld.clone().invert())
      .divideScalar(texel)
      .round()
      .multiplyScalar(texel)
      .applyMatrix4(toWorld);
    this.sun.position.copy(center).addScaledVector(SUN, 200);
  }
}
