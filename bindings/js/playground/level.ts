/* A world to play in: the village, or what a file held. */
import * as T from "../dist/index.js";

export interface Place {
  /** Of the feet. */
  position: T.Dvec3;
  yaw: number;
  pitch: number;
}

export interface Level {
  blocks: T.Blocks;
  world: T.World;
  /** Where the crowd walks. */
  min: T.Cell;
  max: T.Cell;
  start: Place;
  isVillage: boolean;
  /** This level's id for one of the built-in types. */
  builtIn(id: number): number;
  /** As 0xRRGGBB. */
  colorOf(id: number): number;
  destroy(): void;
}

/** The first layer of air in the village. */
export const GROUND = 58;
const SIZE = 224;
const VILLAGE_SIZE = 112;

export function makeVillage(tuff: T.Tuff): Level {
  const blocks = tuff.createBlocks();
  const world = tuff.createWorld(blocks);
  tuff.demoGenerate({ seed: 1n, size: SIZE, villageSize: VILLAGE_SIZE }, blocks, world);
  // Deep caves would be most of what is drawn, and none of what is seen.
  world.fill([0, 0, 0], [SIZE - 1, 42, SIZE - 1], T.DEMO_STONE);
  world.fill([0, 43, 0], [SIZE - 1, 43, SIZE - 1], T.DEMO_SAND);
  const first = (SIZE - VILLAGE_SIZE) / 2;
  const last = first + VILLAGE_SIZE - 1;
  return {
    blocks,
    world,
    min: { x: first, y: GROUND - 1, z: first },
    max: { x: last, y: GROUND + 1, z: last },
    start: { position: { x: 120.5, y: GROUND, z: 158 }, yaw: 0, pitch: 0.2 },
    isVillage: true,
    builtIn: (id) => id,
    colorOf: (id) => tuff.demoBlockColor(id),
    destroy: () => undefined,
  };
}

/** Minecraft's files have names but no colours. */
const colorsByName: [RegExp, number][] = [
  [/water|ice|blue/, 0x5a94dc],
  [/glass/, 0xbadce6],
  [/leaves|vine|moss|fern|green/, 0x4c9440],
  [/grass/, 0x7db356],
  [/dark_oak|spruce|log|brown/, 0x7a5630],
  [/oak|birch|planks|wood|chest|barrel|book/, 0xc29a60],
  [/dirt|farmland|podzol|mud/, 0x8a6644],
  [/sand|hay|yellow|lantern|torch/, 0xe0d29b],
  [/snow|quartz|white|diorite/, 0xf2f5f8],
  [/deepslate|black|basalt|obsidian/, 0x4a4a52],
  [/stone|andesite|gravel|gray/, 0x8d8f94],
  [/brick|terracotta|granite|red|lava/, 0xa65b45],
];
const PLAIN_COLOR = 0xa9a49a;
const LAWN_MARGIN = 16;
const LARGEST_LAWN = 1024;

/** Throws Tuff's error for a bad file. The village lends the types to build with. */
export function openLevel(
  tuff: T.Tuff,
  name: string,
  bytes: ArrayBuffer,
  village: Level,
): Level & { warnings: string[] } {
  const scene = tuff.sceneImport({ path: name, bytes });
  try {
    return { ...furnish(tuff, scene, name, village), warnings: scene.warnings() };
  } catch (error) {
    scene.destroy();
    throw error;
  }
}

function furnish(tuff: T.Tuff, scene: T.Scene, name: string, village: Level): Level {
  const { blocks, world } = scene;
  const { cells, min, max } = world.getInfo();
  if (cells === 0n) throw new Error(`${name}: there are no blocks in it`);

  const ids = new Map<number, number>();
  const colors = new Map<number, number>();
  const builtIn = (source: number): number => {
    let id = ids.get(source);
    if (id === undefined) {
      for (id = 1; blocks.getInfo(id).defined;) id++;
      blocks.define(id, [village.blocks.getPart(source, 0) ?? {}]);
      ids.set(source, id);
      colors.set(id, village.colorOf(source));
    }
    return id;
  };

  const margin = Math.max(max.x - min.x, max.z - min.z) <= LARGEST_LAWN ? LAWN_MARGIN : 0;
  const low = { x: min.x - margin, y: min.y - 1, z: min.z - margin };
  const high = { x: max.x + margin, y: max.y, z: max.z + margin };
  if (margin > 0) world.fill(low, { ...high, y: low.y }, builtIn(T.DEMO_GRASS));

  // In front of a model; on top of anything that is too tall to climb from there.
  const isLandscape = margin === 0 || max.x - min.x > 100;
  const [x, y, z] = isLandscape
    ? tuff.demoStandingPlaces(world, min, max, [0.3, 0.9, 0.3], 1n, 1)
    : [(min.x + max.x) / 2 + 0.5, min.y + 0.9, high.z - 1];
  const yaw = Math.atan2(x - (min.x + max.x) / 2, z - (min.z + max.z) / 2);
  return {
    blocks,
    world,
    min: low,
    max: high,
    start: { position: { x, y: y - 0.9, z }, yaw, pitch: isLandscape ? -0.1 : 0.2 },
    isVillage: false,
    builtIn,
    colorOf(id) {
      const block = scene.blockName(id)?.split("[")[0] ?? "";
      const guess = colorsByName.find(([pattern]) => pattern.test(block))?.[1];
      return colors.get(id) ?? scene.blockColor(id) ?? guess ?? PLAIN_COLOR;
    },
    destroy: () => scene.destroy(),
  };
}
