import { tagHighlighter, tags } from "@lezer/highlight";

/** Names the classes of `syntax.css`, for snippets and the viewer alike. */
export const highlighter = tagHighlighter([
  { tag: [tags.keyword, tags.tagName], class: "tok-keyword" },
  { tag: [tags.string, tags.regexp, tags.inserted, tags.monospace], class: "tok-string" },
  { tag: [tags.number, tags.bool, tags.atom, tags.null, tags.escape], class: "tok-number" },
  { tag: tags.comment, class: "tok-comment" },
  {
    tag: [
      tags.function(tags.variableName),
      tags.function(tags.propertyName),
      tags.function(tags.definition(tags.variableName)),
      tags.definition(tags.propertyName),
      tags.standard(tags.variableName),
      tags.attributeName,
      tags.link,
    ],
    class: "tok-function",
  },
  { tag: [tags.typeName, tags.className, tags.namespace], class: "tok-type" },
  { tag: [tags.meta, tags.macroName, tags.labelName], class: "tok-meta" },
  { tag: tags.heading, class: "tok-heading" },
  { tag: tags.deleted, class: "tok-removed" },
]);
