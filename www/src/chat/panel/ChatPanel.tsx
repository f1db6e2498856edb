import { useSignalEffect } from "@preact/signals";
import { ArrowLeft, History, SquarePen, X } from "lucide";
import { useState } from "preact/hooks";
import { Button, IconButton, Loading, Notice } from "../../ui";
import * as session from "../conversation/session";
import { storageProblem } from "../conversation/store";
import { Composer } from "./Composer";
import { ConversationList } from "./ConversationList";
import { compose, draft, flattened, focusRequests } from "./draft";
import { Transcript } from "./Transcript";
import { Welcome } from "./Welcome";
import "./panel.css";

interface Props {
  onClose: () => void;
  onOpenSettings: () => void;
}

export function ChatPanel({ onClose, onOpenSettings }: Props) {
  const [isListing, setListing] = useState(false);
  useSignalEffect(() => {
    if (focusRequests.value > 0) setListing(false);
  });

  function open(id: string | null) {
    session.open(id);
    compose(draft.value.editing ? flattened(draft.value) : { ...draft.value, submitted: false });
  }

  const problem = storageProblem.value;
  const title = session.conversation.value?.title || "New conversation";
  return (
    <div class="chat">
      <div class="chat-bar row">
        <IconButton
          icon={isListing ? ArrowLeft : History}
          label={isListing ? "Back to the conversation" : "Conversations"}
          onClick={() => setListing(!isListing)}
        />
        <h2 class="truncate">{isListing ? "Conversations" : title}</h2>
        <div class="chat-buttons push">
          <IconButton icon={SquarePen} label="New conversation" onClick={() => open(null)} />
          <IconButton icon={X} label="Close chat" onClick={onClose} />
        </div>
      </div>

      {problem && (
        <div class="chat-problem">
          <Notice
            tone="danger"
            actions={
              <Button small onClick={() => (storageProblem.value = null)}>
                Dismiss
              </Button>
            }
          >
            {problem}
          </Notice>
        </div>
      )}

      {isListing ? (
        <ConversationList onOpen={open} />
      ) : (
        <>
          <Conversation onOpenSettings={onOpenSettings} />
          <Composer onOpenSettings={onOpenSettings} />
        </>
      )}
    </div>
  );
}

function Conversation({ onOpenSettings }: Pick<Props, "onOpenSettings">) {
  const id = session.conversation.value?.id;
  if (id) return <Transcript key={id} onOpenSettings={onOpenSettings} />;
  return (
    <div class="chat-scroll">
      {session.isLoading.value ? <Loading /> : <Welcome onOpenSettings={onOpenSettings} />}
    </div>
  );
}
