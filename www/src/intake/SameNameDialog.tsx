import type { Likeness, OpenQuestion } from "../engine";
import { originOf } from "../projects/source";
import { Button, Dialog, format } from "../ui";

const GIVEN = {
  folder: "This folder",
  files: "What you gave",
  zip: "This zip",
  export: "This export",
};

const FATES: Record<keyof Likeness, string> = {
  same: "the same in both",
  edited: "edited",
  rewritten: "at the same path, but mostly different",
  new: "new",
  gone: "only in the stored project",
};

export function SameNameDialog({ question }: { question: OpenQuestion }) {
  const { project, given, kinship, files, answer } = question;
  const fates = (Object.keys(FATES) as (keyof Likeness)[]).filter((fate) => files[fate] > 0);
  return (
    <Dialog title="Is this the same project?" onClose={() => answer("cancel")}>
      <p>
        {GIVEN[given]} has the same name as the source of a stored project
        {kinship === "other" ? ", but lies in another place." : "."}
      </p>
      <p>
        <strong>{project.name}</strong> <span class="muted small">{originOf(project)}</span>
      </p>
      <dl class="legend">
        {fates.map((fate) => (
          <div key={fate}>
            <dt>{format.count(files[fate], "file")}</dt>
            <dd>{FATES[fate]}</dd>
          </div>
        ))}
      </dl>
      <p>
        {given === "export"
          ? "Replacing gives that project the export's index, patterns and summaries, and keeps its chats."
          : "Replacing makes that project's index match these files, and keeps its chats and settings."}
      </p>
      <div class="row wrap">
        <Button class="push" onClick={() => answer("refresh")}>
          Replace that project
        </Button>
        <Button autofocus variant="primary" onClick={() => answer("add")}>
          Add a new project
        </Button>
      </div>
    </Dialog>
  );
}
