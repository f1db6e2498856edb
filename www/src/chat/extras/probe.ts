/** The index files vectors under their model's name, which two servers may give to two models. */
import { engine } from "../../engine";
import { embed } from "../providers/embed";
import { hostOf } from "../providers/failure";
import type { Connection } from "../providers/types";

/** A model's vector of `TEXT`. This is stored, so the text must never change. */
interface Probe {
  version: 1;
  vector: number[];
}

const TEXT = "Opens the file and reads its first line.";
/** Two builds of one model, however rounded, agree more than this. */
const LEAST_COSINE = 0.9;

/** Gives the model's dimensions. Rejects if its name has meant another model in this project. */
export async function probe(projectId: string, connection: Connection, signal: AbortSignal) {
  const [vector = []] = await embed(connection, [TEXT], { purpose: "document", signal });
  const probes = engine.records<Probe>(projectId, "embedder-probes");
  const known = await probes.get(connection.model);
  if (!known) await probes.put(connection.model, { version: 1, vector });
  else if (known.vector.length !== vector.length || cosine(known.vector, vector) < LEAST_COSINE) {
    throw new Error(
      `“${connection.model}” at ${hostOf(connection)} is not the model that this project knows ` +
        "by that name, and their vectors cannot be mixed. Serve it under another name.",
    );
  }
  return vector.length;
}

function cosine(a: number[], b: number[]): number {
  const dot = a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);
  return dot / (Math.hypot(...a) * Math.hypot(...b));
}
