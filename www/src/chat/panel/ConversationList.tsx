import { Download, MessagesSquare, Pencil, Trash2 } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, download, Empty, format, IconButton, messageOf, Notice, toast } from "../../ui";
import { markdownFile } from "../conversation/export";
import * as session from "../conversation/session";
import type { Conversation } from "../conversation/types";
import { providerName } from "../providers/catalog";

export function ConversationList({ onOpen }: { onOpen: (id: string) => void }) {
  const conversations = session.conversations.value;
  return (
    <div class="chat-scroll">
      {session.unreadable.value > 0 && (
        <div class="chat-problem">
          <Notice>
            A newer version of Dowse wrote {format.count(session.unreadable.value, "conversation")}{" "}
            that this one leaves untouched. Update the page to see all.
          </Notice>
        </div>
      )}
      {conversations.length === 0 ? (
        <Empty icon={MessagesSquare} title="No conversations yet">
          <p>They are kept in this browser, with the project.</p>
        </Empty>
      ) : (
        <ul class="chat-list">
          {conversations.map((conversation) => (
            <li key={conversation.id} class="row" data-testid="conversation">
              <Row conversation={conversation} onOpen={() => onOpen(conversation.id)} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Row({ conversation, onOpen }: { conversation: Conversation; onOpen: () => void }) {
  const [task, setTask] = useState<"rename" | "delete" | null>(null);
  const { id, title, endpoint, updatedAt } = conversation;
  const cancel = () => setTask(null);
  const save = () =>
    session.turnsIn(conversation).then(
      (turns) => download(markdownFile(conversation, turns)),
      (error) => toast(`Nothing was exported. ${messageOf(error)}`),
    );

  if (task === "rename") return <Rename conversation={conversation} onDone={cancel} />;
  if (task === "delete") {
    return (
      <div class="chat-list-task row">
        <span class="truncate">Delete “{title}”?</span>
        <Button small class="push" ref={(button) => button?.focus()} onClick={cancel}>
          Keep
        </Button>
        <Button small variant="danger" onClick={() => void session.remove(conversation)}>
          Delete
        </Button>
      </div>
    );
  }
  return (
    <>
      <button
        type="button"
        class="chat-list-open"
        aria-current={id === session.conversation.value?.id}
        onClick={onOpen}
      >
        <span class="truncate">{title}</span>
        <span class="truncate muted small">
          {format.age(updatedAt)} · {providerName(endpoint.provider)} · {endpoint.model}
        </span>
      </button>
      <div class="chat-buttons">
        <IconButton small icon={Pencil} label="Rename" onClick={() => setTask("rename")} />
        <IconButton small icon={Download} label="Export as Markdown" onClick={() => void save()} />
        <IconButton small icon={Trash2} label="Delete" onClick={() => setTask("delete")} />
      </div>
    </>
  );
}

function Rename({ conversation, onDone }: { conversation: Conversation; onDone: () => void }) {
  const [title, setTitle] = useState(conversation.title);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.select(), []);
  return (
    <form
      class="chat-list-task row"
      onSubmit={(event) => {
        event.preventDefault();
        void session.rename(conversation, title).then(onDone);
      }}
    >
      <input
        ref={input}
        aria-label="Title"
        value={title}
        onInput={(event) => setTitle(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Escape") return;
          event.stopPropagation();
          onDone();
        }}
      />
      <Button small type="submit" variant="primary">
        Save
      </Button>
    </form>
  );
}
