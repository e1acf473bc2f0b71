// The game alone, as a play-only link and an exported file show it.

import { complaint, element } from "./dom.ts";
import { type Engine, messageOf, PATIENCE, Runner } from "./engine.ts";
import { LevelMenu } from "./levels.ts";
import type { Shared } from "./link.ts";
import { Player } from "./player.ts";

/** Replaces all that the page shows. */
export async function showArcade(engine: Engine, shared: Shared) {
  const desk = new Runner(engine, PATIENCE);
  const menu = new LevelMenu(() => void player.open(shared, menu.level, false));
  const player = new Player(engine, desk, { isPlayOnly: true, nextLevel: () => menu.next() });
  const heading = element("h1");
  const header = element("header", {}, heading, menu.root);
  const page = element("main", { class: "arcade" }, header, player.root);
  document.body.className = "";
  document.body.replaceChildren(page);
  try {
    const checked = await desk.ask("check", shared, {});
    if (!checked.isSound) throw new Error("This puzzle has a mistake, so it cannot be played.");
    const read = shared.input.trim() ? await desk.ask("inputLevels", shared, {}) : [];
    heading.textContent = checked.title ?? "A puzzle";
    document.title = heading.textContent;
    const written = checked.levels.map((level) => level.name);
    menu.fill(written, read, shared.level);
    await player.open(shared, menu.level, false);
    player.focus();
  } catch (error) {
    page.replaceChildren(complaint(messageOf(error)));
  }
}
