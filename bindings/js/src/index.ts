export type { Positions, Vectors } from "./batches.js";
export type { Bytes, Numbers, Rows, Vector3, Vector4 } from "./elements.js";
export type { EntityColumns, EntityRow } from "./entities.js";
export { TuffError } from "./error.js";
export * from "./generated/constants.js";
export type * from "./generated/types.js";
export { Blocks, BlockTable, Entities, Prop, Scene, Shape, World, type Space } from "./objects.js";
export { loadTuff, Tuff, type DrawingSettings, type ModuleSource } from "./tuff.js";
