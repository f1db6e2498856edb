/** Draws a model's Markdown as elements of our choosing, so that none of it can run or load. */
import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Finding } from "../../engine";
import { CodeBlock } from "./CodeBlock";
import { lex } from "./lexer";
import { marked } from "./marks";
import { languageOf, piecesIn } from "./pieces";
import { type Placed, placed } from "./placed";
import "./markdown.css";

export function Markdown({ text, findings }: { text: string; findings?: Finding[] }) {
  const content = useMemo(() => {
    const tokens = lex(text);
    const pieces = piecesIn(tokens);
    const marks = placed(findings ?? [], [...pieces.values()]);
    return draw(tokens, new Map([...pieces.keys()].map((token, at) => [token, marks[at]])));
  }, [text, findings]);
  return <div class="chat-markdown">{content}</div>;
}

type Annotations = Map<Token, Placed[] | undefined>;

function draw(tokens: Token[], annotations: Annotations): ComponentChildren[] {
  return (tokens as MarkedToken[]).map((token) => {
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
        const finding = annotations.get(token)?.at(0)?.finding;
        return <CodeBlock text={token.text} language={languageOf(token.lang)} finding={finding} />;
      }
      case "codespan":
        return <code>{marked(token.text, annotations.get(token))}</code>;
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
          : marked(token.text, annotations.get(token));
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
