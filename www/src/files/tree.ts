/** The indexed files as a tree of folders. */
import type { FileRow } from "../engine";
import { nextTask } from "../../engine/src/concurrency";

export interface TreeNode {
  /** A folder's ends with `/`; the root's is empty. */
  path: string;
  /** Folders with nothing but one folder in them are joined: `src/main/java`. */
  name: string;
  lines: number;
  files: number;
  /** A file's own, or that of a folder's largest member. */
  language: string;
  /** Null for a file. */
  children: TreeNode[] | null;
}

export interface TreeRow {
  node: TreeNode;
  level: number;
  parent: TreeNode;
  position: number;
}

const names = new Intl.Collator("en", { numeric: true });

const FILES_IN_TASK = 2000;

export async function buildTree(
  files: Pick<FileRow, "path" | "lines" | "language">[],
): Promise<TreeNode> {
  const root = emptyFolder("", "");
  const folders = new Map([["", root]]);
  const folderAt = (path: string): TreeNode => {
    let folder = folders.get(path);
    if (!folder) {
      const cut = path.lastIndexOf("/", path.length - 2) + 1;
      folder = emptyFolder(path, path.slice(cut, -1));
      folders.set(path, folder);
      if (cut < path.length) folderAt(path.slice(0, cut)).children?.push(folder);
    }
    return folder;
  };
  for (const [at, { path, lines, language }] of files.entries()) {
    if (at % FILES_IN_TASK === FILES_IN_TASK - 1) await nextTask();
    const cut = path.lastIndexOf("/") + 1;
    const name = path.slice(cut);
    const file = { path, name, lines, files: 1, language: language ?? "text", children: null };
    folderAt(path.slice(0, cut)).children?.push(file);
  }
  return summarise(root);
}

/** The rows of the tree in which just the `open` folders show their members. */
export function visibleRows(root: TreeNode, open: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  const addMembers = (parent: TreeNode, level: number) => {
    parent.children?.sort(inListOrder).forEach((node, at) => {
      rows.push({ node, level, parent, position: at + 1 });
      if (open.has(node.path)) addMembers(node, level + 1);
    });
  };
  addMembers(root, 1);
  return rows;
}

/** The root and the folders below it that hold `path`, down to that folder or file itself. */
export function trailTo(root: TreeNode, path: string): TreeNode[] {
  const next = root.children?.find((node) =>
    node.children ? path.startsWith(node.path) : path === node.path,
  );
  return next ? [root, ...trailTo(next, path)] : [root];
}

function emptyFolder(path: string, name: string): TreeNode {
  return { path, name, lines: 0, files: 0, language: "text", children: [] };
}

function summarise(folder: TreeNode): TreeNode {
  if (!folder.children) return folder;
  folder.children = folder.children.map(summarise);
  const [only, second] = folder.children;
  if (folder.path && only?.children && !second)
    return { ...only, name: `${folder.name}/${only.name}` };
  let largest = -1;
  for (const member of folder.children) {
    folder.lines += member.lines;
    folder.files += member.files;
    if (member.lines > largest) [largest, folder.language] = [member.lines, member.language];
  }
  return folder;
}

function inListOrder(a: TreeNode, b: TreeNode): number {
  return Number(!a.children) - Number(!b.children) || names.compare(a.name, b.name);
}
