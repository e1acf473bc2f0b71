// Keeps the editor and the panels in step: each change of the texts is checked, and then shown.

import { Design } from "./design.ts";
import { activateTabs, button, byId, complaint, debounced, element, printed } from "./dom.ts";
import { Editor, fixName } from "./editor.ts";
import { type Engine, MEBIBYTE, messageOf, PATIENCE, Runner, Stopped } from "./engine.ts";
import { InputPanel } from "./input.ts";
import { FIRST_LEVEL, LevelMenu } from "./levels.ts";
import { Player } from "./player.ts";
import type { Checked, Finding, LevelId, Problem, Texts } from "./protocol.ts";
import { Understand } from "./understand.ts";

/** What each level may take for its optimum to be shown in the editor. */
const SURVEY_LIMITS = { milliseconds: 5_000, bytes: 256 * MEBIBYTE };
const PAUSE_MILLISECONDS = 150;

export class Workbench {
  /** Answers all that needs no search. */
  readonly desk: Runner;
  readonly editor: Editor;
  readonly levels = new LevelMenu(() => this.showLevel(false));
  readonly player: Player;
  /** The title that the rules last had. */
  title = "Untitled";

  private readonly surveyor: Runner;
  private readonly input: InputPanel;
  private readonly understand: Understand;
  private readonly design: Design;
  private readonly checkSoon = debounced(PAUSE_MILLISECONDS, () => this.check());
  /** The last texts whose rules had no error. The panels show these. */
  private sound: Texts | undefined;
  private findings: Finding[] = [];
  /** The level to turn to after the next check, in place of the present one. */
  private awaited: LevelId | "next" | "last" | undefined;
  /** Counts changes of the texts, so that an answer about older ones is known. */
  private revision = 0;

  /** `onChange` hears of each edit, and of each new title. */
  constructor(
    engine: Engine,
    private readonly onChange: (what: "edit" | "title") => void,
  ) {
    this.desk = new Runner(engine, PATIENCE);
    this.surveyor = new Runner(engine);
    this.editor = new Editor(byId("editor"), this.desk, () => this.edited());
    this.input = new InputPanel(
      engine,
      () => this.texts,
      () => this.edited(),
    );
    this.player = new Player(engine, this.desk, {
      isPlayOnly: false,
      nextLevel: () => this.levels.next(),
    });
    this.understand = new Understand(engine, this.desk);
    this.design = new Design(engine, this.desk, {
      editor: this.editor,
      awaitLevel: (which) => {
        this.awaited = which;
      },
    });
    byId("input").append(this.input.root);
    byId("play").append(this.player.root);
    byId("understand").append(this.understand.root);
    byId("design").append(this.design.root);
    byId("stage-bar").append(this.levels.root);
    activateTabs(byId("text-tabs"), (panel) => {
      byId("format").hidden = panel !== "rules";
    });
    activateTabs(byId("stage-tabs"), () => this.design.refresh());
  }

  get texts(): Texts {
    return { source: this.editor.text, input: this.input.text };
  }

  /** Puts other texts on the page. */
  load(texts: Texts, level = FIRST_LEVEL): Promise<void> {
    this.editor.load(texts.source);
    this.input.text = texts.input;
    this.sound = undefined;
    this.title = "Untitled";
    this.awaited = level;
    this.invalidate();
    return this.check();
  }

  /** It fails with the reports, if the text cannot be formatted. */
  async format() {
    const { source } = this.texts;
    const insert = await this.desk.ask("format", this.texts, {});
    if (this.editor.text === source) this.editor.apply({ from: 0, to: source.length, insert });
  }

  private invalidate() {
    this.revision += 1;
    this.input.forget();
    if (this.surveyor.isBusy) this.surveyor.stop();
    byId("stage").ariaBusy = "true";
  }

  private edited() {
    this.invalidate();
    this.onChange("edit");
    this.checkSoon();
  }

  private async check() {
    const { texts, revision } = this;
    try {
      const checked = await this.desk.ask("check", texts, {});
      const hasInput = checked.isSound && texts.input.trim() !== "";
      const read = hasInput ? await this.desk.ask("inputLevels", texts, {}) : [];
      if (revision !== this.revision) return;
      this.showProblems(checked.problems);
      this.showSoundness(checked.isSound);
      if (checked.isSound) await this.accept(texts, checked, read);
    } catch (error) {
      if (revision !== this.revision) return;
      byId("problems").replaceChildren(element("li", {}, complaint(messageOf(error))));
      this.showSoundness(false);
    }
    if (revision === this.revision) byId("stage").ariaBusy = "false";
  }

  private showSoundness(isSound: boolean) {
    const note = byId("unsound");
    note.hidden = isSound;
    note.textContent = this.sound
      ? "The rules have a mistake. This is the last version that had none."
      : "The rules have a mistake. The game appears once it is mended.";
    byId("stage").classList.toggle("empty", !isSound && !this.sound);
  }

  private showProblems(problems: Problem[]) {
    this.editor.showProblems(problems);
    const item = (problem: Problem) => {
      const words = `${problem.code} ${problem.message}`;
      const tone = problem.isError ? "bad" : "warning";
      const row = element("div", { class: "row" });
      row.append(button(words, () => this.editor.select(problem), { class: `link ${tone}` }));
      if (problem.fix) {
        row.append(
          button(fixName(problem.fix), this.editor.fixer(problem.fix), { class: "small" }),
        );
      }
      const summary = element("summary", {}, problem.help ?? "The whole report");
      return element("li", {}, row, element("details", {}, summary, printed(problem.report)));
    };
    byId("problems").replaceChildren(...problems.map(item));
  }

  /** Shows rules that have no error in every panel. */
  private accept(texts: Texts, checked: Checked, read: string[]): Promise<unknown> {
    const present = this.levels.level;
    const { awaited } = this;
    const index = awaited === "next" ? present.index + 1 : checked.levels.length - 1;
    const wanted = typeof awaited === "string" ? { ...FIRST_LEVEL, index } : (awaited ?? present);
    const written = checked.levels.map((level) => level.name);
    const isThere = this.levels.fill(written, read, wanted);
    this.sound = texts;
    this.awaited = undefined;
    this.findings = [];
    const title = checked.title ?? "Untitled";
    const isRenamed = title !== this.title;
    this.title = title;
    if (isRenamed) this.onChange("title");
    this.survey(texts, checked);
    return this.showLevel(isThere && awaited === undefined);
  }

  private async showLevel(isSameLevel: boolean) {
    if (!this.sound) return;
    const { level } = this.levels;
    this.understand.open(this.sound, level);
    this.design.open(this.sound, level, isSameLevel);
    this.design.report(this.findings[level.index]);
    await this.player.open(this.sound, level, isSameLevel);
  }

  /** Solves each written level in the background, and puts what is found beside it. */
  private survey(texts: Texts, checked: Checked) {
    const badge = (finding: Finding) => ({
      from: checked.levels[finding.index]?.from ?? 0,
      finding,
      onClick: () => this.levels.choose({ from: "puzzle", index: finding.index }),
    });
    const onItem = (finding: Finding) => {
      this.findings.push(finding);
      this.editor.showBadges(this.findings.map(badge));
      if (finding.index === this.levels.level.index) this.design.report(finding);
    };
    const request = { source: texts.source, input: "" };
    this.surveyor.ask("survey", request, { limits: SURVEY_LIMITS }, { onItem }).catch((error) => {
      const index = this.findings.length;
      if (error instanceof Stopped || index >= checked.levels.length) return;
      onItem({ index, verdict: "error", optimum: null, detail: messageOf(error), claims: [] });
    });
  }
}
