import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { coloursIn } from "./pixels.ts";
import { MAZE, PAINTED, withLevel } from "./puzzles.ts";
import { type Pair, PHONE, visit } from "./site.ts";

/** The colour that is painted at a point of the window. */
async function colourAt(page: Page, [x, y]: Pair): Promise<string | undefined> {
  const shot = await page.screenshot({ clip: { x, y, width: 1, height: 1 } });
  return (await page.evaluate(coloursIn, shot.toString("base64")))[0];
}

visit("a sprite turns with its piece, also in a shared game", async (visitor, page) => {
  await visitor.write(withLevel(PAINTED, ["#.@X"]));
  const seen = async (x: number) => colourAt(page, await visitor.cell([x, 0], [4, 1]));
  assert.deepEqual(
    [await seen(0), await seen(1.75), await seen(2.25)],
    ["#0000ff", "#ff0000", "#00ff00"],
  );
  await visitor.go(await visitor.linkBy("Link to play"));
  await visitor.play("ArrowLeft");
  await visitor.sees(".totals", "cost 1");
  assert.deepEqual(
    [await seen(0), await seen(0.75), await seen(1.25)],
    ["#0000ff", "#00ff00", "#ff0000"],
  );
});

visit("a tile's sprite is painted in each tab that has the board", async (visitor, page) => {
  await visitor.write(withLevel(PAINTED, ["#.@X"]));
  await visitor.tab("Understand");
  await visitor.button("Solve").click();
  await visitor.sees(".stepper .status", "Start");
  const shot = await page.locator(".stepper .board").screenshot();
  assert.ok((await page.evaluate(coloursIn, shot.toString("base64"))).includes("#0000ff"));
});

visit("a mark has its size, and may lie over a piece", async (visitor, page) => {
  const mark = 'draw hero.cell shape "square" color "#ff00ff" size 50 over';
  await visitor.write(withLevel(`${PAINTED}${mark}`, ["@X"]));
  const seen = async (x: number) => colourAt(page, await visitor.cell([x, 0], [2, 1]));
  assert.deepEqual([await seen(0), await seen(0.3)], ["#ff00ff", "#00ff00"]);
});

visit("text shrinks to fit its cell", async (visitor, page) => {
  const words = ["WWW", "12345", "a rather long name"];
  const draws = words.map((word, x) => `draw cell(${x + 1}, 0) text "${word}"`);
  await visitor.write(withLevel(MAZE + draws.join("\n"), ["@...X"]));
  for (const word of words) {
    const text = page.locator(".player .board text", { hasText: word });
    const width = await text.evaluate((found: SVGTextElement) => found.getBBox().width);
    assert.ok(width > 16 && width <= 32, `${word} is ${width} wide`);
  }
});

visit("the founding puzzles, Sokoban and Snakebird have art", async (visitor, page) => {
  for (const name of ["pacman", "inspector-cat", "maze-bot", "sokoban", "snakebird"]) {
    await visitor.openExample(name);
    const pieces = page.locator(".player [data-piece]");
    const drawn = pieces.filter({ has: page.locator("[shape-rendering=crispEdges]") });
    assert.ok((await drawn.count()) > 0, name);
    assert.equal(await drawn.count(), await pieces.count(), name);
  }
});

visit(
  "Hanoi and the jugs are pictures that follow the moves",
  async (visitor, page) => {
    await visitor.openExample("hanoi");
    const seen = async (cell: Pair, size: Pair) => colourAt(page, await visitor.cell(cell, size));
    const [top, foot]: [Pair, Pair] = [
      [3.6, 1],
      [15.6, 3],
    ];
    const [disc, air] = [await seen(top, [18, 5]), await seen(foot, [18, 5])];
    assert.notEqual(disc, air);
    await visitor.button("1>3").tap();
    await visitor.sees(".totals", "cost 1");
    assert.deepEqual([await seen(top, [18, 5]), await seen(foot, [18, 5])], [air, disc]);

    await visitor.openExample("water-jugs");
    assert.equal(await seen([1, 4], [6, 7]), "#ffffff");
    await visitor.button("fill(0)").tap();
    await visitor.sees(".board text", "3/3");
    assert.equal(await seen([1, 4], [6, 7]), "#4fb3f0");
  },
  PHONE,
);
