/** Finds the code that goes to the model with a question. */
import { type Context, engine, type Topic } from "../../engine";
import { messageOf } from "../../ui";
import { sourceOf } from "./turns";
import type { Search } from "./types";

interface Wanted {
  /** Tried in turn, until one finds something. */
  queries: [string, ...string[]];
  pins: string[];
  /** What the question before was about. */
  topic?: Topic;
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

export async function retrieve({ queries, pins, topic, budget }: Wanted): Promise<Retrieved> {
  const notices: string[] = [];
  for (const query of queries) {
    try {
      const context = await engine.query.context({
        query,
        pins,
        topic,
        budget,
        line_numbers: true,
      });
      const fallback = engine.queryNotice.peek();
      // The other notes are lines of a map.
      const remarks = context.notes.filter((note) => context.text.includes(`Note: ${note}`));
      notices.push(...remarks, ...(fallback ? [fallback] : []));
      if (context.blocks.length > 0) return retrieved(query, context, notices);
    } catch (error) {
      notices.push(`The search failed. ${messageOf(error)}`);
    }
  }

  const map = await engine.query.projectMap({ budget: budget - NOTHING_MATCHED_TOKENS });
  const text = `${NOTHING_MATCHED}\n\n${map.text}`;
  const labelled = { ...map, text, tokens: map.tokens + NOTHING_MATCHED_TOKENS };
  return retrieved(queries[0], labelled, [...notices, NOTHING_MATCHED]);
}

function retrieved(query: string, context: Context, notices: string[]): Retrieved {
  const { text, tokens, blocks, shown, topic } = context;
  return { text, tokens, notices, search: { query, sources: blocks.map(sourceOf), shown, topic } };
}
