import { useId, useState } from "preact/hooks";
import { Button, Field, format } from "../../ui";
import { providerName, providerOf } from "../providers/catalog";
import { listModels } from "../providers/models";
import { connectionFrom, type EndpointForm, formFor, withBaseUrl } from "./form";
import { settings } from "./settings";
import type { Attempt } from "./useAttempt";
import "./settings.css";

interface Props {
  form: EndpointForm;
  onChange: (form: EndpointForm) => void;
  providers: string[];
  attempt: Attempt;
  /** Goes before each `data-testid`, as a page may show several of these forms. */
  idPrefix?: string;
}

const VERBATIM = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

/** Provider, base URL, key and model. */
export function EndpointFields({ form, onChange, providers, attempt, idPrefix = "" }: Props) {
  const [models, setModels] = useState<string[]>([]);
  const listId = useId();
  const provider = providerOf(form.provider);

  function choose(id: string) {
    setModels([]);
    onChange(
      formFor(
        id,
        settings.value.endpoints.find((saved) => saved.provider === id),
      ),
    );
  }

  const list = () =>
    attempt("Asking for the models", async (signal) => {
      const names = await listModels(connectionFrom(form, { needsModel: false }), signal);
      setModels(names);
      return `Found ${format.count(names.length, "model")}.`;
    });

  return (
    <>
      <div class="chat-fields">
        <Field label="Provider">
          <select
            data-testid={`${idPrefix}provider`}
            value={form.provider}
            onChange={(event) => choose(event.currentTarget.value)}
          >
            {providers.map((id) => (
              <option key={id} value={id}>
                {providerName(id)}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Base URL">
          <input
            data-testid={`${idPrefix}base-url`}
            inputMode="url"
            placeholder={provider.baseUrl || "http://localhost:8080/v1"}
            value={form.baseUrl}
            onInput={(event) => onChange(withBaseUrl(form, event.currentTarget.value))}
            {...VERBATIM}
          />
        </Field>
      </div>

      <div class="chat-key">
        <Field label={provider.needsKey ? "API key" : "API key, if the server wants one"}>
          <input
            data-testid={`${idPrefix}api-key`}
            type="password"
            value={form.key}
            onInput={({ currentTarget }) =>
              onChange({ ...form, key: currentTarget.value, keyWasTyped: true })
            }
            {...VERBATIM}
          />
        </Field>
        <label class="row small">
          <input
            type="checkbox"
            checked={form.remember}
            onChange={(event) => onChange({ ...form, remember: event.currentTarget.checked })}
          />
          <span>
            Remember the key in this browser.{" "}
            <span class="muted">Otherwise it stays in this tab.</span>
          </span>
        </label>
      </div>

      <div class="chat-model">
        <Field label="Model">
          <input
            data-testid={`${idPrefix}model`}
            list={listId}
            value={form.model}
            onInput={(event) => onChange({ ...form, model: event.currentTarget.value })}
            {...VERBATIM}
          />
        </Field>
        <datalist id={listId}>
          {models.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {models.length === 0 ? (
          <Button onClick={list}>List models</Button>
        ) : (
          <select
            aria-label="Listed models"
            value=""
            onChange={(event) => onChange({ ...form, model: event.currentTarget.value })}
          >
            <option value="" hidden>
              Choose…
            </option>
            {models.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
      </div>
    </>
  );
}
