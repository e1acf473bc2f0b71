// Designing a level: painting it, and asking for harder or smaller versions.

import { button, complaint, element, picture, Sequence } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { type Engine, messageOf, type Runner } from "./engine.ts";
import { Painter } from "./painter.ts";
import type { Finding, LevelId, Stroke, Texts, Variation } from "./protocol.ts";
import { Search } from "./search.ts";

export interface DesignHost {
  editor: Editor;
  /** Turns to a level of the puzzle as soon as the text has been checked. */
  awaitLevel(which: "next" | "last"): void;
}

export class Design {
  private readonly painter = new Painter((stroke) => this.paint(stroke));
  private readonly failure = element("div");
  private readonly verdict = element("div", { class: "verdict", role: "status" });
  private readonly tools = element("div");
  private readonly variations = element("ul", { class: "variations" });
  private readonly search: Search;
  readonly root = element("div", { class: "design" });
  private readonly strokes = new Sequence();
  private subject: { texts: Texts; level: LevelId } | undefined;
  /** Each request for harder levels has another, so that it finds others. */
  private seed = 0;

  constructor(
    engine: Engine,
    private readonly desk: Runner,
    private readonly host: DesignHost,
  ) {
    this.search = new Search(engine);
    const resize = (label: string, kind: "wider" | "narrower" | "taller" | "shorter") =>
      button(label, () => this.paint({ kind }), { class: "small" });
    const sizes = [
      resize("Wider", "wider"),
      resize("Narrower", "narrower"),
      resize("Taller", "taller"),
      resize("Shorter", "shorter"),
      button("Undo", () => this.strokes.add(async () => host.editor.undo()), { class: "small" }),
      button("Copy as new level", () => this.paint({ kind: "duplicate" }), { class: "small" }),
    ];
    this.tools.append(this.painter.root, this.verdict, element("div", { class: "row" }, ...sizes));
    const harder = button("Make it harder", () => this.vary("harden"), { class: "primary" });
    const smaller = button("Make it smaller", () => this.vary("shrink"));
    const asks = element("div", { class: "row asks" }, harder, smaller, this.search.limit);
    this.root.append(this.failure, this.tools, asks, this.search.root, this.variations);
  }

  /** With `isSameLevel`, versions that have been found stay on offer. */
  open(texts: Texts, level: LevelId, isSameLevel: boolean) {
    this.subject = { texts, level };
    this.verdict.replaceChildren("…");
    if (!isSameLevel) {
      this.search.cancel();
      this.variations.replaceChildren();
    }
    this.refresh();
  }

  /** Shows what has been found of the level that is being painted. */
  report(finding: Finding | undefined) {
    if (!finding) return;
    const words = {
      solved: `Solvable; the best is ${finding.optimum}.`,
      unsolvable: "Unsolvable.",
      unknown: "Too hard to solve while you paint.",
      error: finding.detail,
    }[finding.verdict];
    this.verdict.replaceChildren(finding.verdict === "error" ? complaint(words) : words);
  }

  /** Draws the level again, unless the panel is out of sight. */
  refresh() {
    void this.strokes.add(() => this.attempt(() => this.draw()));
  }

  private get texts(): Texts {
    return { source: this.host.editor.text, input: "" };
  }

  private async draw() {
    if (!this.subject || !this.root.offsetParent) return;
    const { from, index } = this.subject.level;
    if (from === "input") throw new Error("A level of the input cannot be painted.");
    this.painter.show(await this.desk.ask("canvas", this.texts, { level: index }));
  }

  private async attempt(work: () => Promise<void>) {
    try {
      await work();
      this.failure.replaceChildren();
      this.tools.hidden = false;
    } catch (error) {
      this.failure.replaceChildren(complaint(messageOf(error)));
      this.tools.hidden = true;
    }
  }

  private paint(stroke: Stroke) {
    const level = this.subject?.level.index ?? 0;
    const work = async () => {
      const texts = this.texts;
      const edit = await this.desk.ask("paint", texts, { level, stroke });
      const isChange = texts.source.slice(edit.from, edit.to) !== edit.insert;
      if (!isChange || this.host.editor.text !== texts.source) return;
      this.host.editor.apply(edit);
      if (stroke.kind === "duplicate") this.host.awaitLevel("next");
      await this.draw();
    };
    void this.strokes.add(() => this.attempt(work));
  }

  private async vary(task: "harden" | "shrink") {
    if (!this.subject) return;
    const { texts, level } = this.subject;
    this.variations.replaceChildren();
    this.seed += 1;
    const details = { level, limits: this.search.limits, seed: this.seed };
    const found = await this.search.run(task, texts, details, (text) => this.search.say(text));
    if (!found) return;
    this.variations.append(...found.map((variation) => this.offer(variation)));
    if (found.length === 0) {
      this.search.root.append(`No ${task === "harden" ? "harder" : "smaller"} version was found.`);
    }
  }

  private offer({ text, optimum, svg }: Variation): HTMLElement {
    const add = () => {
      const { editor } = this.host;
      const end = editor.text.trimEnd().length;
      editor.apply({ from: end, to: editor.text.length, insert: `\n\n${text.trimEnd()}\n` });
      this.host.awaitLevel("last");
    };
    const caption = element("span", {}, optimum === null ? "unsolvable" : `best ${optimum}`);
    return element("li", {}, picture(svg), caption, button("Add level", add, { class: "small" }));
  }
}
