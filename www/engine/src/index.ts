export { createEngine } from "./engine";
export type * from "./types";
export type * from "./wasm/engine/module";
