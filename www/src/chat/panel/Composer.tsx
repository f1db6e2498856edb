import { computed, effect, untracked } from "@preact/signals";
import { ArrowUp, Square, X } from "lucide";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Completion, engine } from "../../engine";
import { Button, format, IconButton } from "../../ui";
import * as session from "../conversation/session";
import { providerName } from "../providers/catalog";
import type { Endpoint } from "../providers/types";
import { chosenEndpoint, isSameEndpoint } from "../settings/settings";
import { type Draft, draft, endDraft, focusRequests } from "./draft";
import { useMentions } from "./useMentions";
import "./composer.css";

/** What a submitted question has to wait for, if anything. */
const obstacle = computed(() => {
  if (!session.endpoint.value) return "a model is chosen";
  if (session.isLoading.value) return "the project is open";
  if (engine.ready.value === "none" && engine.progress.value) return "the files are indexed";
  return session.isAnswering.value ? "this answer is over" : null;
});

/** All that would go with the draft. */
const chips = computed(() => {
  const { pins, editing } = draft.value;
  return editing ? pins : [...new Set([...session.pins.value, ...pins])];
});

effect(() => {
  const { text, editing, submitted } = draft.value;
  if (!submitted || !text.trim() || obstacle.value) return;
  untracked(() => {
    const pins = chips.value;
    endDraft();
    session.send({ text: text.trim(), pins, instead: editing });
  });
});

function change(changes: Partial<Draft>): void {
  draft.value = { ...draft.value, submitted: false, ...changes };
}

function unpin(pin: string): void {
  if (!draft.value.editing) session.unpin(pin);
  change({ pins: draft.value.pins.filter((other) => other !== pin) });
}

function nameOf({ provider, model }: Endpoint): string {
  return `${providerName(provider)} · ${model}`;
}

export function Composer({ onOpenSettings }: { onOpenSettings: () => void }) {
  const [{ text }, pins] = [draft.value, chips.value];
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number | null>(null);
  const mentions = useMentions(text, caret);
  const listId = useId();
  const isCompleting = mentions.completions.length > 0;
  useLayoutEffect(() => box.current?.focus(), [focusRequests.value]);

  function submit(event: Event) {
    event.preventDefault();
    if (!draft.value.text.trim()) return;
    setCaret(null);
    change({ submitted: true });
    if (!session.endpoint.value) onOpenSettings();
  }

  function insert(completion: Completion) {
    const completed = mentions.complete(completion);
    change({ text: completed.text });
    setCaret(null);
    if (!box.current) return;
    box.current.value = completed.text;
    box.current.setSelectionRange(completed.caret, completed.caret);
  }

  function onKeyDown(event: KeyboardEvent) {
    // Enter also confirms a word in an input method.
    if (event.isComposing || event.shiftKey) return;
    const { key } = event;
    if (isCompleting && key === "ArrowDown") mentions.move(1);
    else if (isCompleting && key === "ArrowUp") mentions.move(-1);
    else if (isCompleting && key === "Escape") setCaret(null);
    else if (mentions.chosen && (key === "Enter" || key === "Tab")) insert(mentions.chosen);
    else if (key === "Enter") submit(event);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const endpoint = session.endpoint.value;
  return (
    <form class="chat-composer" onSubmit={submit}>
      <Remark />
      <div class="chat-box">
        {isCompleting && (
          <ul id={listId} class="chat-mentions" role="listbox" aria-label="Files and symbols">
            {mentions.completions.map((completion, at) => (
              <li
                key={at}
                id={`${listId}-${at}`}
                class="row"
                role="option"
                aria-selected={at === mentions.active}
                onMouseDown={(event) => {
                  event.preventDefault();
                  insert(completion);
                }}
              >
                <code class="truncate">{completion.mention}</code>
                <span class="truncate muted push">
                  {completion.symbol.kind === "file" ? "file" : completion.symbol.path}
                </span>
              </li>
            ))}
          </ul>
        )}
        {pins.length > 0 && (
          <ul class="chat-pins row wrap" aria-label="Pinned code">
            {pins.map((pin) => (
              <li key={pin} class="chat-pin">
                <code class="truncate">{pin}</code>
                <IconButton small icon={X} label={`Unpin ${pin}`} onClick={() => unpin(pin)} />
              </li>
            ))}
          </ul>
        )}
        <textarea
          ref={box}
          data-testid="question"
          aria-label="Question"
          aria-autocomplete="list"
          aria-controls={isCompleting ? listId : undefined}
          aria-activedescendant={isCompleting ? `${listId}-${mentions.active}` : undefined}
          placeholder="Ask about the code. @ pins a file or symbol."
          dir="auto"
          rows={2}
          value={text}
          onInput={({ currentTarget }) => {
            change({ text: currentTarget.value });
            setCaret(currentTarget.selectionStart);
          }}
          onKeyDown={onKeyDown}
          onBlur={() => setCaret(null)}
        />
        <div class="row">
          <Button small variant="quiet" class="chat-endpoint" onClick={onOpenSettings}>
            <span class="truncate">{endpoint ? nameOf(endpoint) : "No model yet"}</span>
          </Button>
          <div class="chat-send row push">
            {/* Beside Send and not in its place, where the second of a double click would land. */}
            {session.isAnswering.value && (
              <Button small icon={Square} onClick={session.stop}>
                Stop
              </Button>
            )}
            <IconButton
              small
              type="submit"
              variant="primary"
              icon={ArrowUp}
              label="Send"
              disabled={!text.trim()}
            />
          </div>
        </div>
      </div>
    </form>
  );
}

/** A line above the box, when sending would not do the obvious. */
function Remark() {
  const { editing, submitted } = draft.value;
  const [own, chosen, turns] = [session.endpoint.value, chosenEndpoint.value, session.turns.value];
  const remark = (words: string, action: string, onClick: () => void) => (
    <div class="row muted small" role="status">
      {words}
      <Button small class="push" onClick={onClick}>
        {action}
      </Button>
    </div>
  );

  if (submitted && obstacle.value) {
    return remark(`This is sent once ${obstacle.value}.`, "Cancel", () => change({}));
  }
  if (editing) {
    const later = turns.filter(({ askedAt }) => askedAt > editing.askedAt).length;
    const also = later > 0 ? ` and ${format.count(later, "later turn")}` : "";
    return remark(`The old question${also} will stay as a version.`, "Cancel", endDraft);
  }
  if (own && chosen && !session.isAnswering.value && !isSameEndpoint(own, chosen)) {
    const words = `This conversation keeps its model. New ones use ${nameOf(chosen)}.`;
    return remark(words, "Use it here", () => session.switchTo(chosen));
  }
  return null;
}
