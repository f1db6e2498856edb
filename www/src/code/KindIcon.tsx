import {
  Box,
  Braces,
  FileCode,
  Hash,
  type IconNode,
  Import,
  Package,
  SquareFunction,
  Tag,
  Text,
} from "lucide";
import type { ChunkKind } from "../engine";
import { Icon } from "../ui";
import "./syntax.css";

const LOOKS: Record<ChunkKind, [icon: IconNode, colour: string]> = {
  file: [FileCode, "tok-comment"],
  function: [SquareFunction, "tok-function"],
  method: [SquareFunction, "tok-meta"],
  type: [Box, "tok-type"],
  constant: [Hash, "tok-number"],
  import: [Import, "tok-comment"],
  module: [Package, "tok-keyword"],
  property: [Tag, "tok-number"],
  statements: [Braces, "tok-comment"],
  section: [Text, "tok-string"],
};

export function KindIcon({ kind }: { kind: ChunkKind }) {
  const [icon, colour] = LOOKS[kind];
  return (
    <span class={`kind-icon ${colour}`} role="img" aria-label={kind} title={kind}>
      <Icon of={icon} size={15} />
    </span>
  );
}
