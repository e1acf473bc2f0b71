// Prints the pages in docs/ as the JSON that the playground's manual is shown from.

import { readdirSync, readFileSync } from "node:fs";
import { Marked, type Token } from "marked";
import type { Texts } from "../src/protocol.ts";
import { Examples } from "./examples.ts";

export interface Section {
  id: string;
  heading: string;
  /** Its words, for searching. */
  text: string;
}

export interface ManualPage {
  name: string;
  title: string;
  /** A heading has its section's `data-id`, and an example its number in `data-example`. */
  html: string;
  sections: Section[];
  examples: Texts[];
}

const FOLDER = "../docs";
/** In the order that suits a newcomer. Any other page follows them. */
const FIRST = [
  "tutorial",
  "playground",
  "language",
  "cookbook",
  "appearance",
  "input",
  "puzzlescript",
  "errors",
];

const all = readdirSync(FOLDER).flatMap((file) => /^(.*)\.md$/.exec(file)?.[1] ?? []);
const names = [...new Set([...FIRST, ...all.sort()])];
console.log(JSON.stringify(names.map(readPage)));

function readPage(name: string): ManualPage {
  const sections: Section[] = [];
  const examples = new Examples();
  const marked = new Marked({
    renderer: {
      heading({ tokens, depth, text }) {
        const heading = text.replaceAll("`", "");
        // Links between pages are written for the anchors that GitHub makes.
        const id = heading
          .toLowerCase()
          .replace(/[^\p{L}\p{N} _-]/gu, "")
          .replaceAll(" ", "-");
        sections.push({ id, heading, text: "" });
        examples.endSection();
        return `<h${depth + 1} data-id="${id}">${this.parser.parseInline(tokens)}</h${depth + 1}>`;
      },
      code(block) {
        const number = examples.add(block);
        const attribute = number === undefined ? "" : ` data-example="${number}"`;
        return `<pre class="printed" tabindex="0"${attribute}>${escaped(block.text)}</pre>`;
      },
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens);
        if (/^https?:/.test(href)) {
          return `<a href="${escaped(href)}" target="_blank" rel="noreferrer">${words}</a>`;
        }
        const [file, section = ""] = href.split("#");
        const page = file ? file.replace(/\.md$/, "") : name;
        if (!names.includes(page)) return words;
        return `<a href="." data-page="${page}" data-section="${escaped(section)}">${words}</a>`;
      },
      image: ({ text }) => escaped(text),
      html: ({ text }) => escaped(text),
    },
  });
  const render = (token: Token) => {
    const html = marked.parser([token]);
    const section = sections.at(-1);
    if (section && token.type !== "heading") section.text += `${searchable(token.raw)} `;
    return token.type === "table" ? `<div class="table">${html}</div>` : html;
  };
  const html = marked
    .lexer(readFileSync(`${FOLDER}/${name}.md`, "utf8"))
    .map(render)
    .join("");
  return { name, title: sections[0]?.heading ?? name, html, sections, examples: examples.all };
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function searchable(markdown: string): string {
  const words = markdown.replace(/```.*|\]\([^)]*\)|\|-[-|]*|[`*[]/g, "");
  return words.replace(/[\s|]+/g, " ").trim();
}
