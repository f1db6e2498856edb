import { Download, Pencil, Trash2 } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type EmbedderChoice, engine, type Project } from "../engine";
import { closeDialog } from "../shell/panels";
import { Badge, Button, download, format, IconButton, Notice } from "../ui";
import { originOf } from "./source";

type Task = "rename" | "export" | "delete";

export function ProjectRow({ project }: { project: Project }) {
  const [task, setTask] = useState<Task | null>(null);
  const { id, name, fileCount, storedBytes, refreshedAt, mode, settings } = project;
  const isOpen = engine.project.value?.id === id;
  const isWhole = fileCount > 0 && !project.isPartial;
  const facts = [
    isWhole ? format.count(fileCount, "file") : "not finished",
    format.bytes(storedBytes),
    `${isWhole ? "indexed" : "begun"} ${format.age(refreshedAt)}`,
    `${mode} mode`,
    modelName(settings.embedder),
  ];

  function open() {
    closeDialog();
    if (!isOpen) void engine.open(id);
  }

  return (
    <li class="project stack" aria-label={name} aria-current={isOpen} tabIndex={-1}>
      <div class="row">
        <button type="button" class="project-open" onClick={open}>
          <span class="row">
            <strong class="truncate">{name}</strong>
            {isOpen && <Badge tone="info">Open</Badge>}
          </span>
          <span class="muted small">{facts.join(" · ")}</span>
          <span class="muted small">{originOf(project)}</span>
        </button>
        <IconButton icon={Pencil} label="Rename" onClick={() => setTask("rename")} />
        <IconButton
          icon={Download}
          label="Export"
          disabled={!isWhole}
          onClick={() => setTask("export")}
        />
        <IconButton icon={Trash2} label="Delete" onClick={() => setTask("delete")} />
      </div>
      {task && <TaskForm key={task} task={task} project={project} onDone={() => setTask(null)} />}
    </li>
  );
}

function TaskForm({ task, project, onDone }: { task: Task; project: Project; onDone: () => void }) {
  const [name, setName] = useState(project.name);
  const [isBusy, setBusy] = useState(false);
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => {
    form.current?.querySelector<HTMLElement>("input, button")?.focus();
    form.current?.querySelector("input")?.select();
  }, []);

  const isTaken =
    task === "rename" &&
    engine.projects.value.some((other) => other.name === name.trim() && other.id !== project.id);

  async function submit(event: Event) {
    event.preventDefault();
    if (isBusy || isTaken) return;
    setBusy(true);
    if (task === "rename") await engine.rename(project.id, name.trim() || project.name);
    else if (task === "delete") await engine.remove(project.id);
    else await exportProject(project.id);
    onDone();
  }

  return (
    <form ref={form} class="stack" onSubmit={(event) => void submit(event)}>
      {task === "rename" && (
        <input
          aria-label="Project name"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
      )}
      {task === "rename" && (
        <p class="muted small project-hint" role="status">
          {isTaken && "Another project has this name."}
        </p>
      )}
      {task === "export" && (
        <Notice tone="warning">
          The file contains this project's source code, so share it as you would the code. It holds
          no keys and no chats.
        </Notice>
      )}
      {task === "delete" && (
        <Notice tone="warning">
          This deletes the index and the chats of {project.name} from this browser. The folder on
          your disk is not touched.
        </Notice>
      )}
      <div class="row">
        <Button small class="push" onClick={onDone}>
          Cancel
        </Button>
        <Button
          small
          type="submit"
          disabled={isTaken}
          variant={task === "delete" ? "danger" : "primary"}
        >
          {isBusy ? "Working…" : SUBMIT_LABELS[task]}
        </Button>
      </div>
    </form>
  );
}

const SUBMIT_LABELS = { rename: "Save name", export: "Download export", delete: "Delete project" };

async function exportProject(id: string): Promise<void> {
  const file = await engine.exportProject(id);
  // After a failure, the page behind this dialog says why.
  if (file) download(file);
  else closeDialog();
}

function modelName(embedder: EmbedderChoice): string {
  if (embedder.kind === "built-in") return "all-MiniLM-L6-v2";
  return embedder.kind === "onnx" ? embedder.name : embedder.model;
}
