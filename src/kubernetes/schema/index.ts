export { builtInSchema } from "./built-in.js";
export { checkManifest, type CheckOptions, type SchemaFault } from "./check.js";
export { schemaOfDefinition } from "./custom.js";
export type { Schema } from "./schema.js";
