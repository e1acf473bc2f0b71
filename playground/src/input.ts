// The input: pasted or opened from files, and answered in the puzzle's own wording.

import { placeholder } from "@codemirror/view";
import { button, complaint, element } from "./dom.ts";
import { Editor } from "./editor.ts";
import { type Engine, messageOf, type Runner } from "./engine.ts";
import { joined, pickFiles } from "./files.ts";
import type { Finding, Problem, Texts, Verdict } from "./protocol.ts";
import { Search } from "./search.ts";

const LEFT_OUT = "`when finished` is left out, since not every level was answered.";

export interface InputHost {
  texts(): Texts;
  onEdit(): void;
  /** Hears of mistakes that a search of these texts has met. */
  onProblems(problems: Problem[], texts: Texts): void;
}

export class InputPanel {
  readonly editor: Editor;
  private readonly answers = element("pre", {
    class: "printed",
    tabindex: "0",
    role: "log",
    "aria-label": "Answers",
  });
  readonly search: Search;
  readonly field = element("div", { class: "editor" });
  readonly tools = element("div", { class: "input" });

  constructor(
    engine: Engine,
    private readonly desk: Runner,
    private readonly host: InputHost,
  ) {
    this.search = new Search(engine);
    const hint = placeholder("Paste levels here, in the format that the puzzle reads.");
    this.editor = new Editor(this.field, "Input", hint, host.onEdit);
    const solve = button("Solve all", () => this.solve(), { class: "primary" });
    const open = button("Open input…", () => this.openFiles());
    const undo = button("Undo edit", () => this.editor.undo());
    const row = element("div", { class: "row" }, solve, open, undo, this.search.limit);
    this.tools.append(row, this.search.root, this.answers);
  }

  /** Begins afresh with another puzzle's input. */
  load(text: string) {
    this.editor.load(text);
    this.search.cancel();
    this.answers.replaceChildren();
  }

  /** Several files are read as one text. That is an edit, so it can be undone. */
  private async openFiles() {
    try {
      const insert = joined(await pickFiles(this.desk));
      this.editor.apply({ from: 0, to: this.editor.text.length, insert });
      this.search.conclude("");
    } catch (error) {
      this.search.conclude(complaint(messageOf(error)));
    }
  }

  private async solve() {
    const texts = this.host.texts();
    const counts: Record<Verdict, number> = { solved: 0, unsolvable: 0, unknown: 0, error: 0 };
    const tally = () => {
      const parts = [`${counts.solved + counts.unsolvable} answered`];
      if (counts.unknown > 0) parts.push(`${counts.unknown} unknown`);
      if (counts.error > 0) parts.push(`${counts.error} in error`);
      return parts.join(", ");
    };
    const onItem = ({ verdict, detail, problems }: Finding) => {
      this.answers.append(element("span", { class: verdict }, detail));
      if (problems.length > 0) this.host.onProblems(problems, texts);
      counts[verdict] += 1;
      this.search.say(`${tally()}…`);
    };
    this.answers.replaceChildren();
    const { limits } = this.search;
    const ending = await this.search.perform(texts, async (runner, onProgress) => {
      const { length } = (await runner.ask("check", texts, {})).inputLevels;
      return runner.askEach("solveInput", texts, length, limits, { onItem, onProgress });
    });
    if (!ending) return;
    const { isStopped, closing } = ending;
    const remark = closing?.kind === "leftOut" ? ` ${LEFT_OUT}` : "";
    this.search.conclude(`${isStopped ? "Stopped" : "Done"}: ${tally()}.${remark}`);
    if (closing?.kind === "printed") this.answers.append(closing.text);
    if (closing?.kind === "failed") {
      this.answers.append(element("span", { class: "error" }, closing.report));
      this.host.onProblems(closing.problems, texts);
    }
  }
}
