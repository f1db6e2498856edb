/** Finds where in an answer each finding is to be shown. */
import type { Finding, Piece } from "../../engine";

export interface Placed {
  finding: Finding;
  offset: number;
}

/** Those of each piece, in order and without overlaps. */
export function placed(findings: Finding[], pieces: Piece[]): Placed[][] {
  const all = pieces.map(({ kind }) => ({ kind, own: new Array<Placed>() }));
  for (const finding of findings) {
    const starts = finding.starts?.filter(({ piece, offset }) =>
      pieces.at(piece)?.text.startsWith(finding.text, offset),
    );
    for (const { piece, offset } of starts?.length ? starts : searched(finding, pieces)) {
      all[piece]?.own.push({ finding, offset });
    }
  }
  return all.map(({ kind, own }) => apart(own, kind));
}

/** A stored finding may have no starts, or those of a release that cut answers differently. */
function searched({ subject, text }: Finding, pieces: Piece[]) {
  const pattern = new RegExp(`(?<!\\w)${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!\\w)`, "g");
  return pieces.flatMap((it, piece) => {
    if (subject === "quote") return it.text === text ? [{ piece, offset: 0 }] : [];
    return [...it.text.matchAll(pattern)].map(({ index }) => ({ piece, offset: index }));
  });
}

function apart(all: Placed[], kind: Piece["kind"]): Placed[] {
  if (kind === "block") return all.filter(({ finding }) => finding.subject === "quote");
  all.sort((a, b) => a.offset - b.offset || b.finding.text.length - a.finding.text.length);
  let end = 0;
  return all.filter(({ finding, offset }) => {
    if (offset < end) return false;
    end = offset + finding.text.length;
    return true;
  });
}
