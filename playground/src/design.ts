// Designing a level: painting it, and asking for harder or smaller versions.

import { button, complaint, element, Sequence } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { type Engine, messageOf, type Runner } from "./engine.ts";
import { Offers } from "./offers.ts";
import { Painter } from "./painter.ts";
import type { Finding, LevelId, Stroke, Texts } from "./protocol.ts";
import { Search } from "./search.ts";

export interface DesignHost {
  editor: Editor;
  /** The rules as they are in the editor now. */
  texts(): Texts;
  /** Turns to a level of the puzzle as soon as the text has been checked. */
  awaitLevel(which: "next" | "last"): void;
}

export class Design {
  private readonly painter = new Painter((stroke) => this.paint(stroke));
  private readonly failure = element("div");
  private readonly verdict = element("div", { class: "verdict", role: "status" });
  private readonly tools = element("div");
  private readonly offers: Offers;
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
    this.offers = new Offers(engine, (text) => this.add(text));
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
    this.tools.append(element("div", { class: "row sizes" }, ...sizes), this.painter.root);
    this.tools.append(this.verdict);
    const harder = button("Make it harder", () => this.vary("harden"), { class: "primary" });
    const smaller = button("Make it smaller", () => this.vary("shrink"));
    const asks = element("div", { class: "row asks" }, harder, smaller, this.search.limit);
    this.root.append(this.tools, this.failure, asks, this.search.root, this.offers.root);
  }

  /** Versions that have been found stay on offer, and are judged by these rules. */
  open(texts: Texts, level: LevelId) {
    this.subject = { texts, level };
    this.verdict.replaceChildren("…");
    this.offers.follow(texts);
    this.refresh();
  }

  /** Forgets all that was found for the last puzzle. */
  close() {
    this.subject = undefined;
    this.search.cancel();
    this.offers.clear();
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
    void this.strokes.add(() => this.draw());
  }

  private async draw() {
    if (!this.subject || !this.root.offsetParent) return;
    const { from, index } = this.subject.level;
    try {
      if (from === "input") throw new Error("A level of the input cannot be painted.");
      this.painter.show(await this.desk.ask("canvas", this.host.texts(), { level: index }));
      this.failure.replaceChildren();
      this.tools.hidden = false;
    } catch (error) {
      this.failure.replaceChildren(complaint(messageOf(error)));
      this.tools.hidden = true;
    }
  }

  private paint(stroke: Stroke) {
    const level = this.subject?.level.index ?? 0;
    void this.strokes.add(async () => {
      const texts = this.host.texts();
      const edit = await this.desk.ask("paint", texts, { level, stroke }).catch(messageOf);
      if (typeof edit !== "string" && this.host.editor.text === texts.source) {
        this.host.editor.apply(edit);
        if (stroke.kind === "duplicate") this.host.awaitLevel("next");
      }
      await this.draw();
      if (typeof edit === "string") this.failure.replaceChildren(complaint(edit));
    });
  }

  private async vary(task: "harden" | "shrink") {
    if (!this.subject) return;
    const { texts, level } = this.subject;
    this.offers.clear();
    this.seed += 1;
    const job = { level, limits: this.search.limits };
    const found = await (task === "harden"
      ? this.search.run(task, texts, { job, seed: this.seed }, (text) => this.search.say(text))
      : this.search.run(task, texts, job));
    if (!found || !this.subject) return;
    this.offers.show(found, texts);
    this.offers.follow(this.subject.texts);
    if (found.length === 0) {
      this.search.conclude(`No ${task === "harden" ? "harder" : "smaller"} version was found.`);
    }
  }

  private add(declaration: string) {
    const { editor } = this.host;
    const end = editor.text.trimEnd().length;
    editor.apply({ from: end, to: editor.text.length, insert: `\n\n${declaration.trimEnd()}\n` });
    this.host.awaitLevel("last");
  }
}
