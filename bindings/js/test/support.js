import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

/** A path in build/js, where scripts/test-js has left what the tests need. */
export const built = (path) => fileURLToPath(new URL(`../../../build/js/${path}`, import.meta.url));
export const source = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** A MagicaVoxel model: a row of three voxels. */
export function voxFile() {
  const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const chunk = (id, body) => Buffer.concat([Buffer.from(id), words(body.length, 0), body]);
  const voxels = Buffer.concat([words(3), Buffer.from([0, 0, 0, 9, 1, 0, 0, 9, 2, 0, 0, 9])]);
  const model = Buffer.concat([chunk("SIZE", words(3, 1, 1)), chunk("XYZI", voxels)]);
  return Buffer.concat([
    Buffer.from("VOX "),
    words(150),
    Buffer.from("MAIN"),
    words(0, model.length),
    model,
  ]);
}

/** A Sponge schematic of 2 x 1 x 2 cells, three of them stone. */
export function schemFile() {
  const number = (size, value) => Buffer.from(value.toString(16).padStart(2 * size, "0"), "hex");
  const tag = (type, name, ...body) =>
    Buffer.concat([number(1, type), number(2, name.length), Buffer.from(name), ...body]);
  const int = (name, value) => tag(3, name, number(4, value));
  const short = (name, value) => tag(2, name, number(2, value));
  const compound = (name, ...tags) => tag(10, name, ...tags, number(1, 0));
  return gzipSync(
    compound(
      "Schematic",
      int("Version", 2),
      int("DataVersion", 3465),
      short("Width", 2),
      short("Height", 1),
      short("Length", 2),
      int("PaletteMax", 2),
      compound("Palette", int("minecraft:air", 0), int("minecraft:stone", 1)),
      tag(7, "BlockData", number(4, 4), Buffer.from([1, 1, 0, 1])),
    ),
  );
}
