import { effect, untracked } from "@preact/signals";
import { projectId } from "../answers";
import { engine } from "../engine";
import { remembered } from "../ui/remembered";
import { amend, go, openFile, OVERVIEW, place, placeProject, query } from "./router";

const storedProjects = remembered("project-count", Number);

/** Whether this browser had projects last time. It is known before the engine has started. */
export const isReturning = storedProjects.peek() > 0;

/** Keeps the engine's open project, the place's project and the tab's title the same. */
export function followProject(): void {
  let shown: string | null | undefined;
  effect(() => {
    if (!engine.started.value) return;
    const [open, wanted] = [projectId.value, placeProject.value];
    const engineMoved = shown !== undefined && open !== shown;
    shown = open;
    if (open === wanted) return;
    untracked(() => {
      const isStored = engine.projects.value.some(({ id }) => id === wanted);
      if (isStored && !engineMoved) void engine.open(wanted);
      else if (isStored) go({ ...OVERVIEW, project: open });
      // A link from another browser names an unknown project, yet its file may be in this one.
      else if (!engineMoved) amend({ project: open });
      else amend({ ...OVERVIEW, project: open, query: wanted ? "" : place.value.query });
    });
  });

  effect(() => {
    if (engine.started.value) storedProjects.value = engine.projects.value.length;
  });

  effect(() => {
    const subject = openFile.value?.split("/").at(-1) ?? query.value.trim().slice(0, 60);
    const project = engine.project.value?.name;
    document.title = [project && subject, project, "Dowse"].filter(Boolean).join(" · ");
  });
}
