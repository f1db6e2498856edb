import { useEffect, useState } from "preact/hooks";
import { engine, type Upload } from "../../engine";

/** What a job would send, or null while that is not known. */
export function useUpload(query: "summaryUpload" | "embeddingUpload") {
  const [upload, setUpload] = useState<Upload | null>(null);
  const { id, mode, refreshedAt } = engine.project.value ?? {};
  const isIndexed = engine.ready.value !== "none";
  useEffect(() => {
    let isCurrent = true;
    const show = (counted: Upload | null) => isCurrent && setUpload(counted);
    show(null);
    if (isIndexed) engine.query[query]().then(show, () => show(null));
    return () => void (isCurrent = false);
  }, [query, id, mode, refreshedAt, isIndexed]);
  return upload;
}
