import { X } from "lucide";
import { projectId } from "../../answers";
import { Button, IconButton, messageOf, Notice, toast } from "../../ui";
import { order, pauseSummaries, resumeSummaries } from "./orders";

/** Says on every screen that the job has paused by itself. */
export function SummaryProblem({ onOpenSettings }: { onOpenSettings: () => void }) {
  const [project, problem] = [projectId.value, order.value?.problem];
  if (!project || !problem) return null;
  const change = (action: (project: string) => Promise<void>) => () =>
    void action(project).catch((error) => toast(messageOf(error)));
  const actions = (
    <>
      <Button small onClick={change(resumeSummaries)}>
        Retry
      </Button>
      <Button small onClick={onOpenSettings}>
        Settings
      </Button>
      <IconButton small icon={X} label="Dismiss" onClick={change(pauseSummaries)} />
    </>
  );
  return (
    <Notice tone="danger" actions={actions}>
      Summaries are paused. {problem}
    </Notice>
  );
}
