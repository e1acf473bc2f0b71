// Highlighting. The words come from the grammar that other editors use.

import {
  HighlightStyle,
  LanguageSupport,
  StreamLanguage,
  type StringStream,
  syntaxHighlighting,
} from "@codemirror/language";
import { highlightCode, tags } from "@lezer/highlight";
import grammar from "../../grammar/daedal.tmLanguage.json";
import { element } from "./dom.ts";

/** For the beginning of each scope's name in that grammar, CodeMirror's name for it. */
const STYLES: [scope: string, style: string][] = [
  ["storage.type", "definitionKeyword"],
  ["storage.modifier", "modifier"],
  ["keyword.control", "keyword"],
  ["keyword.operator.word", "keyword"],
  ["keyword.other", "keyword"],
  ["constant.language", "atom"],
  ["constant.numeric", "number"],
  ["support.constant", "atom"],
  ["support.type", "typeName"],
];

/** Every rule of that grammar that is a name and one pattern. */
function simpleRules(node: unknown): { name: string; match: string }[] {
  if (typeof node !== "object" || node === null) return [];
  if ("name" in node && "match" in node) return [node as { name: string; match: string }];
  return Object.values(node).flatMap(simpleRules);
}

const WORDS = simpleRules(grammar).flatMap(({ name, match }) => {
  const style = STYLES.find(([scope]) => name.startsWith(scope))?.[1];
  return style ? [{ style, pattern: new RegExp(`^(?:${match})(?![\\p{L}\\p{N}_])`, "u") }] : [];
});

interface State {
  isInLevel: boolean;
}

function token(stream: StringStream, state: State): string | null {
  if (stream.match('"""')) {
    state.isInLevel = !state.isInLevel;
    return "string";
  }
  if (state.isInLevel) {
    if (!stream.skipTo('"""')) stream.skipToEnd();
    return "content";
  }
  if (stream.eatSpace() || stream.match("..") || stream.match(/^\.[\p{L}_]+/u)) return null;
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match(/^"(?:\\.|[^"\\])*"?/) || stream.match(/^'(?:\\.|\w+|.)\uFE0F?'/u))
    return "string";
  const word = WORDS.find(({ pattern }) => stream.match(pattern));
  if (word) return word.style;
  if (!stream.match(/^[\p{L}\p{N}_]+/u)) stream.next();
  return null;
}

const language = StreamLanguage.define<State>({
  name: "daedal",
  startState: () => ({ isInLevel: false }),
  token,
  languageData: { commentTokens: { line: "//" } },
});

/** The colours are in the style sheet, which has both themes. */
const style = HighlightStyle.define([
  { tag: tags.definitionKeyword, class: "code-declaration" },
  { tag: [tags.keyword, tags.modifier], class: "code-keyword" },
  { tag: [tags.atom, tags.number, tags.typeName], class: "code-value" },
  { tag: tags.string, class: "code-string" },
  { tag: tags.content, class: "code-level" },
  { tag: tags.comment, class: "code-comment" },
]);

export const daedal = new LanguageSupport(language, syntaxHighlighting(style));

/** Rules that are only to be read, in the editor's colours. */
export function highlighted(source: string): DocumentFragment {
  const parts = new DocumentFragment();
  const put = (text: string, classes: string) =>
    parts.append(classes ? element("span", { class: classes }, text) : text);
  highlightCode(source, language.parser.parse(source), style, put, () => parts.append("\n"));
  return parts;
}
