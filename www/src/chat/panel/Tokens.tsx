import { format } from "../../ui";
import type { Estimate, Turn } from "../conversation/types";

const sumOf = ({ instructions, history, code, tools }: Estimate) =>
  instructions + history + code + tools;

/** What a turn cost, by the provider's count if it gave one. */
export function Tokens({ turn: { usage, estimate, endpoint, failure } }: { turn: Turn }) {
  const by = endpoint ? `${endpoint.model}. ` : "";
  if (usage) {
    const cached = usage.cached ? ` · ${format.number(usage.cached)} cached` : "";
    return (
      <span class="chat-usage push" title={`${by}As the provider counted them, over all requests.`}>
        {format.number(usage.input)} in · {format.number(usage.output)} out tokens{cached}
      </span>
    );
  }
  if (!estimate || failure) return null;
  return (
    <span class="chat-usage push" title={`${by}Dowse’s estimate for the last request.`}>
      About {format.count(sumOf(estimate), "token")} in
    </span>
  );
}

export function BudgetSplit({ estimate }: { estimate: Estimate }) {
  const { budget, instructions, history, code, tools } = estimate;
  const n = format.number;
  return (
    <p class="muted small" data-testid="budget-split">
      By Dowse’s estimate, the last request took {n(sumOf(estimate))} of {n(budget)} tokens:{" "}
      {n(instructions)} for instructions and tools, {n(history)} for earlier turns, {n(code)} for
      the question and its code, and {n(tools)} for tool calls and their results.
    </p>
  );
}
