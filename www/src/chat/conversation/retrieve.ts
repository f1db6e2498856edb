/** Finds the code that goes to the model with a question. */
import { type Cited, type Context, engine, type Pin } from "../../engine";
import { messageOf } from "../../ui";
import { sourceOf } from "./turns";
import type { Search } from "./types";

interface Wanted {
  /** Tried in turn, until one finds something. */
  queries: [string, ...string[]];
  pins: string[];
  cited: Cited[];
  budget: number;
}

export interface Retrieved {
  text: string;
  tokens: number;
  search: Search;
  notices: string[];
}

const NOTHING_MATCHED = "No code matched the question. This is a map of the project instead.";
const NOTHING_MATCHED_TOKENS = 24;

export async function retrieve({ queries, pins, cited, budget }: Wanted): Promise<Retrieved> {
  const notices: string[] = [];
  const pack = (query: string) =>
    engine.query.context({ query, pins, cited, budget, line_numbers: true });

  let packed: { query: string; context: Context } | undefined;
  for (const query of queries) {
    try {
      const context = await pack(query);
      const fallback = engine.queryNotice.peek();
      if (fallback) notices.push(fallback);
      const hasHit = context.best_hit !== undefined;
      if (hasHit || !packed?.context.blocks.length) packed = { query, context };
      if (hasHit) break;
    } catch (error) {
      notices.push(`The search failed. ${messageOf(error)}`);
    }
  }
  // A question that is no valid query still has its pins and the cited code.
  const { query, context } = packed ?? { query: queries[0], context: await pack("") };
  notices.push(...context.pins.flatMap(troubleWith));
  if (context.blocks.length > 0) return retrieved(query, context, pins, notices);

  const map = await engine.query.projectMap({ budget: budget - NOTHING_MATCHED_TOKENS });
  const text = `${NOTHING_MATCHED}\n\n${map.text}`;
  const labelled = { ...map, text, tokens: map.tokens + NOTHING_MATCHED_TOKENS };
  return retrieved(query, labelled, pins, [...notices, NOTHING_MATCHED]);
}

function troubleWith({ target, problem, is_cut }: Pin): string[] {
  if (problem) return [`@${target} pins nothing. ${problem}`];
  return is_cut ? [`@${target} did not fit the budget whole. Pin less, or raise the budget.`] : [];
}

function retrieved(query: string, context: Context, pins: string[], notices: string[]): Retrieved {
  const { text, tokens, blocks, shown, best_hit } = context;
  const sources = blocks.map(sourceOf);
  const found = context.pins.filter(({ problem }) => !problem).map(({ target }) => target);
  const search = {
    query,
    sources,
    shown,
    mentions: found.filter((target) => !pins.includes(target)),
    bestHit: best_hit === undefined ? undefined : sources[best_hit],
    // The other notes are lines of a map.
    remarks: context.notes.filter((note) => text.includes(`Note: ${note}`)),
  };
  return { text, tokens, notices, search };
}
