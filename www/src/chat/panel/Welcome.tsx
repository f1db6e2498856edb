import { MessageSquareCode } from "lucide";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../../engine";
import { Button, Empty } from "../../ui";
import { chosenEndpoint } from "../settings/settings";
import { askAbout } from "./draft";

const MOST_SUGGESTIONS = 3;

export function Welcome({ onOpenSettings }: { onOpenSettings: () => void }) {
  const [questions, setQuestions] = useState<string[]>([]);
  const [projectId, isIndexed] = [engine.project.value?.id, engine.ready.value !== "none"];
  useEffect(() => {
    let isCurrent = true;
    const show = (list: string[]) => isCurrent && setQuestions(list.slice(0, MOST_SUGGESTIONS));
    show([]);
    if (isIndexed) {
      engine.query.overview().then(
        (overview) => show(overview.questions),
        () => show([]),
      );
    }
    return () => void (isCurrent = false);
  }, [projectId, isIndexed]);

  return (
    <Empty icon={MessageSquareCode} title="Ask about this project">
      <p>
        Dowse searches the code before the model says a word, then checks every citation, quote and
        name in the answer.
      </p>
      {chosenEndpoint.value ? (
        <ul class="chat-suggestions">
          {questions.map((question) => (
            <li key={question}>
              <button type="button" onClick={() => askAbout({ question, send: true })}>
                {question}
              </button>
            </li>
          ))}
        </ul>
      ) : (
        <Button variant="primary" onClick={onOpenSettings}>
          Choose a model
        </Button>
      )}
    </Empty>
  );
}
