import type { Signal } from "@preact/signals";
import { hasWebMcp } from "../agents/webmcp";
import { Field } from "../ui";
import { contextBudget, editor, theme, webMcp } from "./preferences";

export function GeneralSettings() {
  return (
    <>
      <Field label="Theme">
        <Choice of={theme} names={{ system: "As the system", light: "Light", dark: "Dark" }} />
      </Field>
      <Field label="Editor" hint="For “Open in my editor”, together with the project's path.">
        <Choice
          of={editor}
          names={{
            vscode: "VS Code",
            cursor: "Cursor",
            vscodium: "VSCodium",
            zed: "Zed",
            idea: "IntelliJ IDEA",
          }}
        />
      </Field>
      <Field label="Size of copied context" hint="“Copy context” never goes over this.">
        <Choice
          of={contextBudget}
          names={{
            2000: "2,000 tokens",
            8000: "8,000 tokens",
            32000: "32,000 tokens",
            100000: "100,000 tokens",
          }}
        />
      </Field>
      <div>
        <label class="row field-label">
          <input
            type="checkbox"
            checked={hasWebMcp && webMcp.value === "on"}
            disabled={!hasWebMcp}
            onChange={(event) => (webMcp.value = event.currentTarget.checked ? "on" : "off")}
          />
          Offer the search tools to this browser's agent (WebMCP)
        </label>
        <p class="muted small">
          {hasWebMcp
            ? "The agent can then read the open project, with secrets masked, and may send what it reads to its own provider."
            : "This browser does not offer WebMCP. Other agents can use the command: dowse mcp."}
        </p>
      </div>
    </>
  );
}

function Choice<Value extends string>(props: { of: Signal<Value>; names: Record<Value, string> }) {
  return (
    <select
      value={props.of.value}
      onChange={(event) => (props.of.value = event.currentTarget.value as Value)}
    >
      {Object.entries<string>(props.names).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}
