import type { Remote } from "comlink";
import type { Downloads } from "../offline/downloads";
import type { Pool } from "../pool/pool";
import type { Module } from "../pool/pool.worker";
import type { News, Page } from "../protocol";
import type { Database } from "../wasm/engine/module";
import type { ProgressMeter } from "./progress";

/** What every part of the engine worker may use. */
export interface Context {
  page: Remote<Page>;
  database: Database;
  downloads: Downloads;
  pool: Pool;
  progress: ProgressMeter;
  /** Downloads and compiles a module of wasm-pack.toml, once. */
  module: (name: string) => Promise<Module>;
  announce: (news: News) => void;
  nextRevision: () => number;
  /** Shows a failure to the user. */
  report: (error: unknown) => void;
}
