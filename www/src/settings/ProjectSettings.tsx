import { useState } from "preact/hooks";
import { type ChunkMode, engine, type Project } from "../engine";
import { changeFileRules } from "../intake/pickers";
import { closeDialog } from "../shell/panels";
import { Button, Field, Notice } from "../ui";

const REDONE: Record<ChunkMode, string> = {
  full: "Function bodies will be embedded too, which takes several times as long as the cards did.",
  signature: "The cards' vectors are kept, so nothing is embedded again.",
};

export function ProjectSettings({ project }: { project: Project }) {
  // As they were when the form opened. Another tab may save others meanwhile.
  const [settings] = useState(project.settings);
  const [mode, setMode] = useState(settings.mode);
  const [localPath, setLocalPath] = useState(settings.localPath);
  const [include, setInclude] = useState(settings.include.join("\n"));
  const [exclude, setExclude] = useState(settings.exclude.join("\n"));
  const [fault, setFault] = useState<string | null>(null);
  const entered = {
    mode,
    localPath: localPath.trim(),
    include: patterns(include),
    exclude: patterns(exclude),
  };
  const isChanged = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(settings[name as keyof typeof entered]);
  const change = Object.fromEntries(Object.entries(entered).filter(isChanged));
  const rulesChanged = "include" in change || "exclude" in change;

  async function save(event: Event) {
    event.preventDefault();
    const typed = [...entered.exclude, ...entered.include];
    const faults = await Promise.all(typed.map((pattern) => engine.query.patternFault(pattern)));
    const fault = faults.find(Boolean);
    if (fault) return setFault(fault);
    closeDialog();
    await (rulesChanged ? changeFileRules(change) : engine.configure(change));
  }

  return (
    <form class="stack" onSubmit={(event) => void save(event)}>
      <Field
        label="Path on this machine"
        hint="For “Open in my editor”. A browser cannot find it out."
      >
        <input
          placeholder={`/home/me/code/${project.sourceName}`}
          spellcheck={false}
          value={localPath}
          onInput={(event) => setLocalPath(event.currentTarget.value)}
        />
      </Field>
      <Field
        label="Mode"
        hint={`The index is in ${project.mode} mode. Keywords cover every line in both.`}
      >
        <select
          value={mode ?? ""}
          onChange={(event) => setMode((event.currentTarget.value || null) as ChunkMode | null)}
        >
          <option value="">As .dowse.json says, or else signature</option>
          <option value="signature">Signature: quick to index, compact context</option>
          <option value="full">Full: embed and hand over whole bodies</option>
        </select>
      </Field>
      {mode && mode !== project.mode && (
        <Notice>This differs from the index. Nothing is parsed again. {REDONE[mode]}</Notice>
      )}
      <Field
        label="Exclude"
        hint="One pattern a line, as in .gitignore. Added to those of .dowse.json."
      >
        <textarea
          rows={2}
          spellcheck={false}
          value={exclude}
          onInput={(event) => setExclude(event.currentTarget.value)}
        />
      </Field>
      <Field
        label="Include"
        hint="If there are any patterns here, only what they match is indexed."
      >
        <textarea
          rows={2}
          spellcheck={false}
          value={include}
          onInput={(event) => setInclude(event.currentTarget.value)}
        />
      </Field>
      {rulesChanged && (
        <Notice>
          Excluded files go at once, and included ones come when the folder is next read.
        </Notice>
      )}
      {fault && <Notice tone="danger">{fault}</Notice>}
      <div class="row">
        <Button class="push" type="submit" variant="primary">
          Save
        </Button>
      </div>
    </form>
  );
}

function patterns(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
