// Solves the position on the board in the background, for hints and to tell when it is lost.

import { type Engine, MEBIBYTE, messageOf, Runner, Stopped } from "./engine.ts";
import type { Advice, LevelId, Texts, View } from "./protocol.ts";

const LIMITS = { milliseconds: 10_000, bytes: 256 * MEBIBYTE };

export class Adviser {
  /** What is known of the position that was last asked about. */
  advice: Advice | undefined;
  private readonly runner: Runner;
  private asked: View | undefined;

  constructor(
    engine: Engine,
    private readonly onAdvice: () => void,
  ) {
    this.runner = new Runner(engine);
  }

  forget() {
    this.advice = undefined;
    this.asked = undefined;
    if (this.runner.isBusy) this.runner.stop();
  }

  seek(texts: Texts, level: LevelId, view: View) {
    const { choices, selection } = view;
    // Whatever follows a position with no way to a goal has none either.
    const isHopeless = this.advice?.isLost && this.advice.next === null && !view.isGoal;
    const earlier = this.asked?.choices ?? [];
    const follows = earlier.length > 0 && earlier.every((choice, at) => choices[at] === choice);
    if (isHopeless && follows) return;

    this.forget();
    this.asked = view;
    const learn = (advice: Advice) => {
      this.advice = advice;
      this.onAdvice();
    };
    const fail = (error: unknown) => {
      if (error instanceof Stopped) return;
      const hint = `No hint. ${messageOf(error)}`;
      learn({ isWon: false, isLost: false, summary: "", hint, next: null });
    };
    this.runner
      .ask("advise", texts, { level, choices, selection, limits: LIMITS })
      .then(learn, fail);
  }

  /** The label of the button that makes the hinted move, unless another piece has been chosen since. */
  buttonIn(view: View): string | undefined {
    const isAsAsked = JSON.stringify(view.selection) === JSON.stringify(this.asked?.selection);
    return isAsAsked ? this.advice?.next?.button?.label : undefined;
  }
}
