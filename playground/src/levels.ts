// The menu of levels.

import { element } from "./dom.ts";
import type { LevelId } from "./protocol.ts";

export const FIRST_LEVEL: LevelId = { from: "puzzle", index: 0 };

const keyOf = (level: LevelId) => `${level.from}:${level.index}`;

export class LevelMenu {
  readonly root = element("select", { "aria-label": "Level" });
  private levels: LevelId[] = [];

  /** `onChoice` is called when another level is chosen, but not when the list changes. */
  constructor(private readonly onChoice: () => void) {
    this.root.addEventListener("change", onChoice);
  }

  get level(): LevelId {
    return this.levels[this.root.selectedIndex] ?? FIRST_LEVEL;
  }

  /** Lists the puzzle's levels and then the input's. Says whether `wanted` is among them. */
  fill(written: string[], read: string[], wanted: LevelId): boolean {
    this.levels = [
      ...written.map((_, index): LevelId => ({ from: "puzzle", index })),
      ...read.map((_, index): LevelId => ({ from: "input", index })),
    ];
    this.root.replaceChildren(...[...written, ...read].map((name) => new Option(name)));
    this.root.hidden = this.levels.length === 0;
    const place = this.levels.map(keyOf).indexOf(keyOf(wanted));
    this.root.selectedIndex = Math.max(place, 0);
    return place >= 0;
  }

  choose(level: LevelId) {
    this.root.selectedIndex = this.levels.map(keyOf).indexOf(keyOf(level));
    this.onChoice();
  }

  /** What chooses the next level, if there is one. */
  next(): (() => void) | undefined {
    const next = this.levels[this.root.selectedIndex + 1];
    return next && (() => this.choose(next));
  }
}
