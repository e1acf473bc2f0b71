import type { Page } from "playwright-core";
import { MAZE, visit, withLevel } from "./site.ts";

/** The point of the window at these shares of the board's width and height. */
function pointOn(page: Page, across: number, down: number): Promise<[number, number]> {
  // Each move replaces the picture, so it is found and measured in one step.
  const measure = (board: Element, [across = 0, down = 0]: number[]): [number, number] => {
    const box = (board.firstElementChild ?? board).getBoundingClientRect();
    return [box.x + box.width * across, box.y + box.height * down];
  };
  return page.locator("#play .board").evaluate(measure, [across, down]);
}

visit("keys move, undo and restart, and a win is compared with the best", async (visitor) => {
  await visitor.write(withLevel(withLevel(MAZE, [".@.X"]), ["X@"]));
  await visitor.play("ArrowRight", "ArrowLeft", "ArrowLeft", "u");
  await visitor.sees(".totals", "cost 2");
  await visitor.play("r", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved with 4; the best is 2.");
  await visitor.button("Next level").click();
  await visitor.play("ArrowLeft");
  await visitor.sees(".summary", "Solved, and 1 is the best possible.");
});

visit("a refusal gives its reason and its rule", async (visitor) => {
  await visitor.openExample("pacman");
  await visitor.play("ArrowRight");
  await visitor.sees(".notice", /Not allowed: .*rules:\d+: require powered/);
});

visit("a lost position is noted, and hints lead to the goal", async (visitor) => {
  await visitor.write(
    withLevel('use "sokoban"', ["######", "#    #", "#@$. #", "#    #", "######"]),
  );
  await visitor.play("ArrowDown", "ArrowRight", "ArrowUp");
  await visitor.sees(".summary", "Lost");
  await visitor.button("Restart").click();
  await visitor.button("Hint").click();
  await visitor.sees(".notice", "Hint: R (1 move to go).");
  await visitor.button("Make this move").click();
  await visitor.sees(".summary", "Solved");
});

visit("a click chooses a piece, and then where it goes", async (visitor, page) => {
  await visitor.write(withLevel('use "rush-hour"', ["...B", "AA.B", "....", "...."]));
  for (const [x, y] of [
    [3, 0],
    [3, 3],
    [0, 1],
    [3, 1],
  ] as const) {
    await page.mouse.click(...(await pointOn(page, (x + 0.5) / 4, (y + 0.5) / 4)));
  }
  await visitor.sees(".summary", "Solved, and 2 is the best possible.");
});

visit(
  "a phone can play by taps, swipes and buttons",
  async (visitor, page) => {
    await visitor.write(withLevel(MAZE, ["@..", "...", "..X"]));
    await page.locator("#play .board").scrollIntoViewIfNeeded();
    await page.touchscreen.tap(...(await pointOn(page, 0.5, 0.17)));
    await visitor.sees(".totals", "cost 1");
    const touches = await page.context().newCDPSession(page);
    const [x, y] = await pointOn(page, 0.2, 0.2);
    const touch = (type: "touchStart" | "touchMove", y: number) =>
      touches.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x, y }] });
    await touch("touchStart", y);
    await touch("touchMove", y + 80);
    await touches.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await visitor.sees(".totals", "cost 2");
    await visitor.button("East").click();
    await visitor.button("South").click();
    await visitor.sees(".summary", "Solved, and 4 is the best possible.");
  },
  { viewport: { width: 375, height: 700 }, hasTouch: true },
);

visit("layers are played", async (visitor) => {
  await visitor.write(withLevel(`grid 3d\n${MAZE}`, ["@#", "", ".X"]));
  await visitor.button("up").click();
  await visitor.play("ArrowRight");
  await visitor.sees(".summary", "Solved, and 2 is the best possible.");
});

visit("hexagons are played", async (visitor, page) => {
  await visitor.write(withLevel(`grid hex\n${MAZE}`, ["@ . .", " # . .", "X . #"]));
  await visitor.play("ArrowRight", "d");
  await visitor.button("Southwest").click();
  await page.mouse.click(...(await pointOn(page, 0.15, 0.8)));
  await visitor.sees(".summary", "Solved, and 4 is the best possible.");
});

visit("a puzzle with no grid is played from its list and its own keys", async (visitor) => {
  const moves = 'move double when n < 9 { n += n }\nmove rise when n < 16 key "r" { n += 1 }';
  await visitor.write(`var n: 1..16\n${moves}\ngoal n == 5\nlevel\n`);
  await visitor.button("double").click();
  await visitor.sees(".variables", "n = 2");
  await visitor.button("double").click();
  await visitor.play("r");
  await visitor.sees(".summary", "Solved, and 3 is the best possible.");
});

visit("the board follows the text, and keeps the moves that are still allowed", async (visitor) => {
  await visitor.write(withLevel(MAZE, ["@...X"]));
  await visitor.play("ArrowRight", "ArrowRight");
  await visitor.sees(".totals", "cost 2");
  await visitor.write(withLevel(MAZE, ["@.#.X"]));
  await visitor.sees(".legend", "wall");
  await visitor.sees(".notice", "Move 2 is no longer possible.");
  await visitor.sees(".totals", "cost 1");
});

visit("an error in play is reported, and play goes on", async (visitor) => {
  await visitor.write("var n: 0..1\nmove rise { n += 1 }\ngoal n == 1 and n == 0\nlevel\n");
  await visitor.button("rise").click();
  await visitor.sees(".variables", "n = 1");
  await visitor.button("rise").click();
  await visitor.sees(".notice", "rules:2:");
  await visitor.button("Undo").click();
  await visitor.sees(".variables", "n = 0");
});
