export { engine } from "./client";
export type * from "./types";
export type * from "./wasm/engine/module";
