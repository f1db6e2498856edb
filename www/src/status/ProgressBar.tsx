import type { Progress } from "../engine";
import { describeCount, STAGE_NAMES } from "./stages";

export function ProgressBar({ progress }: { progress: Progress }) {
  const percent = progress.total ? Math.min(100, (100 * progress.done) / progress.total) : null;
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label={STAGE_NAMES[progress.stage]}
      aria-valuenow={percent === null ? undefined : Math.floor(percent)}
      aria-valuetext={describeCount(progress) || undefined}
    >
      <div key={progress.stage} style={{ width: `${percent ?? 30}%` }} />
    </div>
  );
}
