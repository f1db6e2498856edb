/** Vectors from a remote embedder. */
import { providerOf } from "./catalog";
import { Failure, hostOf } from "./failure";
import { requestJson } from "./transport";
import type { Connection } from "./types";

const DIMENSIONS = { fewest: 32, most: 4096 };

/** These models were trained to be told which texts are queries. */
const PREFIXES = [
  {
    models: /qwen3.?embedding/i,
    query: "Instruct: Given a question, retrieve the code that answers it\nQuery: ",
    document: "",
  },
  { models: /nomic-embed-text/i, query: "search_query: ", document: "search_document: " },
  { models: /\be5-(small|base|large)/i, query: "query: ", document: "passage: " },
];

export async function embed(
  connection: Connection,
  texts: string[],
  { purpose, signal }: { purpose: "query" | "document"; signal: AbortSignal },
): Promise<number[][]> {
  const { name, embeddings } = providerOf(connection.provider);
  if (!embeddings) throw new Failure("other", `Dowse cannot get embeddings from ${name}.`);
  const { model } = connection;
  const prefix = PREFIXES.find(({ models }) => models.test(model))?.[purpose] ?? "";
  const input = texts.map((text) => prefix + text);
  const body = await requestJson(connection, embeddings.path, signal, { model, input });

  const vectors = embeddings.read(body).filter(isVector);
  const size = vectors[0]?.length ?? 0;
  if (vectors.length !== texts.length || vectors.some((vector) => vector.length !== size)) {
    throw new Failure("other", `${hostOf(connection)} did not give one vector for each text.`);
  }
  if (size < DIMENSIONS.fewest || size > DIMENSIONS.most) {
    const limits = `Dowse takes ${DIMENSIONS.fewest} to ${DIMENSIONS.most}.`;
    throw new Failure("model", `${model} gives vectors of ${size} dimensions. ${limits}`);
  }
  return vectors;
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(Number.isFinite);
}
