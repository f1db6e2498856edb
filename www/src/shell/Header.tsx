import {
  ChevronsUpDown,
  Compass,
  Keyboard,
  MessageSquare,
  PanelLeft,
  Settings,
  SunMoon,
} from "lucide";
import { searchable } from "../answers";
import { engine } from "../engine";
import { Link, OVERVIEW } from "../place";
import { SearchBox } from "../search/SearchBox";
import { switchTheme } from "../settings/preferences";
import { Button, Icon, IconButton } from "../ui";
import { chatOpen, dialog, openSettings, toggleTree, treeOpen } from "./panels";

export function Header() {
  const project = engine.project.value;
  return (
    <header class="header">
      <div class="header-start row">
        {searchable.value && (
          <IconButton
            icon={PanelLeft}
            label="Files"
            aria-expanded={treeOpen.value}
            onClick={toggleTree}
          />
        )}
        <Link class="brand row" to={OVERVIEW} title="Overview" aria-label="Dowse: overview">
          <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" width={26} height={26} />
          <span class="brand-name">Dowse</span>
        </Link>
        {engine.projects.value.length > 0 && (
          <Button
            variant="quiet"
            class="project-switch"
            aria-haspopup="dialog"
            data-testid="open-projects"
            onClick={() => (dialog.value = "projects")}
          >
            <span class="truncate">{project?.name ?? "Projects"}</span>
            <Icon of={ChevronsUpDown} size={14} />
          </Button>
        )}
      </div>
      <SearchBox />
      <div class="header-end row">
        <Button
          variant="quiet"
          icon={MessageSquare}
          data-testid="open-chat"
          aria-expanded={chatOpen.value}
          onClick={() => (chatOpen.value = true)}
        >
          Chat
        </Button>
        <IconButton
          icon={Compass}
          label="Go to a symbol, file or command"
          aria-haspopup="dialog"
          onClick={() => (dialog.value = "palette")}
        />
        <IconButton class="roomy" icon={SunMoon} label="Switch theme" onClick={switchTheme} />
        <IconButton
          class="roomy"
          icon={Keyboard}
          label="Keys and query syntax"
          onClick={() => (dialog.value = "help")}
        />
        <IconButton
          icon={Settings}
          label="Settings"
          data-testid="open-settings"
          onClick={() => openSettings()}
        />
      </div>
    </header>
  );
}
