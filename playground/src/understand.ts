// Solving a level and stepping through the answer, its analysis, and its `expect` clauses.

import { Board } from "./board.ts";
import { button, complaint, element, Sequence } from "./dom.ts";
import { type Engine, messageOf, type Runner } from "./engine.ts";
import { printed } from "./printed.ts";
import type { Claim, LevelId, Solution, Texts } from "./protocol.ts";
import { Search } from "./search.ts";

const STEP_MILLISECONDS = 350;
const SIGNS = { passed: "✓", failed: "✗", undecided: "?" };

export class Understand {
  readonly search: Search;
  private readonly result = element("div", { class: "result" });
  readonly root = element("div");
  private subject: { texts: Texts; level: LevelId } | undefined;

  constructor(
    engine: Engine,
    private readonly desk: Runner,
  ) {
    this.search = new Search(engine);
    const buttons = [
      button("Solve", () => this.solve(), { class: "primary" }),
      button("Analyse", () => this.analyze()),
      button("Run tests", () => this.test()),
    ];
    const row = element("div", { class: "row" }, ...buttons, this.search.limit);
    this.root.append(row, this.search.root, this.result);
  }

  /** Turns to a level. A search of the same level goes on, and its answer stays. */
  open(texts: Texts, level: LevelId, isSameLevel: boolean) {
    if (!isSameLevel) this.close();
    this.subject = { texts, level };
  }

  /** Forgets the level, and what was found of it. */
  close() {
    this.subject = undefined;
    this.search.cancel();
    const help =
      "Solve finds a best solution, or says why there is none. Analyse counts the states, " +
      "dead ends and best solutions. Run tests decides the level's expect clauses.";
    this.result.replaceChildren(element("p", { class: "note" }, help));
  }

  private run<T extends "solve" | "analyze" | "test">(task: T) {
    if (!this.subject) return undefined;
    const { texts, level } = this.subject;
    this.result.replaceChildren();
    return this.search.run(task, texts, { level, limits: this.search.limits } as never);
  }

  private async solve() {
    const { subject } = this;
    const solution = await this.run("solve");
    if (!solution || !subject) return;
    const answer = element("pre", { class: "printed answer", tabindex: "0" }, solution.text);
    answer.dataset.verdict = solution.verdict;
    if (solution.optimum !== null) answer.dataset.optimum = solution.optimum;
    this.result.append(answer);
    if (solution.verdict === "unknown") this.result.append(complaint(shortfall(solution)));
    if (solution.why) this.result.append(printed(solution.why, "why"));
    if (solution.bestFound !== null) {
      this.result.append(new Stepper(this.desk, subject.texts, subject.level, solution).root);
    }
  }

  private async analyze() {
    const report = await this.run("analyze");
    if (report) this.result.append(printed(report));
  }

  private async test() {
    const claims = await this.run("test");
    if (claims?.length) {
      this.result.append(element("ul", { class: "claims" }, ...claims.map(claimItem)));
    } else if (claims) {
      this.result.append(complaint("This level has no expect clause."));
    }
  }
}

/** What is known of a level whose search was cut short. */
function shortfall({ reason, bound, bestFound }: Solution): string {
  const found = bestFound === null ? "It found no solution." : `The best it found is ${bestFound}.`;
  const limit = bound === null ? "" : ` No solution is better than ${bound}.`;
  return `The search ${reason}, so the answer is unknown. ${found}${limit}`;
}

function claimItem({ text, ruling, report }: Claim): HTMLElement {
  const verdict = element("span", { class: ruling }, `${SIGNS[ruling]} ${ruling}`);
  const item = element("li", {}, verdict, " ", element("code", {}, text));
  if (report) item.append(printed(report, "bad"));
  return item;
}

/** A board that goes back and forth through a solution. */
class Stepper {
  private readonly board = new Board();
  private readonly slider = element("input", { type: "range", min: "0", "aria-label": "Move" });
  private readonly caption = element("p", { class: "status", role: "status" });
  private readonly runButton = button("Run", () => this.toggle());
  readonly root = element("div", { class: "stepper" }, this.board.root, this.caption);
  private readonly frames = new Sequence();
  private shown = -1;
  private timer: number | undefined;

  constructor(
    private readonly desk: Runner,
    private readonly texts: Texts,
    private readonly level: LevelId,
    private readonly solution: Solution,
  ) {
    this.slider.max = String(solution.choices.length);
    this.slider.addEventListener("input", () => this.jump(this.wanted));
    const back = button("Back", () => this.jump(this.wanted - 1));
    const next = button("Next", () => this.jump(this.wanted + 1));
    this.root.append(element("div", { class: "row" }, this.runButton, back, next, this.slider));
    this.root.append(this.board.legend);
    this.go(0);
  }

  private get wanted(): number {
    return this.slider.valueAsNumber;
  }

  private jump(moves: number) {
    this.pause();
    this.go(moves);
  }

  private pause() {
    clearInterval(this.timer);
    this.timer = undefined;
    this.runButton.textContent = "Run";
  }

  private toggle() {
    const last = this.solution.choices.length;
    if (this.timer !== undefined) return this.pause();
    if (this.wanted === last) this.go(0);
    this.runButton.textContent = "Pause";
    this.timer = window.setInterval(() => {
      if (this.wanted === last || !this.root.offsetParent) this.pause();
      else this.go(this.wanted + 1);
    }, STEP_MILLISECONDS);
  }

  private go(moves: number) {
    this.slider.valueAsNumber = moves;
    void this.frames.add(() => this.draw());
  }

  private async draw() {
    const { wanted, level, solution } = this;
    if (wanted === this.shown) return;
    const choices = solution.choices.slice(0, wanted);
    try {
      const view = await this.desk.ask("play", this.texts, {
        traces: false,
        level,
        choices,
        selection: null,
        input: { kind: "look" },
      });
      this.board.show(view, this.shown >= 0);
      const move = `Move ${wanted} of ${solution.choices.length}: ${solution.labels[wanted - 1]}`;
      this.caption.textContent = `${wanted === 0 ? "Start" : move} · ${view.totals}`;
      this.shown = wanted;
    } catch (error) {
      this.root.replaceChildren(complaint(messageOf(error)));
    }
  }
}
