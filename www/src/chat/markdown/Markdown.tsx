/** Draws a model's Markdown as elements of our choosing, so that none of it can run or load. */
import type { Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Finding } from "../../engine";
import { CodeBlock } from "./CodeBlock";
import { joined, lex } from "./lexer";
import { type Mark, markerFor } from "./marks";
import { languageOf } from "./pieces";
import "./markdown.css";

export function Markdown({ text, findings }: { text: string; findings?: Finding[] }) {
  const content = useMemo(() => {
    const all = findings ?? [];
    return draw(lex(text), { findings: all, mark: markerFor(all) });
  }, [text, findings]);
  return <div class="chat-markdown">{content}</div>;
}

interface Annotations {
  findings: Finding[];
  mark: Mark;
}

function draw(tokens: Token[], annotations: Annotations): ComponentChildren[] {
  return joined(tokens).map((token) => {
    switch (token.type) {
      case "paragraph":
        return <p>{draw(token.tokens, annotations)}</p>;
      case "heading":
        return <p class="chat-heading">{draw(token.tokens, annotations)}</p>;
      case "blockquote":
        return <blockquote>{draw(token.tokens, annotations)}</blockquote>;
      case "list": {
        const items = token.items.map((item) => <li>{draw(item.tokens, annotations)}</li>);
        return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
      }
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "table":
        return drawTable(token, annotations);
      case "code": {
        const finding = annotations.findings.find(
          ({ subject, text }) => subject === "quote" && text === token.text,
        );
        return <CodeBlock text={token.text} language={languageOf(token.lang)} finding={finding} />;
      }
      case "codespan":
        return <code>{annotations.mark(token.text)}</code>;
      case "strong":
        return <strong>{draw(token.tokens, annotations)}</strong>;
      case "em":
        return <em>{draw(token.tokens, annotations)}</em>;
      case "del":
        return <del>{draw(token.tokens, annotations)}</del>;
      case "link":
        return drawLink(token, annotations);
      case "text":
        return token.tokens
          ? draw(token.tokens, annotations)
          : annotations.mark(decoded(token.text));
      case "br":
        return <br />;
      case "hr":
        return <hr />;
      case "space":
      case "def":
        return null;
      default:
        return token.raw;
    }
  });
}

/** A label could pass a link off as something else, so the address itself is the link. */
function drawLink({ href, text, tokens }: Tokens.Link, annotations: Annotations) {
  const link = (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {href}
    </a>
  );
  return href.endsWith(text) ? link : [draw(tokens, annotations), " (", link, ")"];
}

function drawTable({ header, rows }: Tokens.Table, annotations: Annotations) {
  return (
    <div class="chat-table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {header.map((cell) => (
              <th>{draw(cell.tokens, annotations)}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{draw(cell.tokens, annotations)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', nbsp: "\u00a0" };

function decoded(text: string): string {
  return text.replace(/&(lt|gt|amp|quot|nbsp);/g, (whole, name: string) => ENTITIES[name] ?? whole);
}
