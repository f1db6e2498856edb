/** Work that was cancelled, failed or cut off by a reload, and the one action that goes on from it. */
import { computed } from "@preact/signals";
import { engine } from "../engine";
import { chooseAgain } from "../intake/pickers";
import { sourceOf } from "../projects/source";
import { format } from "../ui";

interface Stop {
  text: string;
  action: string;
  goOn: () => void;
  /** A sentence on what the action takes, if it takes anything. */
  need?: string;
}

const RESUME = { action: "Resume", goOn: () => void engine.resume() };
const CHOICES = { folder: "the folder", export: "the folder", zip: "the zip", files: "the files" };

export const stopped = computed((): Stop | null => {
  const [left, project, status] = [
    engine.unfinished.value,
    engine.project.value,
    engine.status.value,
  ];
  if (!left || !project || !status) return null;
  const state = project.paused ? "Paused" : "Stopped";
  const having = (count: number, thing: string, task: string) =>
    count > 0 ? `${state} with ${format.count(count, thing)} to ${task}` : state;
  if (left.stage === "embedding") {
    const texts = status.texts - status.embedded - status.rejected;
    return { text: having(texts, "chunk", "embed"), ...RESUME };
  }
  const text = having(left.files, "file", "read");
  if (left.isAttached) return { text, ...RESUME };
  if (engine.folderAccess.value !== "none") {
    return { text, ...RESUME, need: "The browser may ask you to allow the folder again." };
  }
  return {
    text,
    action: `Choose ${CHOICES[project.sourceKind ?? "folder"]}`,
    goOn: chooseAgain,
    need: `The rest needs ${sourceOf(project)} again.`,
  };
});
