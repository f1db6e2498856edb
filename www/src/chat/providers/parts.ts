import type { Call, Part } from "./types";

export function callsIn(parts: Part[]): Call[] {
  return parts.filter((part) => part.type === "call");
}

/** Whether the model has said or thought anything yet. */
export function hasBegun(parts: Part[]): boolean {
  return parts.some((part) => part.type === "call" || part.text);
}

/** A call's arguments, or null if they are not a JSON object. */
export function argumentsOf(call: Call): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(call.input.trim() || "{}");
    const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
    return isObject ? (value as Record<string, unknown>) : null;
  } catch {
    return null;
  }
}

/** Servers that do not separate reasoning leave it in this tag at the start of the text. */
const INLINE_REASONING = /^\s*<think>(.*?)(?:<\/think>\s*|$)/s;

/** What the parts say, and what they think. */
export function proseIn(parts: Part[]): { text: string; reasoning: string } {
  const joined = (type: "text" | "reasoning", separator: string) =>
    parts.flatMap((part) => (part.type === type ? [part.text] : [])).join(separator);
  const text = joined("text", "");
  const [tag = "", inline = ""] = INLINE_REASONING.exec(text) ?? [];
  return { text: text.slice(tag.length), reasoning: (joined("reasoning", "\n\n") + inline).trim() };
}
