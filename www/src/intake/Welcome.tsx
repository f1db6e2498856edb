import { ArrowRight, FileArchive, FolderOpen, Link2, MessageSquare, Network, Search } from "lucide";
import { engine } from "../engine";
import { dialog } from "../shell/panels";
import { Button, format, Icon } from "../ui";
import "./intake.css";
import { chooseFiles, chooseFolder } from "./pickers";
import { Ripples } from "./Ripples";

const RECENT_PROJECTS = 4;

const FEATURES = [
  [Search, "One box finds anything", "Plain words, names, a regex, a stack trace or a diff."],
  [Network, "Follow every use", "Definitions, references and routes, in 21 languages."],
  [MessageSquare, "Ask, with evidence", "Bring your own model, or copy context for any chat."],
] as const;

export function Welcome() {
  return (
    <div class="pane-scroll welcome">
      <div class="welcome-column">
        <h1>
          Find code by <mark>what it does</mark>
        </h1>
        <p class="welcome-lead muted">
          Dowse searches and maps a project inside this browser, so your code stays on this machine.
        </p>
        <div class="drop-area">
          <Ripples />
          <h2>Drop a project folder here</h2>
          <p class="muted">or a .zip, loose files or a .dowse export</p>
          <div class="row wrap">
            <Button variant="primary" icon={FolderOpen} onClick={chooseFolder}>
              Choose a folder
            </Button>
            <Button icon={FileArchive} onClick={chooseFiles}>
              Choose files
            </Button>
            <Button icon={Link2} onClick={() => (dialog.value = "import")}>
              Open a URL
            </Button>
          </div>
        </div>
        <button type="button" class="welcome-sample row" onClick={() => void engine.openSample()}>
          Try it on Dowse's own source <Icon of={ArrowRight} />
        </button>
        <Recent />
        <ul class="welcome-features">
          {FEATURES.map(([icon, title, text]) => (
            <li key={title}>
              <h2 class="row">
                <Icon of={icon} /> {title}
              </h2>
              <p class="muted small">{text}</p>
            </li>
          ))}
        </ul>
      </div>
    </div>
  );
}

function Recent() {
  const projects = engine.projects.value.slice(0, RECENT_PROJECTS);
  if (projects.length === 0) return null;
  return (
    <ul class="welcome-recent row wrap" aria-label="Recent projects">
      {projects.map(({ id, name, refreshedAt }) => (
        <li key={id}>
          <Button onClick={() => void engine.open(id)}>
            <span class="truncate">{name}</span>
            <span class="muted small">{format.age(refreshedAt)}</span>
          </Button>
        </li>
      ))}
    </ul>
  );
}
