// Playing a level, by keyboard, mouse and touch.

import { Board } from "./board.ts";
import { button, complaint, element, printed, Sequence } from "./dom.ts";
import { type Engine, MEBIBYTE, messageOf, Runner, Stopped } from "./engine.ts";
import { pad, swiped } from "./pad.ts";
import type { Advice, GameInput, LevelId, Texts, View } from "./protocol.ts";

const ADVICE_LIMITS = { milliseconds: 10_000, bytes: 256 * MEBIBYTE };
/** A pointer that goes further than this many pixels has swiped, and not clicked. */
const SWIPE = 24;
const MOST_LISTED = 300;

export interface PlayerOptions {
  /** Whether to keep hints and the text of the rules from the player. */
  isPlayOnly: boolean;
  /** What goes to the next level, if there is one. */
  nextLevel(): (() => void) | undefined;
}

export class Player {
  private readonly board = new Board();
  private readonly totals = element("span", { class: "totals" });
  private readonly summary = element("strong", { class: "summary" });
  private readonly notice = element("div", { class: "notice" });
  private readonly keys = element("div", { class: "pad" });
  private readonly listed = element("div", { class: "row listed", role: "group" });
  private readonly help = element("p", { class: "keys" });
  private readonly undoButton = button("Undo", () => this.undo());
  private readonly restartButton = button("Restart", () => this.restart());
  private readonly hintButton = button("Hint", () => this.hint());
  private readonly nextButton = button("Next level", () => this.goOn(), { class: "primary" });
  private readonly game = element("div", { class: "game" });
  private readonly failure = element("div", { class: "failure" });
  readonly root = element("div", { class: "player" }, this.failure, this.game);

  private readonly adviser: Runner;
  private readonly turns = new Sequence();
  private subject: { texts: Texts; level: LevelId } | undefined;
  private view: View | undefined;
  private advice: Advice | undefined;
  private wantsHint = false;

  constructor(
    engine: Engine,
    private readonly desk: Runner,
    private readonly options: PlayerOptions,
  ) {
    this.adviser = new Runner(engine);
    this.hintButton.hidden = options.isPlayOnly;
    this.listed.setAttribute("aria-label", "Moves");
    this.board.root.tabIndex = 0;
    this.board.root.setAttribute("role", "application");
    this.board.root.setAttribute("aria-label", "The board");
    const status = element("div", { class: "status", role: "status" }, this.totals, this.summary);
    const commands = [this.undoButton, this.restartButton, this.hintButton, this.nextButton];
    const controls = element("div", { class: "controls" }, this.keys);
    controls.append(element("div", { class: "row" }, ...commands));
    this.notice.setAttribute("aria-live", "polite");
    this.game.append(this.board.root, status, this.notice, this.listed, controls, this.help);
    this.game.hidden = true;
    this.root.addEventListener("keydown", (event) => this.onKey(event));
    this.listenToPointer();
  }

  /** Shows a level. With `keepsMoves`, the moves so far are made again as far as they can be. */
  open(texts: Texts, level: LevelId, keepsMoves: boolean): Promise<unknown> {
    return this.turns.add(() => {
      const labels = keepsMoves ? (this.view?.labels ?? []) : [];
      this.subject = { texts, level };
      if (!keepsMoves) this.view = undefined;
      return this.turn([], { kind: "resume", labels });
    });
  }

  focus() {
    this.board.root.focus({ preventScroll: true });
  }

  private get choices(): number[] {
    return this.view?.choices ?? [];
  }

  private send(input: GameInput) {
    void this.turns.add(() => this.turn(this.choices, input));
  }

  private undo() {
    void this.turns.add(() => this.turn(this.choices.slice(0, -1), { kind: "look" }));
  }

  private restart() {
    void this.turns.add(() => this.turn([], { kind: "look" }));
  }

  private goOn() {
    this.options.nextLevel()?.();
    this.focus();
  }

  private hint() {
    if (this.options.isPlayOnly) return;
    void this.turns.add(async () => {
      this.wantsHint = true;
      this.showStanding();
    });
  }

  /** A key goes to the game first, and is a command only if the game has no use for it. */
  private press(key: string) {
    void this.turns.add(async () => {
      const view = await this.turn(this.choices, { kind: "press", key });
      if (!view || view.isUsed) return;
      if (key === "u" || key === "z") await this.turn(this.choices.slice(0, -1), { kind: "look" });
      else if (key === "r") await this.turn([], { kind: "look" });
      else if (key === "h") this.hint();
      else if (key === "Enter" && view.isWon) this.goOn();
    });
  }

  private onKey(event: KeyboardEvent) {
    const isForButton = event.target instanceof HTMLButtonElement && /^( |Enter)$/.test(event.key);
    const isForReport = event.target instanceof HTMLPreElement;
    if (event.ctrlKey || event.metaKey || event.altKey || isForButton || isForReport) return;
    if (event.key === "Backspace") this.undo();
    else if (event.key === "Home") this.restart();
    else if (/^(.|Arrow\w+|Enter)$/u.test(event.key)) this.press(event.key);
    else return;
    event.preventDefault();
  }

  private listenToPointer() {
    const canvas = this.board.canvas;
    let start: PointerEvent | undefined;
    canvas.addEventListener("pointerdown", (event) => {
      start = event.button === 0 ? event : undefined;
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointerup", (end) => {
      if (!start) return;
      const x = end.clientX - start.clientX;
      const y = end.clientY - start.clientY;
      const point = this.board.locate(start.clientX, start.clientY);
      start = undefined;
      if (Math.hypot(x, y) > SWIPE) {
        const key = swiped(this.view?.buttons ?? [], x, y);
        if (key) this.press(key);
      } else if (point) {
        this.send({ kind: "click", x: point.x, y: point.y });
      }
    });
  }

  private async turn(choices: number[], input: GameInput): Promise<View | undefined> {
    if (!this.subject) return undefined;
    const { texts, level } = this.subject;
    try {
      const view = await this.desk.ask("play", texts, { level, choices, input });
      const isFresh = input.kind === "resume";
      const hasMoved = isFresh || view.choices.join() !== this.choices.join();
      this.failure.replaceChildren();
      this.game.hidden = false;
      if (hasMoved) this.seekAdvice(texts, level, view.choices);
      if (view.isUsed) this.show(view, !isFresh);
      return view;
    } catch (error) {
      this.adviser.stop();
      this.failure.replaceChildren(complaint(messageOf(error)));
      // After a move that fails, the position before it can still be played.
      this.game.hidden = input.kind === "resume";
      return undefined;
    }
  }

  private seekAdvice(texts: Texts, level: LevelId, choices: number[]) {
    this.advice = undefined;
    this.wantsHint = false;
    if (this.adviser.isBusy) this.adviser.stop();
    const learn = (advice: Advice) => {
      this.advice = advice;
      this.showStanding();
    };
    this.adviser
      .ask("advise", texts, { level, choices, limits: ADVICE_LIMITS })
      .then(learn, (error) => {
        if (error instanceof Stopped) return;
        const hint = `No hint. ${messageOf(error)}`;
        learn({ isWon: false, isLost: false, summary: "", hint, choice: null });
      });
  }

  private show(view: View, slides: boolean) {
    const hasSameKeys = JSON.stringify(view.buttons) === JSON.stringify(this.view?.buttons);
    this.view = view;
    this.board.show(view, slides);
    this.board.canvas.classList.toggle("swipes", view.buttons.length > 0);
    this.totals.textContent = view.totals;
    this.keepingFocus(() => {
      if (!hasSameKeys) this.keys.replaceChildren(...pad(view.buttons, (key) => this.press(key)));
      this.showListed(view.listed);
      this.undoButton.disabled = view.choices.length === 0;
      this.restartButton.disabled = view.choices.length === 0;
    });
    this.help.textContent = [...view.keyHelp, ...this.commandHelp(view)].join(" · ");
    this.showStanding();
  }

  private commandHelp(view: View): string[] {
    const isTaken = (letter: string) => view.buttons.some(({ key }) => key === letter);
    return [
      isTaken("u") ? "Backspace undo" : "u undo",
      isTaken("r") ? "Home restart" : "r restart",
      ...(isTaken("h") || this.options.isPlayOnly ? [] : ["h hint"]),
    ];
  }

  private showListed(listed: View["listed"]) {
    // The label tells whether a button still means the same once an earlier click has been played.
    const choose = (choice: number, label: string) =>
      this.turns.add(async () => {
        const isOffered = this.view?.listed.some((move) => move[0] === choice && move[1] === label);
        if (isOffered) await this.turn(this.choices, { kind: "choose", choice });
      });
    const shown = listed.slice(0, MOST_LISTED);
    this.listed.replaceChildren(
      ...shown.map(([choice, label]) => button(label, () => choose(choice, label))),
    );
    if (listed.length > shown.length)
      this.listed.append(`and ${listed.length - shown.length} more`);
  }

  /** If `change` takes away the button that has the focus, the keyboard goes on working. */
  private keepingFocus(change: () => void) {
    const focused = document.activeElement;
    const place = focused ? [...this.listed.children].indexOf(focused) : -1;
    const hadFocus = this.root.contains(focused);
    change();
    if (!hadFocus || (focused?.isConnected && !focused.matches(":disabled, [hidden]"))) return;
    const successor = this.listed.children[Math.min(place, this.listed.children.length - 1)];
    if (successor instanceof HTMLElement) successor.focus();
    else this.focus();
  }

  private showStanding() {
    const { view, advice } = this;
    if (!view) return;
    const isWon = view.isWon || advice?.isWon === true;
    this.summary.textContent = advice?.summary || view.summary;
    this.summary.className = `summary ${isWon ? "good" : advice?.isLost ? "bad" : ""}`;
    this.keepingFocus(() => {
      this.nextButton.hidden = !isWon || !this.options.nextLevel();
      this.hintButton.disabled = view.isWon;
      this.notice.replaceChildren(...(this.wantsHint ? this.hintParts() : this.noticeParts(view)));
    });
  }

  private hintParts(): (Node | string)[] {
    if (!this.advice) return ["Looking for a hint…"];
    const { hint, choice } = this.advice;
    if (choice === null) return [complaint(hint)];
    const choose = () => this.send({ kind: "choose", choice });
    return [hint, button("Make this move", choose, { class: "small" })];
  }

  /** A notice is a sentence, a refusal and then its rule, or a whole report. */
  private noticeParts({ notice }: View): (Node | string)[] {
    const [sentence = "", rule, ...rest] = notice.split("\n");
    if (this.options.isPlayOnly || rule === undefined) return [sentence];
    if (rest.length > 0) return [printed(notice, "bad")];
    return [element("span", { class: "bad" }, sentence), element("code", {}, rule)];
  }
}
