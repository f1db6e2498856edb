import { IndexExtras, ProviderSettings } from "../chat";
import { engine } from "../engine";
import { closeDialog, settingsSection } from "../shell/panels";
import { Dialog, Notice, Segmented } from "../ui";
import { GeneralSettings } from "./GeneralSettings";
import { ProjectSettings } from "./ProjectSettings";

const SECTIONS = { provider: "Chat", project: "Project", models: "Models", general: "General" };

export function SettingsDialog() {
  return (
    <Dialog title="Settings" onClose={closeDialog}>
      <Segmented
        label="Section"
        options={SECTIONS}
        value={settingsSection.value}
        onChange={(section) => (settingsSection.value = section)}
      />
      <Section />
    </Dialog>
  );
}

function Section() {
  const [section, project] = [settingsSection.value, engine.project.value];
  if (section === "provider") return <ProviderSettings onSaved={closeDialog} />;
  if (section === "general") return <GeneralSettings />;
  if (!project) return <Notice>These settings belong to a project. Open one first.</Notice>;
  return section === "models" ? (
    <IndexExtras />
  ) : (
    <ProjectSettings key={project.id} project={project} />
  );
}
