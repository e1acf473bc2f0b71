// The manual, which the build makes from docs/. It is fetched when it is first wanted.

import type { ManualPage, Section } from "../tools/manual.ts";
import { button, complaint, element } from "./dom.ts";
import { messageOf } from "./engine.ts";
import { fetchAsset } from "./files.ts";
import { highlighted } from "./highlight.ts";
import type { Texts } from "./protocol.ts";

const MOST_RESULTS = 30;
const PREFACE =
  "Nothing needs installing here. Where a page runs a command, open its example and use the tabs.";

export class Manual {
  private readonly menu = element("select", { "aria-label": "Page of the manual" });
  private readonly query = element("input", {
    type: "search",
    "aria-label": "Search the manual",
    placeholder: "Search",
  });
  private readonly article = element("article");
  readonly root = element(
    "div",
    { class: "manual" },
    element("div", { class: "row" }, this.menu, this.query),
    element("p", { class: "note" }, PREFACE),
    this.article,
    element("a", { href: "licences.txt", target: "_blank", class: "note" }, "Licences"),
  );
  private loading: Promise<ManualPage[]> | undefined;
  private pages: ManualPage[] = [];

  /** `onExample` is given the example's origin, as a bookmark says it. */
  constructor(private readonly onExample: (origin: string) => void) {
    this.menu.addEventListener("change", () => this.turnTo(this.menu.value));
    this.query.addEventListener("input", () => this.search());
    this.article.addEventListener("click", (event) => {
      const target = (event.target as Element).closest<HTMLElement>("a[data-page]");
      if (!target) return;
      event.preventDefault();
      this.turnTo(target.dataset.page ?? "", target.dataset.section);
    });
  }

  /** Shows where the reader left off, or the section that explains an error's code. */
  async show(code?: string) {
    try {
      await this.load();
    } catch (error) {
      this.article.replaceChildren(complaint(messageOf(error)));
      return;
    }
    if (code) {
      const sections = this.pages.find(({ name }) => name === "errors")?.sections;
      this.turnTo("errors", sections?.find(({ heading }) => heading.startsWith(code))?.id);
    } else if (!this.article.dataset.page) {
      this.turnTo(this.menu.value);
    }
  }

  /** `name` is a page, a slash, and the example's number there. */
  async example(name: string): Promise<Texts | undefined> {
    await this.load();
    const [page, number] = name.split("/");
    return this.pages.find((other) => other.name === page)?.examples[Number(number)];
  }

  private async load() {
    if (this.pages.length > 0) return;
    this.loading ??= fetchAsset("manual.json").then(async (file) => JSON.parse(await file.text()));
    this.pages = await this.loading.finally(() => {
      this.loading = undefined;
    });
    this.menu.replaceChildren(...this.pages.map(({ title, name }) => new Option(title, name)));
  }

  private turnTo(name: string, section?: string) {
    const page = this.pages.find((other) => other.name === name);
    if (!page) return;
    this.menu.value = name;
    this.query.value = "";
    this.article.dataset.page = name;
    // This is the project's own manual, and nothing that a user wrote.
    this.article.innerHTML = page.html;
    for (const block of this.article.querySelectorAll<HTMLElement>("pre[data-example]")) {
      const open = () => this.onExample(`manual:${name}/${block.dataset.example}`);
      block.replaceChildren(highlighted(block.textContent ?? ""));
      block.after(button("Open in the editor", open, { class: "small" }));
    }
    const heading = section && this.article.querySelector(`[data-id="${CSS.escape(section)}"]`);
    (heading || this.root).scrollIntoView({ block: "start" });
  }

  /** Lists the sections that have every word. Those with them in the heading come first. */
  private search() {
    const words = this.query.value.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return this.turnTo(this.menu.value);
    const count = (text: string) =>
      words.filter((word) => text.toLowerCase().includes(word)).length;
    const found = this.pages
      .flatMap((page) => page.sections.map((section) => ({ page, section })))
      .filter(({ section }) => count(`${section.heading} ${section.text}`) === words.length)
      .sort((a, b) => count(b.section.heading) - count(a.section.heading))
      .slice(0, MOST_RESULTS)
      .map(({ page, section }) => result(page, section, words[0] ?? ""));
    const list = element("ul", { class: "results" }, ...found);
    this.article.replaceChildren(
      found.length > 0 ? list : complaint("Nothing has all those words."),
    );
  }
}

function result(page: ManualPage, { id, heading, text }: Section, word: string): HTMLElement {
  const link = element("a", { href: ".", "data-page": page.name, "data-section": id }, heading);
  const start = Math.max(0, text.toLowerCase().indexOf(word) - 50);
  const snippet = `${page.title}: ${start > 0 ? "…" : ""}${text.slice(start, start + 150)}…`;
  return element("li", {}, link, element("p", { class: "note" }, snippet));
}
