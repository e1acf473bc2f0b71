// The mistakes in one text: marked in its editor, and listed under it.

import { button, complaint, element } from "./dom.ts";
import { type Editor, fixName } from "./editor.ts";
import { printed } from "./printed.ts";
import type { Problem } from "./protocol.ts";

/** A search of many levels stops adding to a list that is this long. */
const MOST = 100;

/** Several levels may meet one mistake. */
const keyOf = ({ code, from, message }: Problem) => `${code} ${from} ${message}`;

export class ProblemList {
  readonly root = element("ul", { class: "problems", "aria-label": "Problems" });
  private readonly problems = new Map<string, Problem>();

  /** `tab` shows whether there are any. `explain` opens the manual at a code. */
  constructor(
    private readonly editor: Editor,
    private readonly tab: HTMLElement,
    private readonly explain: (code: string) => void,
  ) {}

  /** The problems must be those of the present text. */
  replace(problems: Problem[]) {
    this.problems.clear();
    for (const problem of problems) this.problems.set(keyOf(problem), problem);
    this.show();
  }

  add(problems: Problem[]) {
    const fresh = problems.filter((problem) => !this.problems.has(keyOf(problem)));
    if (fresh.length === 0 || this.problems.size >= MOST) return;
    this.replace([...this.problems.values(), ...fresh]);
  }

  private show() {
    const all = [...this.problems.values()];
    this.editor.showProblems(all);
    this.root.replaceChildren(...all.map((problem) => this.item(problem)));
    const hasError = all.some((problem) => problem.isError);
    this.tab.dataset.problems = hasError ? "error" : all.length > 0 ? "warning" : "";
  }

  /** Says why the text could not be checked. */
  fail(reason: string) {
    this.replace([]);
    this.root.append(element("li", {}, complaint(reason)));
  }

  private item(problem: Problem): HTMLElement {
    const { code, fix } = problem;
    const tone = problem.isError ? "bad" : "warning";
    const select = () => this.editor.select(problem);
    const row = element("div", { class: "row" });
    row.append(button(`${code} ${problem.message}`, select, { class: `link ${tone}` }));
    if (fix) row.append(button(fixName(fix), this.editor.fixer(fix), { class: "small" }));
    row.append(button("Explain", () => this.explain(code), { class: "small" }));
    const summary = element("summary", {}, problem.help ?? "The whole report");
    return element("li", {}, row, element("details", {}, summary, printed(problem.report)));
  }
}
