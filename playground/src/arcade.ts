// The game alone, as a play-only link and an exported file show it.

import { button, complaint, element } from "./dom.ts";
import { type Engine, messageOf, PATIENCE, Runner } from "./engine.ts";
import { levelsOf, type NamedLevel, placeOf } from "./levels.ts";
import type { Shared } from "./link.ts";
import { Player } from "./player.ts";
import { readProgress, writeProgress } from "./progress.ts";

/** Replaces all that the page shows. `licences` gives the notices of the code in it. */
export async function showArcade(engine: Engine, shared: Shared, licences: () => Promise<string>) {
  const desk = new Runner(engine, { patience: PATIENCE });
  const page = element("main", { class: "arcade" }, element("p", { class: "note" }, "Loading…"));
  document.body.className = "";
  document.body.replaceChildren(page);
  try {
    const checked = await desk.ask("check", shared, {});
    if (!checked.isSound) throw new Error("This puzzle has a mistake, so it cannot be played.");
    document.title = checked.title ?? "A puzzle";
    const arcade = new Arcade(engine, desk, shared, levelsOf(checked));
    page.replaceChildren(element("h1", {}, document.title), ...arcade.parts, footer(licences));
    arcade.resume();
  } catch (error) {
    page.replaceChildren(complaint(messageOf(error)));
  }
}

class Arcade {
  private readonly player: Player;
  private readonly name = element("h2");
  private readonly count = element("span", { class: "count" });
  private readonly buttons: HTMLButtonElement[];
  readonly parts: HTMLElement[];
  private readonly won = new Set<number>();
  private place = 0;

  constructor(
    engine: Engine,
    desk: Runner,
    private readonly shared: Shared,
    private readonly levels: NamedLevel[],
  ) {
    this.player = new Player(engine, desk, {
      isPlayOnly: true,
      nextLevel: () => (levels[this.place + 1] ? () => this.open(this.place + 1) : undefined),
      onWin: (level) => {
        this.won.add(placeOf(levels, level));
        this.record();
      },
    });
    this.buttons = levels.map(({ name }, place) =>
      button(String(place + 1), () => this.open(place), { title: name }),
    );
    const list = element("nav", { class: "levels", "aria-label": "Levels" });
    for (const made of this.buttons) list.append(made);
    list.hidden = levels.length < 2;
    this.parts = [element("header", {}, this.name, this.count), this.player.root, list];
  }

  /** Opens the level that was last played here, or else the one that the link names. */
  resume() {
    const place = readProgress(this.shared)?.place ?? placeOf(this.levels, this.shared.level);
    this.open(this.levels[place] ? place : 0);
  }

  private open(place: number) {
    this.place = place;
    this.name.textContent = this.levels[place]?.name ?? "";
    this.record();
    void this.player.open(this.shared, this.levels[place]?.id ?? this.shared.level, false);
    this.player.focus();
  }

  /** Stores the progress, with what another tab may have added, and shows it. */
  private record() {
    for (const place of readProgress(this.shared)?.won ?? []) this.won.add(place);
    writeProgress(this.shared, { place: this.place, won: [...this.won] });
    this.count.textContent = `${this.won.size} of ${this.levels.length} solved`;
    this.buttons.forEach((made, place) => {
      made.classList.toggle("won", this.won.has(place));
      made.ariaCurrent = String(place === this.place);
      made.ariaLabel = `${place + 1}: ${made.title}${this.won.has(place) ? ", solved" : ""}`;
    });
  }
}

function footer(licences: () => Promise<string>): HTMLElement {
  const text = element("pre", { class: "printed", tabindex: "0" });
  const details = element(
    "details",
    {},
    element("summary", {}, "Made with Daedal. Licences"),
    text,
  );
  details.addEventListener("toggle", async () => {
    text.textContent = await licences().catch(messageOf);
  });
  return element("footer", {}, details);
}
