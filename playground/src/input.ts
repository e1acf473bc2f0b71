// The input: pasted or opened from files, and answered in the puzzle's own wording.

import { button, complaint, element } from "./dom.ts";
import { type Engine, messageOf } from "./engine.ts";
import { pickTexts } from "./files.ts";
import type { Texts } from "./protocol.ts";
import { Search } from "./search.ts";

export class InputPanel {
  private readonly field = element("textarea", {
    "aria-label": "Input",
    placeholder: "Paste levels here, in the format that the puzzle reads.",
    spellcheck: "false",
    wrap: "off",
  });
  private readonly answers = element("pre", {
    class: "printed",
    tabindex: "0",
    role: "log",
    "aria-label": "Answers",
  });
  private readonly search: Search;
  readonly root = element("div", { class: "input" });

  constructor(
    engine: Engine,
    private readonly texts: () => Texts,
    private readonly onEdit: () => void,
  ) {
    this.search = new Search(engine);
    this.field.addEventListener("input", onEdit);
    const solve = button("Solve all", () => this.solve(), { class: "primary" });
    const open = button("Open input…", () => this.openFiles());
    const row = element("div", { class: "row" }, solve, open, this.search.limit);
    this.root.append(this.field, row, this.search.root, this.answers);
  }

  get text(): string {
    return this.field.value;
  }

  set text(text: string) {
    this.field.value = text;
  }

  /** Drops answers that no longer go with the texts. */
  forget() {
    this.search.cancel();
    this.answers.replaceChildren();
  }

  /** Several files are read as one text, as on the command line. */
  private async openFiles() {
    try {
      const texts = await pickTexts(true);
      this.text = texts.map((text) => (text.endsWith("\n") ? text : `${text}\n`)).join("\n");
      this.onEdit();
    } catch (error) {
      this.search.root.replaceChildren(complaint(messageOf(error)));
    }
  }

  private async solve() {
    this.forget();
    const limits = this.search.limits;
    let count = 0;
    const outcome = await this.search.run("solveInput", this.texts(), { limits }, (line) => {
      this.answers.append(element("span", { class: line.verdict }, line.text));
      count += 1;
      this.search.say(`${count} answered…`);
    });
    if (outcome === null) this.search.root.append(`Done: ${count} answered.`);
  }
}
