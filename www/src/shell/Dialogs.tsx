import { engine } from "../engine";
import { ImportDialog } from "../intake/ImportDialog";
import { SameNameDialog } from "../intake/SameNameDialog";
import { Palette } from "../palette/Palette";
import { amend, place } from "../place";
import { ProjectsDialog } from "../projects/ProjectsDialog";
import { SettingsDialog } from "../settings/SettingsDialog";
import { Dialog, lazy } from "../ui";
import { HelpDialog } from "./HelpDialog";
import { closeDialog, dialog, graphRoot } from "./panels";

const CallGraph = lazy(async () => (await import("../reader/CallGraph")).CallGraph);

export function Dialogs() {
  const question = engine.question.value;
  const linkedExport = place.value.import;
  if (question) return <SameNameDialog question={question} />;
  if (linkedExport) {
    const forget = () => amend({ import: null });
    return <ImportDialog key={linkedExport} address={linkedExport} onClose={forget} />;
  }
  switch (dialog.value) {
    case "settings":
      return <SettingsDialog />;
    case "projects":
      return <ProjectsDialog />;
    case "palette":
      return <Palette />;
    case "help":
      return <HelpDialog />;
    case "import":
      return <ImportDialog address="" onClose={closeDialog} />;
    case null:
      return (
        graphRoot.value && (
          <Dialog title="Call graph" class="roomy-dialog" onClose={() => (graphRoot.value = null)}>
            <CallGraph root={graphRoot.value} />
          </Dialog>
        )
      );
  }
}
