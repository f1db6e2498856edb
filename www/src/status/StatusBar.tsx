import {
  CloudCheck,
  CloudDownload,
  Eye,
  type IconNode,
  MonitorDown,
  Radio,
  RefreshCw,
} from "lucide";
import { searchable } from "../answers";
import { engine } from "../engine";
import { applyUpdate, offlineReady, updateReady } from "../offline/registration";
import { refreshProject } from "../intake/pickers";
import { install, installOffer } from "../shell/install";
import { Button, Icon } from "../ui";
import { ProgressBar } from "./ProgressBar";
import { describeCount, READY_NAMES, STAGE_NAMES } from "./stages";
import "./status.css";

export function StatusBar() {
  const ready = engine.ready.value;
  return (
    <footer class="status-bar row" tabIndex={-1}>
      <span class="index-status row" data-testid="index-status" data-ready={ready}>
        <span class="truncate">{READY_NAMES[ready]}</span>
      </span>
      {searchable.value && <Work />}
      <span class="push" />
      {engine.readOnly.value && (
        <Sign icon={Eye} title="Another tab is writing this project. This one shows its updates.">
          Following another tab
        </Sign>
      )}
      {engine.folderAccess.value === "live" && (
        <Sign icon={Radio} title="Changes in the folder are indexed as they happen.">
          Watching the folder
        </Sign>
      )}
      {updateReady.value && (
        <Button small variant="primary" onClick={applyUpdate}>
          Update Dowse
        </Button>
      )}
      {installOffer.value && (
        <Button small class="roomy" variant="quiet" icon={MonitorDown} onClick={install}>
          Install as an app
        </Button>
      )}
      {offlineReady.value ? (
        <Sign icon={CloudCheck} title="The page, its grammars and the model are stored here." good>
          Ready offline
        </Sign>
      ) : (
        <Sign icon={CloudDownload} title="Some of Dowse is not stored in this browser yet.">
          Needs the network
        </Sign>
      )}
    </footer>
  );
}

function Work() {
  const progress = engine.progress.value;
  if (progress) {
    return (
      <span class="status-work row">
        <ProgressBar progress={progress} />
        <span class="truncate">
          {STAGE_NAMES[progress.stage]} {describeCount(progress)}
        </span>
        <Button small variant="quiet" onClick={() => void engine.cancel()}>
          Cancel
        </Button>
      </span>
    );
  }
  return engine.paused.value ? (
    <span class="row">
      Paused
      <Button small variant="quiet" onClick={() => void engine.resume()}>
        Resume
      </Button>
    </span>
  ) : (
    <Button small variant="quiet" icon={RefreshCw} onClick={refreshProject}>
      Refresh
    </Button>
  );
}

function Sign(props: { icon: IconNode; title: string; good?: boolean; children: string }) {
  return (
    <span class="status-sign row" title={props.title} data-good={props.good}>
      <Icon of={props.icon} size={14} />
      <span>{props.children}</span>
    </span>
  );
}
