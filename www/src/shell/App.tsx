import { projectId, searchable } from "../answers";
import { ChatPanel, SummaryProblem } from "../chat";
import { engine } from "../engine";
import { DropOverlay } from "../intake/DropOverlay";
import { Welcome } from "../intake/Welcome";
import { isReturning } from "../place/project";
import { Indexing } from "../status/Indexing";
import { Problems } from "../status/Problems";
import { Remarks } from "../status/Remarks";
import { StatusBar } from "../status/StatusBar";
import { Loading } from "../ui";
import { announcement, toastText } from "../ui/messages";
import { paneWidth, Splitter } from "../ui/Splitter";
import { Boundary } from "./Boundary";
import { Dialogs } from "./Dialogs";
import { Header } from "./Header";
import { chatOpen, closeChat, dialog, openSettings } from "./panels";
import "./shell.css";
import { Workspace } from "./Workspace";

const chatWidth = paneWidth("chat");

export function App() {
  return (
    <div class="app">
      <Header />
      <div class="app-body">
        <main tabIndex={-1}>
          <Boundary key={projectId.value}>
            <Screen />
          </Boundary>
          <div class="notices">
            <Problems />
            <SummaryProblem onOpenSettings={() => openSettings("models")} />
            <Remarks key={projectId.value} />
          </div>
        </main>
        {chatOpen.value && (
          <aside class="chat-side" aria-label="Chat">
            <Splitter label="Width of the chat" width={chatWidth} pane="next" />
            <div class="pane chat-pane" tabIndex={-1}>
              <Boundary>
                <ChatPanel onClose={closeChat} onOpenSettings={() => openSettings()} />
              </Boundary>
            </div>
          </aside>
        )}
      </div>
      <StatusBar />
      <Boundary key={dialog.value}>
        <Dialogs />
      </Boundary>
      <DropOverlay />
      <Messages />
    </div>
  );
}

function Screen() {
  if (searchable.value) return <Workspace />;
  return <Unready />;
}

function Unready() {
  // A first visit has nothing to open, so it need not wait for the engine's download.
  if (!engine.started.value && isReturning) return <Loading label="Opening" />;
  return engine.project.value || engine.progress.value ? <Indexing /> : <Welcome />;
}

function Messages() {
  return (
    <div role="status">
      <p class="visually-hidden">{announcement}</p>
      {toastText.value && (
        <p class="toast" aria-hidden="true">
          {toastText}
        </p>
      )}
    </div>
  );
}
