import { computed } from "@preact/signals";
import { engine } from "../engine";
import { FileTree } from "../files/FileTree";
import { isSearching, openFile, place, view } from "../place";
import { Results } from "../search/Results";
import { lazy } from "../ui";
import { paneWidth, Splitter } from "../ui/Splitter";
import { treeOpen } from "./panels";

const Overview = lazy(async () => (await import("../overview/Overview")).Overview);
const HitMap = lazy(async () => (await import("../overview/HitMap")).HitMap);
const Reader = lazy(async () => (await import("../reader/Reader")).Reader);
const Skipped = lazy(async () => (await import("../files/Skipped")).Skipped);
const Changes = lazy(async () => (await import("../projects/Changes")).Changes);
const Routes = lazy(async () => (await import("../routes/Routes")).Routes);
const CallTree = lazy(async () => (await import("../call-tree/CallTree")).CallTree);
const Uses = lazy(async () => (await import("../overview/Uses")).Uses);

const treeWidth = paneWidth("tree");
const resultsWidth = paneWidth("results");

/** Which panes have the room; `shell.css` lays each out for every width. */
const layout = computed(() => {
  if (!isSearching.value) return "browse";
  return openFile.value ? "search-and-read" : "search";
});

export function Workspace() {
  return (
    <>
      <h1 class="visually-hidden">{engine.project.value?.name}</h1>
      <div class="workspace" data-layout={layout.value} data-tree={treeOpen.value}>
        <FileTree />
        {treeOpen.value && (
          <Splitter label="Width of the files" width={treeWidth} pane="previous" />
        )}
        {isSearching.value && <Results />}
        {layout.value === "search-and-read" && (
          <Splitter label="Width of the hits" width={resultsWidth} pane="previous" />
        )}
        <div class="pane stage" tabIndex={-1}>
          <Stage />
        </div>
      </div>
    </>
  );
}

function Stage() {
  if (openFile.value) return <Reader path={openFile.value} />;
  if (isSearching.value) return <HitMap />;
  if (view.value === "skipped") return <Skipped />;
  if (view.value === "changes") return <Changes />;
  if (view.value === "routes") return <Routes filter={place.value.of ?? ""} />;
  if (view.value === "calls") return <CallTree target={place.value.of ?? ""} />;
  if (view.value === "uses") return <Uses target={place.value.of ?? ""} />;
  return <Overview />;
}
