import { engine } from "../../engine";
import { EmbedderSettings } from "./EmbedderSettings";
import { SummarySettings } from "./SummarySettings";
import "./extras.css";

export function IndexExtras() {
  const project = engine.project.value;
  if (!project) return null;
  return (
    <div key={project.id} class="chat-extras">
      <EmbedderSettings current={project.settings.embedder} />
      <SummarySettings project={project.id} />
    </div>
  );
}
