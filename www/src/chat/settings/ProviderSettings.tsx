import { useState } from "preact/hooks";
import { Button, Field, format } from "../../ui";
import { PROVIDERS } from "../providers/catalog";
import { testConnection } from "../providers/models";
import { defaultBudget, knownWindow, learnWindow } from "./budget";
import { EndpointFields } from "./EndpointFields";
import { commit, connectionFrom, formFor } from "./form";
import { BUDGET, chosenEndpoint, isBudget, saveSettings, settings } from "./settings";
import { useAttempt } from "./useAttempt";

export function ProviderSettings({ onSaved }: { onSaved: () => void }) {
  const saved = chosenEndpoint.value;
  const [form, setForm] = useState(() => formFor(saved?.provider, saved));
  const [budgetText, setBudgetText] = useState(String(settings.value.budget ?? ""));
  const { attempt, clear, report } = useAttempt();

  function budget(): number | null {
    if (!budgetText.trim()) return null;
    const value = Number(budgetText);
    if (isBudget(value)) return value;
    const [least, most] = [BUDGET.least, BUDGET.most].map(format.number);
    throw new Error(`The token budget must be a whole number from ${least} to ${most}, or empty.`);
  }

  function save(event: Event) {
    event.preventDefault();
    attempt("Saving", () => {
      saveSettings({ budget: budget(), endpoint: commit(form) });
      onSaved();
    });
  }

  const test = () =>
    attempt("Testing", async (signal) => {
      const connection = connectionFrom(form);
      const own = budget();
      await learnWindow(connection, signal);
      const window = knownWindow(connection);
      const automatic = defaultBudget(connection.provider, window);
      await testConnection(connection, own ?? automatic, signal);
      return [
        `Connected: ${connection.model} answered.`,
        window && `Its context window is ${format.count(window, "token")}.`,
        own === null && `The budget is ${format.count(automatic, "token")}.`,
      ]
        .filter(Boolean)
        .join(" ");
    });

  return (
    <form class="stack" aria-label="Chat provider" noValidate onSubmit={save}>
      <EndpointFields
        form={form}
        providers={Object.keys(PROVIDERS)}
        attempt={attempt}
        onChange={(changed) => {
          clear();
          setForm(changed);
        }}
      />
      <Field
        label="Token budget"
        hint="The most that one request holds: instructions, history and code. Left empty, it follows the model’s context window. Your questions and that code go straight from this browser to the address above, with secrets masked."
      >
        <input
          class="chat-budget"
          type="number"
          placeholder="Automatic"
          min={BUDGET.least}
          max={BUDGET.most}
          step={1000}
          value={budgetText}
          onInput={(event) => setBudgetText(event.currentTarget.value)}
        />
      </Field>
      {report}
      <div class="row">
        <Button onClick={test}>Test connection</Button>
        <Button class="push" type="submit" variant="primary" data-testid="save-settings">
          Save
        </Button>
      </div>
    </form>
  );
}
