import type { OpenQuestion } from "../engine";
import { Button, Dialog, format } from "../ui";

export function SameNameDialog({ question }: { question: OpenQuestion }) {
  const { project, sharedPaths, totalPaths, answer } = question;
  return (
    <Dialog title="Is this the same project?" onClose={() => answer("cancel")}>
      <p>
        This folder has the name of <strong>{project.name}</strong>, but they share only{" "}
        {format.number(sharedPaths)} of {format.count(totalPaths, "path")}. Refreshing replaces that
        project's index and keeps its chats.
      </p>
      <div class="row wrap">
        <Button class="push" onClick={() => answer("refresh")}>
          Refresh that project
        </Button>
        <Button autofocus variant="primary" onClick={() => answer("add")}>
          Add a new project
        </Button>
      </div>
    </Dialog>
  );
}
