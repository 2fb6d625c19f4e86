export { Client, type CallOptions, type ClientOptions, type Schemas } from "./client.js";
export { TidingsError } from "./errors.js";
export type { components, paths } from "./schema.js";
