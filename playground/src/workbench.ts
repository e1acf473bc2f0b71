// Keeps the editors and the panels in step: each change of the texts is checked, and then shown.

import { assistance } from "./assistance.ts";
import { setBadges } from "./badges.ts";
import { Design } from "./design.ts";
import { activateTabs, byId, debounced, element } from "./dom.ts";
import { Editor } from "./editor.ts";
import { type Engine, MEBIBYTE, messageOf, PATIENCE, Runner, Stopped } from "./engine.ts";
import { highlighted } from "./highlight.ts";
import { InputPanel } from "./input.ts";
import { LevelMenu, levelsOf } from "./levels.ts";
import { Player } from "./player.ts";
import { ProblemList } from "./problems.ts";
import type { Checked, Finding, LevelId, Problem, Texts } from "./protocol.ts";
import { areSame, FIRST_LEVEL } from "./tasks.ts";
import { Understand } from "./understand.ts";

/** What each level may take for its optimum to be shown in the editor. */
const SURVEY_LIMITS = { milliseconds: 5_000, bytes: 256 * MEBIBYTE };
const PAUSE_MILLISECONDS = 150;
const UNTITLED = "Untitled";

export interface WorkbenchHost {
  onEdit(): void;
  onTitle(title: string): void;
  onLevel(): void;
  /** The manual's tab has been shown, perhaps to explain a code. */
  onManual(code?: string): void;
}

export class Workbench {
  /** Answers all that is quick. */
  readonly desk: Runner;
  /** The title that the rules last had. */
  title = UNTITLED;
  /** The names of the written levels that are proved to have no solution. */
  unsolvable: string[] = [];
  /** It settles when every written level has had its search, or the texts change. */
  surveyed: Promise<unknown> = Promise.resolve();

  private readonly checker: Runner;
  private readonly surveyor: Runner;
  private readonly editor: Editor;
  private readonly input: InputPanel;
  private readonly ruleProblems: ProblemList;
  private readonly inputProblems: ProblemList;
  private readonly levels = new LevelMenu(() => this.turnToLevel());
  private readonly player: Player;
  private readonly understand: Understand;
  private readonly design: Design;
  private readonly showText: (panel: string) => void;
  private readonly showStage: (panel: string) => void;
  private readonly checkSoon = debounced(PAUSE_MILLISECONDS, () => this.check());
  private uses: Texts["uses"] = {};
  /** The last texts whose rules had no error. The panels show these. */
  private sound: Texts | undefined;
  private findings: Finding[] = [];
  /** The level to turn to after the next check, in place of the present one. */
  private awaited: LevelId | "next" | "last" | undefined;
  /** Counts changes of the texts, so that an answer about older ones is known. */
  private revision = 0;

  constructor(
    engine: Engine,
    private readonly host: WorkbenchHost,
  ) {
    const desk = new Runner(engine, { patience: PATIENCE });
    this.desk = desk;
    this.checker = new Runner(engine);
    this.surveyor = new Runner(engine);
    const onEdit = () => this.edited();
    const onProblems = (problems: Problem[], texts: Texts) => this.addProblems(problems, texts);
    const extra = assistance(desk, () => this.uses);
    this.editor = new Editor(byId("editor"), "Rules", extra, onEdit);
    this.input = new InputPanel(engine, desk, { texts: () => this.texts, onEdit, onProblems });
    const nextLevel = () => this.levels.next();
    this.player = new Player(engine, desk, { isPlayOnly: false, nextLevel, onProblems });
    this.understand = new Understand(engine, desk);
    this.design = new Design(engine, desk, {
      editor: this.editor,
      texts: () => ({ ...this.texts, input: "" }),
      awaitLevel: (which) => {
        this.awaited = which;
      },
    });
    const explain = (code: string) => {
      this.showStage("manual");
      host.onManual(code);
    };
    this.ruleProblems = new ProblemList(this.editor, byId("rules-tab"), explain);
    this.inputProblems = new ProblemList(this.input.editor, byId("input-tab"), explain);

    byId("rules").append(this.ruleProblems.root);
    byId("input").append(this.input.field, this.inputProblems.root, this.input.tools);
    byId("play").append(this.player.root);
    byId("understand").append(this.understand.root);
    byId("design").append(this.design.root);
    byId("stage-bar").append(this.levels.root);
    byId("stop-check").addEventListener("click", () => this.checker.stop());
    this.showText = activateTabs(byId("text-tabs"), (panel) => {
      byId("format").hidden = panel !== "rules";
    });
    this.showStage = activateTabs(byId("stage-tabs"), (panel) => {
      if (panel === "manual") host.onManual();
      this.design.refresh();
    });
  }

  get texts(): Texts {
    return { source: this.editor.text, input: this.input.editor.text, uses: this.uses };
  }

  /** The level that is shown, or is about to be. */
  get level(): LevelId {
    return typeof this.awaited === "object" ? this.awaited : this.levels.level;
  }

  /** Puts other texts on the page, without waiting for their check. `title` serves until then. */
  load(texts: Texts, level = FIRST_LEVEL, title = titleIn(texts.source) ?? UNTITLED) {
    if (this.desk.isBusy) this.desk.stop();
    this.editor.load(texts.source);
    this.input.load(texts.input);
    this.uses = texts.uses;
    byId("uses").replaceChildren(...Object.entries(texts.uses).map(usedPuzzle));
    for (const panel of [this.player, this.understand, this.design]) panel.close();
    for (const list of [this.ruleProblems, this.inputProblems]) list.replace([]);
    byId("unsound").hidden = true;
    this.sound = undefined;
    this.title = title;
    this.awaited = level;
    this.invalidate();
    void this.check();
  }

  showRulesAndGame() {
    this.showText("rules");
    this.showStage("play");
  }

  /** Gives the keys to the game, if it is in view. */
  focusGame() {
    this.player.focus();
  }

  /** It fails with the reports, if the text cannot be formatted. */
  async format() {
    const { source } = this.texts;
    const insert = await this.desk.ask("format", this.texts, {});
    if (this.editor.text === source) this.editor.apply({ from: 0, to: source.length, insert });
  }

  private invalidate() {
    this.revision += 1;
    this.unsolvable = [];
    if (this.surveyor.isBusy) this.surveyor.stop();
    byId("stage").ariaBusy = "true";
  }

  private edited() {
    this.invalidate();
    for (const { search } of [this.input, this.understand]) search.compare(this.texts);
    this.host.onEdit();
    this.checkSoon();
  }

  private async check() {
    this.revision += 1;
    const { texts, revision } = this;
    for (const runner of [this.checker, this.surveyor]) if (runner.isBusy) runner.stop();
    byId("checking").hidden = false;
    const checked = await this.checker.ask("check", texts, {}).catch((error: Error) => error);
    if (revision !== this.revision) return;
    byId("checking").hidden = true;
    if (checked instanceof Error) {
      const reason = "The check was stopped. It begins again when you change the text.";
      this.ruleProblems.fail(checked instanceof Stopped ? reason : messageOf(checked));
      this.showFlaw("The rules have not been checked.");
    } else {
      this.ruleProblems.replace(checked.problems.filter((problem) => !problem.isInInput));
      this.inputProblems.replace(checked.problems.filter((problem) => problem.isInInput));
      this.showFlaw(checked.isSound ? undefined : "The rules have a mistake.");
      const kept = titleIn(texts.source) ?? this.title;
      this.title = checked.isSound ? (checked.title ?? UNTITLED) : kept;
      this.host.onTitle(this.title);
      if (checked.isSound) await this.accept(texts, checked);
    }
    if (revision === this.revision) byId("stage").ariaBusy = "false";
  }

  /** Says why the panels do not show the present texts, if they do not. */
  private showFlaw(flaw: string | undefined) {
    const note = byId("unsound");
    note.hidden = !flaw;
    note.textContent = this.sound
      ? `${flaw} This is the last version that had no mistake.`
      : `${flaw} The game appears once they are found sound.`;
    byId("stage").classList.toggle("empty", flaw !== undefined && !this.sound);
  }

  /** Marks mistakes that play or a search has met, unless the texts have changed since. */
  private addProblems(problems: Problem[], texts: Texts) {
    if (problems.length === 0 || !areSame(texts, this.texts)) return;
    this.ruleProblems.add(problems.filter((problem) => !problem.isInInput));
    this.inputProblems.add(problems.filter((problem) => problem.isInInput));
  }

  /** Shows rules that have no error in every panel. */
  private accept(texts: Texts, checked: Checked): Promise<unknown> {
    const present = this.levels.level;
    const { awaited } = this;
    const index = awaited === "next" ? present.index + 1 : checked.levels.length - 1;
    const wanted = typeof awaited === "string" ? { ...FIRST_LEVEL, index } : (awaited ?? present);
    const isThere = this.levels.fill(levelsOf(checked), wanted);
    this.sound = texts;
    this.awaited = undefined;
    this.findings = [];
    this.survey(texts, checked);
    return this.showLevel(isThere && awaited === undefined);
  }

  private turnToLevel() {
    void this.showLevel(false);
    this.focusGame();
  }

  private async showLevel(isSameLevel: boolean) {
    if (!this.sound) return;
    const { level } = this.levels;
    this.host.onLevel();
    this.understand.open(this.sound, level, isSameLevel);
    this.design.open(this.sound, level);
    if (level.from === "puzzle") this.design.report(this.findings[level.index]);
    await this.player.open(this.sound, level, isSameLevel);
  }

  /** Solves each written level in the background, and puts what is found beside it. */
  private survey(texts: Texts, { levels }: Checked) {
    const badge = (finding: Finding) => ({
      from: levels[finding.index]?.from ?? 0,
      finding,
      onClick: () => this.levels.choose({ from: "puzzle", index: finding.index }),
    });
    const onItem = (finding: Finding) => {
      this.findings.push(finding);
      if (finding.verdict === "unsolvable") this.unsolvable.push(levels[finding.index]?.name ?? "");
      this.editor.dispatch(setBadges.of(this.findings.map(badge)));
      this.addProblems(finding.problems, texts);
      if (finding.index === this.levels.level.index) this.design.report(finding);
    };
    const rules = { ...texts, input: "" };
    const asked = this.surveyor.askEach("survey", rules, levels.length, SURVEY_LIMITS, { onItem });
    this.surveyed = asked.catch(() => {
      // It has been stopped for newer texts. The engine refuses only rules with a mistake.
    });
  }
}

/** What the `puzzle` line seems to say, for rules that have not passed their check. */
function titleIn(source: string): string | undefined {
  return /^puzzle +"([^"\\\n]+)"/m.exec(source)?.[1];
}

function usedPuzzle([name, text]: [string, string]): HTMLElement {
  const summary = element("summary", {}, `These rules use “${name}”`);
  return element("details", {}, summary, element("pre", { class: "printed" }, highlighted(text)));
}
