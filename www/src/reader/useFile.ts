import { useLayoutEffect, useRef } from "preact/hooks";
import { type Answer, useAnswer } from "../answers";
import { engine, type FileView } from "../engine";
import { amend } from "../place";
import { renamedTo } from "./renames";

/** The file at `path`, as it is now. If it is renamed, the place follows it. */
export function useFile(path: string): Answer<FileView> {
  const shown = useRef<string | null>(null);
  const answer = useAnswer(path, async () => {
    const wasShown = shown.current === path;
    try {
      const file = await engine.query.file(path);
      // A link may give only the end of a path, but a namesake must not stand in for a deleted file.
      if (wasShown && file.path !== path) throw new Error(`${path} is no longer in the project.`);
      return { file, asked: path };
    } catch (error) {
      const moved = renamedTo(path);
      if (moved === null) throw error;
      return { file: await engine.query.file(moved), asked: path };
    }
  });
  const { file = null, asked } = answer.value ?? {};
  const isCurrent = asked === path || file?.path === path;

  useLayoutEffect(() => {
    if (!file || !isCurrent) return;
    shown.current = file.path;
    if (file.path !== path) amend({ file: file.path });
  }, [file, isCurrent]);
  return { value: file, error: answer.error, pending: file ? !isCurrent : answer.pending };
}
