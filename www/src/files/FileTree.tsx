import { ChevronDown, ChevronRight, CopyMinus, EyeOff, LayoutDashboard } from "lucide";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Link, openCode, openFile, OVERVIEW, view } from "../place";
import { format, Icon, IconButton, Loading, Notice } from "../ui";
import { VirtualList } from "../ui/VirtualList";
import "./files.css";
import { colourOf, filesError, skipped, tree } from "./store";
import { trailTo, type TreeNode, type TreeRow, visibleRows } from "./tree";

const ROW_HEIGHT = 28;

export function FileTree() {
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const shown = openFile.value ? "file" : view.value;
  return (
    <nav class="pane file-tree" aria-label="Files" tabIndex={-1}>
      <div class="pane-bar row">
        <Link class="list-row row" to={OVERVIEW} aria-current={shown === null}>
          <Icon of={LayoutDashboard} size={15} /> Overview
        </Link>
        <IconButton
          small
          icon={CopyMinus}
          label="Close all folders"
          onClick={() => setOpen(new Set())}
        />
      </div>
      {filesError.value && <Notice tone="danger">{filesError.value}</Notice>}
      {tree.value ? <Tree root={tree.value} open={open} setOpen={setOpen} /> : <Loading />}
      <div class="file-tree-foot">
        <Link
          class="list-row row"
          to={{ ...OVERVIEW, view: "skipped" }}
          aria-current={shown === "skipped"}
        >
          <Icon of={EyeOff} size={15} /> Why is a file missing?
          <span class="list-detail">{format.number(skipped.value.length)}</span>
        </Link>
      </div>
    </nav>
  );
}

interface TreeProps {
  root: TreeNode;
  open: ReadonlySet<string>;
  setOpen: (open: ReadonlySet<string>) => void;
}

function Tree({ root, open, setOpen }: TreeProps) {
  const [activePath, setActivePath] = useState<string | null>(null);
  const rows = useMemo(() => visibleRows(root, open), [root, open]);
  const active = Math.max(
    0,
    rows.findIndex((row) => row.node.path === activePath),
  );

  useLayoutEffect(() => {
    if (!openFile.value) return;
    const folders = trailTo(root, openFile.value).filter((node) => node.children);
    setOpen(new Set([...open, ...folders.map((node) => node.path)]));
    setActivePath(openFile.value);
  }, [openFile.value]);

  function activate({ path, children }: TreeNode) {
    setActivePath(path);
    if (!children) return openCode(path);
    const toggled = new Set(open);
    if (!toggled.delete(path)) toggled.add(path);
    setOpen(toggled);
  }

  function handleKey(event: KeyboardEvent) {
    const row = rows[active];
    if (!row || event.ctrlKey || event.metaKey || event.altKey) return;
    const { node, parent } = row;
    const moveTo = (index: number) => setActivePath((rows[index] ?? row).node.path);
    const actions: Record<string, () => void> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      ArrowRight: () =>
        open.has(node.path) ? moveTo(active + 1) : node.children && activate(node),
      ArrowLeft: () =>
        open.has(node.path) ? activate(node) : setActivePath(parent.path || node.path),
      Home: () => moveTo(0),
      End: () => moveTo(rows.length - 1),
      Enter: () => activate(node),
      " ": () => activate(node),
    };
    if (!actions[event.key]) return;
    event.preventDefault();
    actions[event.key]?.();
  }

  return (
    <VirtualList
      items={rows}
      rowHeight={ROW_HEIGHT}
      active={active}
      role="tree"
      aria-label="Indexed files"
      aria-activedescendant={rows.length > 0 ? `tree-row-${active}` : undefined}
      tabIndex={0}
      onKeyDown={handleKey}
    >
      {(row, index) => (
        <Row
          row={row}
          id={`tree-row-${index}`}
          isOpen={open.has(row.node.path)}
          isActive={index === active}
          onClick={() => activate(row.node)}
        />
      )}
    </VirtualList>
  );
}

function Row(props: {
  row: TreeRow;
  id: string;
  isOpen: boolean;
  isActive: boolean;
  onClick: () => void;
}) {
  const { node, level, parent, position } = props.row;
  return (
    <div
      id={props.id}
      class="list-row row tree-row"
      style={{ "--level": level }}
      role="treeitem"
      aria-level={level}
      aria-posinset={position}
      aria-setsize={parent.children?.length}
      aria-expanded={node.children ? props.isOpen : undefined}
      aria-selected={node.path === openFile.value}
      data-active={props.isActive}
      title={node.path}
      onClick={props.onClick}
    >
      {node.children ? (
        <Icon of={props.isOpen ? ChevronDown : ChevronRight} size={14} />
      ) : (
        <span class="swatch" style={{ color: colourOf(node.language) }} />
      )}
      <span class="truncate">{node.name}</span>
    </div>
  );
}
