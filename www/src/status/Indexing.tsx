import { CirclePause } from "lucide";
import { engine } from "../engine";
import { Ripples } from "../intake/Ripples";
import { Button, Empty } from "../ui";
import { ProgressBar } from "./ProgressBar";
import { describeCount, STAGE_NAMES } from "./stages";
import { stopped } from "./stopped";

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
  const stop = stopped.value;
  return (
    <Empty icon={CirclePause} title="Nothing to search yet">
      <p>Indexing stopped early. What was done is kept. {stop?.need}</p>
      <div class="row">
        {stop && (
          <Button variant="primary" onClick={stop.goOn}>
            {stop.action}
          </Button>
        )}
        <Button onClick={() => void engine.open(null)}>Close project</Button>
      </div>
    </Empty>
  );
}
