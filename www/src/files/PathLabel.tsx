import { CutStart, format } from "../ui";

/** A path whose folder gives way first when there is little room. */
export function PathLabel({ path }: { path: string }) {
  const [folder, name] = format.splitPath(path);
  return (
    <span class="path-label" title={path}>
      <CutStart class="muted">{folder}</CutStart>
      <span class="truncate">{name}</span>
    </span>
  );
}
