import type { AnchorHTMLAttributes } from "preact";
import type { Place } from "./fragment";
import { codePlace, go, hrefOf } from "./router";

type AnchorProps = Omit<AnchorHTMLAttributes, "href" | "onClick" | "role"> & {
  /** Called after the link was followed in this tab. */
  onFollow?: () => void;
};

/** A real link, so that it can be copied or opened in a new tab. */
export function Link({ to, onFollow, ...rest }: AnchorProps & { to: Partial<Place> }) {
  function follow(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(to);
    onFollow?.();
  }
  return <a href={hrefOf(to)} onClick={follow} {...rest} />;
}

type CodeLinkProps = AnchorProps & { path: string; line?: number; endLine?: number };

export function CodeLink({ path, line, endLine, ...rest }: CodeLinkProps) {
  return <Link to={codePlace(path, line, endLine)} {...rest} />;
}
