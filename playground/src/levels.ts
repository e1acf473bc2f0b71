// The menu of levels.

import { element } from "./dom.ts";
import type { Checked, LevelId } from "./protocol.ts";
import { FIRST_LEVEL } from "./tasks.ts";

export interface NamedLevel {
  id: LevelId;
  name: string;
}

/** The puzzle's levels, and then the input's. */
export function levelsOf({ levels, inputLevels }: Checked): NamedLevel[] {
  return [
    ...levels.map(({ name }, index): NamedLevel => ({ id: { from: "puzzle", index }, name })),
    ...inputLevels.map((name, index): NamedLevel => ({ id: { from: "input", index }, name })),
  ];
}

/** Where a level is in a list, or -1. */
export function placeOf(levels: NamedLevel[], { from, index }: LevelId): number {
  return levels.findIndex(({ id }) => id.from === from && id.index === index);
}

export class LevelMenu {
  readonly root = element("select", { "aria-label": "Level" });
  private levels: NamedLevel[] = [];

  /** `onChoice` is called when another level is chosen, but not when the list changes. */
  constructor(private readonly onChoice: () => void) {
    this.root.addEventListener("change", () => {
      // An arrow key must not go on to the menu's next level.
      this.root.blur();
      onChoice();
    });
  }

  get level(): LevelId {
    return this.levels[this.root.selectedIndex]?.id ?? FIRST_LEVEL;
  }

  /** Says whether `wanted` is among the levels. */
  fill(levels: NamedLevel[], wanted: LevelId): boolean {
    this.levels = levels;
    // There may be too many to pass as arguments.
    const options = new DocumentFragment();
    for (const { name } of levels) options.append(new Option(name));
    this.root.replaceChildren(options);
    this.root.hidden = levels.length === 0;
    const place = placeOf(levels, wanted);
    this.root.selectedIndex = Math.max(place, 0);
    return place >= 0;
  }

  choose(level: LevelId) {
    this.root.selectedIndex = placeOf(this.levels, level);
    this.onChoice();
  }

  /** What chooses the next level, if there is one. */
  next(): (() => void) | undefined {
    const next = this.levels[this.root.selectedIndex + 1];
    return next && (() => this.choose(next.id));
  }
}
