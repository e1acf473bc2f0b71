// Playing a level, by keyboard, mouse and touch.

import { Adviser } from "./adviser.ts";
import { Board } from "./board.ts";
import { button, complaint, element, Sequence } from "./dom.ts";
import { type Engine, messageOf, type Runner, Stopped } from "./engine.ts";
import { MoveList } from "./moves.ts";
import { pad } from "./pad.ts";
import { printed } from "./printed.ts";
import type { GameInput, LevelId, Problem, Texts, View } from "./protocol.ts";
import { Trace } from "./trace.ts";

export interface PlayerHost {
  /** Whether to keep the text of the rules from the player, and all advice until a win. */
  isPlayOnly: boolean;
  /** What goes to the next level, if there is one. */
  nextLevel(): (() => void) | undefined;
  onWin?(level: LevelId): void;
  /** Hears of mistakes in these texts that a move has met. */
  onProblems?(problems: Problem[], texts: Texts): void;
}

export class Player {
  private readonly board = new Board();
  private readonly totals = element("span", { class: "totals" });
  private readonly summary = element("strong", { class: "summary" });
  private readonly notice = element("div", { class: "notice", "aria-live": "polite" });
  private readonly keys = element("div", { class: "pad" });
  private readonly moves = new MoveList((choice, label) => this.choose(choice, label));
  private readonly trace = new Trace(() =>
    this.queue(() => this.turn(this.choices, { kind: "look" })),
  );
  private readonly help = element("p", { class: "keys" });
  private readonly undoButton = button("Undo", () => this.queue(() => this.undo()));
  private readonly restartButton = button("Restart", () => this.queue(() => this.restart()));
  private readonly hintButton = button("Hint", () => this.queue(async () => this.hint()));
  private readonly nextButton = button("Next level", () => this.goOn(), { class: "primary" });
  private readonly game = element("div", { class: "game", hidden: "" });
  private readonly failure = element("div", { class: "failure" });
  readonly root = element("div", { class: "player", tabindex: "-1" }, this.failure, this.game);

  private readonly adviser: Adviser;
  private readonly turns = new Sequence();
  private subject: { texts: Texts; level: LevelId } | undefined;
  private view: View | undefined;
  private wantsHint = false;
  /** The moves that each restart took back, so that it can be undone. */
  private restarted: number[][] = [];
  /** While a puzzle is being loaded: the keys that have been pressed for it. */
  private early: string[] | undefined;

  constructor(
    engine: Engine,
    private readonly desk: Runner,
    private readonly host: PlayerHost,
  ) {
    this.adviser = new Adviser(engine, () => this.showStanding());
    this.hintButton.hidden = host.isPlayOnly;
    this.trace.root.hidden = host.isPlayOnly;
    this.board.root.tabIndex = 0;
    this.board.root.setAttribute("role", "application");
    this.board.root.setAttribute("aria-label", "The board");
    this.board.listen((input) => this.queue(() => this.turn(this.choices, input)));
    // What can change its height comes last, so that no button moves under a finger.
    const commands = [this.undoButton, this.restartButton, this.hintButton, this.nextButton];
    const status = element("div", { class: "status", role: "status" }, this.totals, this.summary);
    const words = element("div", { class: "words" }, status, this.notice);
    this.game.append(
      element("div", { class: "row game-commands" }, ...commands),
      this.board.root,
      element("div", { class: "controls" }, this.keys, words),
      this.moves.root,
      this.board.legend,
      this.help,
      this.trace.root,
    );
    this.root.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** Shows a level. With `keepsMoves`, the moves so far are made again as far as they can be. */
  open(texts: Texts, level: LevelId, keepsMoves: boolean): Promise<unknown> {
    const opened = this.turns.add(() => {
      const labels = keepsMoves ? (this.view?.labels ?? []) : [];
      this.subject = { texts, level };
      this.restarted = [];
      this.adviser.forget();
      if (!keepsMoves) this.view = undefined;
      return this.turn([], { kind: "resume", labels });
    });
    const early = this.early ?? [];
    this.early = undefined;
    for (const key of early) this.press(key);
    return opened;
  }

  /** Leaves the level, while another puzzle is being loaded. */
  close() {
    this.early = [];
    this.subject = undefined;
    this.adviser.forget();
  }

  focus() {
    (this.game.hidden ? this.root : this.board.root).focus({ preventScroll: true });
  }

  private get choices(): number[] {
    return this.view?.choices ?? [];
  }

  private queue(work: () => Promise<unknown>) {
    void this.turns.add(work);
  }

  /** Takes back the cells picked for a move, or else the last move, or else a restart. */
  private undo() {
    const { view, choices } = this;
    const isPicking = view !== undefined && view.selection.picked.splice(0).length > 0;
    if (isPicking) return this.turn(choices, { kind: "look" });
    const earlier = choices.length > 0 ? choices.slice(0, -1) : this.restarted.pop();
    return this.turn(earlier ?? [], { kind: "look" });
  }

  private restart() {
    if (this.choices.length > 0) this.restarted.push(this.choices);
    this.view?.selection.picked.splice(0);
    return this.turn([], { kind: "look" });
  }

  private goOn() {
    this.host.nextLevel()?.();
    this.focus();
  }

  private hint() {
    this.wantsHint = !this.host.isPlayOnly;
    this.showStanding();
  }

  /** The label tells whether a button still means the same once an earlier click has been played. */
  private choose(choice: number, label: string) {
    this.queue(async () => {
      const isOffered = this.view?.listed.some((move) => move[0] === choice && move[1] === label);
      if (isOffered) await this.turn(this.choices, { kind: "choose", choice });
    });
  }

  /** A key goes to the game first, and is a command only if the game has no use for it. */
  private press(key: string) {
    if (this.early) {
      this.early.push(key);
      return;
    }
    this.queue(async () => {
      const view = await this.turn(this.choices, { kind: "press", key });
      if (!view || view.isUsed) return;
      if (key === "u" || key === "z" || key === "Backspace") await this.undo();
      else if (key === "r" || key === "Home") await this.restart();
      else if (key === "h") this.hint();
      else if (key === "Enter" && view.isWon) this.goOn();
    });
  }

  private onKey(event: KeyboardEvent) {
    const { target, key } = event;
    const isIn = (selector: string) => target instanceof Element && target.matches(selector);
    const isForButton = isIn("button, summary") && /^( |Enter)$/.test(key);
    const isForText = isIn("pre, input, .trace ol");
    if (event.ctrlKey || event.metaKey || event.altKey || isForButton || isForText) return;
    if (!/^(.|Arrow\w+|Enter|Backspace|Home)$/u.test(key)) return;
    event.preventDefault();
    this.press(key);
  }

  private async turn(choices: number[], input: GameInput): Promise<View | undefined> {
    const { subject } = this;
    if (!subject) return undefined;
    const { texts, level } = subject;
    const selection = this.view?.selection ?? null;
    try {
      const turn = { level, choices, selection, input, traces: this.trace.isOpen };
      const view = await this.desk.ask("play", texts, turn);
      if (subject !== this.subject) return undefined;
      const isFresh = input.kind === "resume";
      this.failure.replaceChildren();
      this.game.hidden = false;
      if (document.activeElement === this.root) this.focus();
      if (isFresh || view.choices.join() !== this.choices.join()) {
        this.wantsHint = false;
        if (this.host.isPlayOnly && !view.isGoal) this.adviser.forget();
        else this.adviser.seek(texts, level, view);
      }
      if (view.isUsed) this.show(view, !isFresh);
      this.host.onProblems?.(view.problems, texts);
      return view;
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      this.adviser.forget();
      this.failure.replaceChildren(complaint(messageOf(error)));
      // After a move that fails, the position before it can still be played.
      this.game.hidden = input.kind === "resume";
      return undefined;
    }
  }

  private show(view: View, slides: boolean) {
    const hasSameKeys = JSON.stringify(view.buttons) === JSON.stringify(this.view?.buttons);
    this.view = view;
    this.board.show(view, slides);
    this.trace.show(view);
    this.totals.textContent = view.totals;
    this.keepingFocus(() => {
      if (!hasSameKeys) this.keys.replaceChildren(...pad(view.buttons, (key) => this.press(key)));
      this.moves.show(view.listed);
      const steps = view.choices.length + view.picked.length;
      this.undoButton.disabled = steps + this.restarted.length === 0;
      this.restartButton.disabled = steps === 0;
    });
    const isTaken = (letter: string) => view.buttons.some(({ key }) => key === letter);
    this.help.textContent = [
      ...view.keyHelp,
      isTaken("u") ? "Backspace undo" : "u undo",
      isTaken("r") ? "Home restart" : "r restart",
      ...(isTaken("h") || this.host.isPlayOnly ? [] : ["h hint"]),
    ].join(" · ");
    this.showStanding();
  }

  /** If `change` takes away the button that has the focus, the keyboard goes on working. */
  private keepingFocus(change: () => void) {
    const [focused, listed] = [document.activeElement, this.moves.buttons.children];
    const place = focused ? [...listed].indexOf(focused) : -1;
    const hadFocus = this.root.contains(focused);
    change();
    if (!hadFocus || (focused?.isConnected && !focused.matches(":disabled, [hidden]"))) return;
    const successor = listed[Math.min(place, listed.length - 1)];
    if (successor instanceof HTMLElement) successor.focus();
    else this.focus();
  }

  private showStanding() {
    const { view } = this;
    if (!view) return;
    const isWon = view.isWon || this.adviser.advice?.isWon === true;
    const advice = isWon || !this.host.isPlayOnly ? this.adviser.advice : undefined;
    this.summary.textContent = advice?.summary || view.summary;
    this.summary.className = `summary ${isWon ? "good" : advice?.isLost ? "bad" : ""}`;
    this.board.markHint(this.wantsHint ? advice?.next : undefined);
    this.keepingFocus(() => {
      this.nextButton.disabled = !isWon || !this.host.nextLevel();
      this.hintButton.disabled = view.isWon;
      this.notice.replaceChildren(...(this.wantsHint ? this.hintParts(view) : this.remarks(view)));
    });
    if (isWon && this.subject) this.host.onWin?.(this.subject.level);
  }

  private hintParts(view: View): (Node | string)[] {
    if (!this.adviser.advice) return ["Looking for a hint…"];
    const { hint, next } = this.adviser.advice;
    if (!next) return [complaint(hint)];
    // A move's label may be a letter that is no key for it, as Sokoban's `r` and `u` are.
    const key = this.adviser.buttonIn(view);
    const choose = () =>
      this.queue(async () => {
        if (this.view === view)
          await this.turn(view.choices, { kind: "choose", choice: next.choice });
      });
    return [
      key ? `${hint} Press ${key}.` : hint,
      button("Make this move", choose, { class: "small" }),
    ];
  }

  /** A notice is a sentence, a refusal and then its rule, or a whole report. */
  private remarks({ notice }: View): (Node | string)[] {
    const [sentence = "", rule, ...rest] = notice.split("\n");
    if (this.host.isPlayOnly || rule === undefined) return [sentence];
    if (rest.length > 0) return [printed(notice, "bad")];
    return [element("span", { class: "bad" }, sentence), element("code", {}, rule)];
  }
}
