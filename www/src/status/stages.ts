/** The words for each stage of indexing. */
import { computed, effect } from "@preact/signals";
import { engine, type Progress, type Ready } from "../engine";
import { announce, format } from "../ui";
import { stopped } from "./stopped";

export const STAGE_NAMES: Record<Progress["stage"], string> = {
  opening: "Opening the index",
  downloading: "Downloading the index",
  listing: "Listing files",
  parsing: "Parsing",
  linking: "Linking names",
  model: "Loading the model",
  embedding: "Embedding",
};

const READY_NAMES: Record<Ready, string> = {
  none: "No index",
  keyword: "Keyword search ready",
  semantic: "Semantic search ready",
};

export const readyName = computed(() => {
  const ready = engine.ready.value;
  return ready === "none" && engine.project.value ? "Not searchable yet" : READY_NAMES[ready];
});

/** Such as "120 of 480 files · 12 s left". */
export function describeCount({ stage, done, total, secondsLeft }: Progress): string {
  if (done === 0 && !total) return "";
  const inBytes = stage === "downloading" || stage === "model";
  const amount = inBytes ? format.bytes : format.number;
  const unit = inBytes ? "" : stage === "embedding" ? " chunks" : " files";
  const counted = total ? `${amount(done)} of ${amount(total)}${unit}` : amount(done) + unit;
  return secondsLeft === null ? counted : `${counted} · ${format.duration(secondsLeft)} left`;
}

/** Tells screen readers of each stage and each quarter of it, not of each file. */
export function announceProgress(): void {
  const summary = computed(() => {
    const [progress, ready] = [engine.progress.value, engine.ready.value];
    const state = ready === "none" ? "" : `${READY_NAMES[ready]}. `;
    if (!progress) return stopped.value ? `${state}${stopped.value.text}.` : state;
    const percent = progress.total ? Math.floor((4 * progress.done) / progress.total) * 25 : 0;
    return `${state}${STAGE_NAMES[progress.stage]}${percent ? `, ${percent}%` : ""}.`;
  });
  effect(() => announce(summary.value));
}
