// Runs a test program that was built for wasm32-wasip1, so that the wasm kernels are tested too.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { WASI } from "node:wasi";

if (parseInt(process.versions.node) < 22) {
  setFlagsFromString("--experimental-wasm-relaxed-simd");
  // This V8's baseline compiler loses the sum that a relaxed dot product is added to.
  setFlagsFromString("--no-liftoff");
}

const args = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args, returnOnExit: true });
const { instance } = await WebAssembly.instantiate(readFileSync(args[0]), wasi.getImportObject());
process.exitCode = wasi.start(instance);
