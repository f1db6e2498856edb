/** A long list crosses to the page in slices: unpacked in one go, it would freeze the page. */
import { nextTask } from "./concurrency";

const SLICE = 2000;

interface Sliced {
  slicesAsJson: string[];
}

export function sliced(answer: unknown): unknown {
  if (!Array.isArray(answer) || answer.length <= SLICE) return answer;
  const slicesAsJson = Array.from({ length: Math.ceil(answer.length / SLICE) }, (_, at) =>
    JSON.stringify(answer.slice(at * SLICE, (at + 1) * SLICE)),
  );
  return { slicesAsJson } satisfies Sliced;
}

export async function joined(answer: unknown): Promise<unknown> {
  const slices = (answer as Partial<Sliced> | null)?.slicesAsJson;
  if (!slices) return answer;
  const list: unknown[] = [];
  for (const json of slices) {
    list.push(...(JSON.parse(json) as unknown[]));
    await nextTask();
  }
  return list;
}
