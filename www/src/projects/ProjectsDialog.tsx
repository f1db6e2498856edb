import { FileArchive, FolderPlus, Link2 } from "lucide";
import { engine } from "../engine";
import { chooseFiles, chooseFolder } from "../intake/pickers";
import { closeDialog, dialog } from "../shell/panels";
import { Button, Dialog, format, Notice } from "../ui";
import { ProjectRow } from "./ProjectRow";
import "./projects.css";

export function ProjectsDialog() {
  const projects = engine.projects.value;
  const stored = projects.reduce((sum, project) => sum + project.storedBytes, 0);
  const closeAnd = (action: () => void) => () => {
    closeDialog();
    action();
  };
  return (
    <Dialog title="Projects" class="projects" onClose={closeDialog}>
      <ul class="project-list">
        {projects.map((project) => (
          <ProjectRow key={project.id} project={project} />
        ))}
      </ul>
      <div class="row wrap">
        <Button variant="primary" icon={FolderPlus} onClick={closeAnd(chooseFolder)}>
          Add a folder
        </Button>
        <Button icon={FileArchive} onClick={closeAnd(chooseFiles)}>
          Add files, a zip or an export
        </Button>
        <Button icon={Link2} onClick={() => (dialog.value = "import")}>
          Open a URL
        </Button>
      </div>
      <p class="muted small">
        {format.count(projects.length, "project")} in {format.bytes(stored)} of this browser's
        storage.
      </p>
      {engine.persistence.value === "refused" && (
        <Notice tone="warning">
          The browser refused persistent storage, so it may delete these when the disk runs low.
          Install Dowse as an app, or export what you want to keep.
        </Notice>
      )}
    </Dialog>
  );
}
