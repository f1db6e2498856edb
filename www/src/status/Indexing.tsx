import { CirclePause } from "lucide";
import { engine } from "../engine";
import { chooseFolder } from "../intake/pickers";
import { Ripples } from "../intake/Ripples";
import { Button, Empty } from "../ui";
import { ProgressBar } from "./ProgressBar";
import { describeCount, STAGE_NAMES } from "./stages";

/** Fills the page until there is something to search. */
export function Indexing() {
  const progress = engine.progress.value;
  return (
    <div class="indexing">
      <h1 class="indexing-name">{engine.project.value?.name ?? "New project"}</h1>
      {progress ? (
        <>
          <Ripples />
          <p class="indexing-stage">{STAGE_NAMES[progress.stage]}</p>
          <ProgressBar progress={progress} />
          <p class="indexing-count muted">{describeCount(progress)}</p>
          <Button onClick={() => void engine.cancel()}>Cancel</Button>
        </>
      ) : (
        <Unfinished />
      )}
    </div>
  );
}

function Unfinished() {
  const canRead = engine.folderAccess.value !== "none";
  return (
    <Empty icon={CirclePause} title="Nothing to search yet">
      <p>Indexing stopped early. What was done is kept; the rest needs the folder again.</p>
      <div class="row">
        <Button variant="primary" onClick={canRead ? () => void engine.resume() : chooseFolder}>
          {canRead ? "Resume" : "Choose the folder"}
        </Button>
        <Button onClick={() => void engine.open(null)}>Close project</Button>
      </div>
    </Empty>
  );
}
