/** Offers the shared agent tools to the browser's own agent, through the WebMCP draft. */
import { effect } from "@preact/signals";
import { searchable } from "../answers";
import { engine } from "../engine";
import { webMcp } from "../settings/preferences";
import { messageOf, toast } from "../ui";

interface ModelContext {
  registerTool(
    tool: {
      name: string;
      title: string;
      description: string;
      inputSchema: object;
      annotations: { readOnlyHint: boolean; untrustedContentHint: boolean };
      execute: (input: unknown) => Promise<string>;
    },
    options: { signal: AbortSignal },
  ): Promise<void>;
}

const { modelContext } = document as Document & { modelContext?: ModelContext };

export const hasWebMcp = modelContext !== undefined;

export function offerToolsWhenAllowed(): void {
  effect(() => {
    if (!modelContext || webMcp.value === "off" || searchable.value === null) return;
    const registration = new AbortController();
    register(modelContext, registration.signal).catch((error: unknown) => {
      if (!registration.signal.aborted) toast(`The browser refused the tools. ${messageOf(error)}`);
    });
    return () => registration.abort();
  });
}

async function register(context: ModelContext, signal: AbortSignal): Promise<void> {
  for (const { name, title, description, input_schema } of await engine.query.tools()) {
    const tool = {
      name,
      title,
      description,
      inputSchema: input_schema,
      annotations: { readOnlyHint: true, untrustedContentHint: true },
      execute: async (input: unknown) =>
        (await engine.query.callTool({ name, arguments: input })).text,
    };
    await context.registerTool(tool, { signal });
  }
}
