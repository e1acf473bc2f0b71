import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { MAZE, UNPROVABLE, withLevel } from "./puzzles.ts";
import { PHONE, visit } from "./site.ts";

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

visit("the trace tells what the last move did", async (visitor, page) => {
  await visitor.openExample("pacman");
  await visitor.play("ArrowLeft");
  await page.getByText("What the last move did").press("Enter");
  await visitor.sees(".trace li", /rules:13.*pacman steps from \(3,1\) to \(2,1\)/);
  await visitor.play("ArrowLeft");
  await visitor.sees(".trace li", /rules:7.*powered = true, was false/);
  await visitor.play("r");
  await visitor.sees(".trace", "No move has been made.");
  await visitor.write(withLevel(MAZE, ["@X"]));
  await visitor.go(await visitor.linkBy("Link to play"));
  assert.equal(await page.locator(".trace").isVisible(), false);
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
    const [x, y] = await pointOn(page, 0.2, 0.2);
    await visitor.swipe([x, y], [x, y + 80]);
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
  await visitor.sees(".cm-lintRange-error", "n += 1");
  await visitor.button("Undo").click();
  await visitor.sees(".variables", "n = 0");
});

visit("after a choice from a menu, the arrows play", async (visitor, page) => {
  await page.locator("#puzzles").focus();
  await page.locator("#puzzles").selectOption("example:sokoban");
  await page.keyboard.press("ArrowRight");
  await visitor.settle();
  await visitor.sees(".totals", "cost 1");
  assert.equal(await page.locator("#puzzles").inputValue(), "example:sokoban");
  await page.getByLabel("Level", { exact: true }).press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowRight");
  await visitor.sees(".totals", "cost 2");
  assert.equal(await page.locator("#stage-bar option:checked").textContent(), "walk round");
  await page.locator("#puzzles").press("m");
  await page.keyboard.press("ArrowDown");
  await visitor.settle();
  await visitor.sees(".totals", "cost 1");
  assert.equal(await page.locator("#puzzles").inputValue(), "example:maze-bot");
});

visit("a hint is marked on the board, and a restart can be undone", async (visitor, page) => {
  await visitor.write(withLevel('use "sokoban"', ["#######", "#@  $.#", "#######"]));
  await visitor.play("ArrowRight", "h");
  await visitor.sees(".notice", "Hint: r (2 moves to go). Press →.");
  const arrow = await page.locator(".hint .arrow").getAttribute("transform");
  assert.equal(arrow, "translate(80 48) rotate(0)");
  await page.keyboard.press("r");
  await visitor.sees(".totals", "cost 0");
  await visitor.button("Undo").click();
  await visitor.sees(".totals", "cost 1");
});

visit("a hint that is not proved best says so", async (visitor) => {
  await visitor.write(UNPROVABLE);
  await visitor.play("h");
  await visitor.sees(".notice", "Hint: rise (a way, perhaps not the best: 3 moves to go).");
});

const BLOCKS = `tile floor '.'
pieces block 'a'..'b' on floor
var last: ['a', 'b'] = 'a'
move slide(b: block, d: direction) { step b d; last = b.symbol }
goal all b in block: b.x == 4
`;

visit("a dragged piece moves, as far as it is dragged", async (visitor) => {
  await visitor.write(withLevel(BLOCKS, ["a....", "b...."]));
  await visitor.drag(await visitor.cell([0, 1], [5, 2]), await visitor.cell([3, 1], [5, 2]));
  await visitor.sees(".totals", "cost 3");
  await visitor.sees(".variables", /last = '?b/);
});

visit(
  "a swiped piece moves, and not the one that was chosen",
  async (visitor, page) => {
    await visitor.write(withLevel(BLOCKS, ["a....", "b...."]));
    await page.locator("#play .board").scrollIntoViewIfNeeded();
    await visitor.swipe(await visitor.cell([0, 1], [5, 2]), await visitor.cell([2, 1], [5, 2]));
    await visitor.sees(".totals", "cost 2");
    await visitor.sees(".variables", /last = '?b/);
  },
  PHONE,
);

visit("the outlined piece moves, whatever happened since it was chosen", async (visitor, page) => {
  const puzzle = withLevel(BLOCKS, ["a....", "b...."]);
  await visitor.write(puzzle);
  await page.mouse.click(...(await visitor.cell([0, 1], [5, 2])));
  await page.locator('.player .chosen[data-piece="1"]').waitFor();
  await visitor.write(puzzle.replace("goal", "gaol"));
  await visitor.play("ArrowRight");
  await visitor.sees(".variables", /last = '?b/);

  await visitor.write(`${puzzle}// changed`);
  await visitor.tab("Understand");
  await visitor.button("Solve").click();
  await visitor.button("Next").click();
  await visitor.sees(".stepper .status", "Move 1 of");
  await visitor.tab("Play");
  await visitor.play("ArrowRight");
  await visitor.sees(".totals", "cost 2");
  const place = await page.locator('.player .chosen[data-piece="1"]').getAttribute("transform");
  assert.equal(place, "translate(80 48)");
});

visit("a win with the fewest pushes but extra moves is not called the best", async (visitor) => {
  await visitor.write(withLevel('use "sokoban-pushes"', ["######", "# @$.#", "######"]));
  await visitor.play("ArrowLeft", "ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved with moves 3; the best is 1.");
});

visit("a jammed crate is lost without a search of the whole level", async (visitor, page) => {
  // The level is far too hard to solve, and the worker's clock stands still, so no search of it ends.
  await page.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `performance.now = () => 0;${await response.text()}` });
  });
  const rows = [
    "################",
    "# $@           #",
    "#  $ $ $ $ $ $ #",
    "#   $ $ $ $ $  #",
    "###### # #######",
    "#              #",
    "# ............ #",
    "################",
  ];
  await visitor.write('use "sokoban"\n');
  await visitor.writeInput(rows.join("\n"));
  await visitor.play("ArrowLeft");
  await visitor.sees(".summary", "Lost");

  // This push makes a square of four crates in open floor.
  const square = ["#              #", "#  $$  $ $ $ $ #", "#  $ $@ $ $ $  #", "#          $   #"];
  await visitor.writeInput([rows[0], ...square, ...rows.slice(4)].join("\n"));
  await visitor.button("Restart").click();
  await visitor.sees(".totals", "cost 0");
  await page.locator(".player .summary.bad").waitFor({ state: "detached" });
  await visitor.play("ArrowLeft");
  await visitor.sees(".totals", "cost 1");
  await visitor.sees(".summary", "Lost");
});

visit("every move of a long list can be reached", async (visitor, page) => {
  await visitor.write(
    'var n: 0..700\nmove set(k: 1..700) as "to {k}" { n = k }\ngoal n == 9\nlevel\n',
  );
  await visitor.button("and 400 more…").click();
  await visitor.button("to 555").click();
  await visitor.sees(".variables", "n = 555");
  await page.getByRole("searchbox", { name: "Find a move" }).pressSequentially("to 699");
  await visitor.button("to 699").click();
  await visitor.sees(".variables", "n = 699");
});

visit(
  "Inspector Cat is played by tapping the board",
  async (visitor, page) => {
    await visitor.write(withLevel('use "inspector-cat"', ["*24.....C"]));
    await page.locator("#play .board").scrollIntoViewIfNeeded();
    const tap = async (x: number) => page.touchscreen.tap(...(await visitor.cell([x, 0], [9, 1])));
    await tap(0);
    await visitor.sees(".notice", "Now choose the next cell");
    assert.equal(await page.locator(".ring.offered").count(), 2);
    for (const x of [1, 0, 2]) await tap(x);
    await visitor.sees(".summary", "Solved, and 6 is the best possible.");
  },
  PHONE,
);

visit(
  "on a phone the buttons keep their places, with Undo in view",
  async (visitor, page) => {
    const places = () =>
      Promise.all(["Undo", "East", "Share"].map((name) => visitor.button(name).boundingBox()));
    const before = await places();
    for (const box of before) assert.ok(box && box.y + box.height <= PHONE.viewport.height);
    await visitor.button("North").tap();
    await visitor.sees(".notice", "Not allowed");
    assert.deepEqual(await places(), before);
    await visitor.button("Hint").tap();
    await visitor.sees(".notice", "Hint");
    assert.deepEqual(await places(), before);
    const [south, east, north] = ["ArrowDown", "ArrowRight", "ArrowUp"];
    await visitor.play(south, south, east, east, north, east, east, north, east, east);
    await visitor.sees(".summary", "Solved");
    await page.evaluate(() => scrollTo(0, 0));
    assert.deepEqual(await places(), before);
  },
  PHONE,
);

for (const reducedMotion of ["no-preference", "reduce"] as const) {
  visit(
    `a slide goes step by step unless motion is reduced: ${reducedMotion}`,
    async (visitor, page) => {
      await visitor.write(withLevel(`${MAZE}tile ice '~' on enter { step it heading }`, ["@~~.X"]));
      await page.evaluate(() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (frames, options) {
          document.body.dataset.frames = JSON.stringify(frames);
          return animate.call(this, frames, options);
        };
      });
      await visitor.play("ArrowRight");
      await visitor.sees(".totals", "cost 1");
      const transform = [16, 48, 80, 112].map((x) => `translate(${x}px, 16px)`);
      const expected = reducedMotion === "reduce" ? null : JSON.stringify({ transform });
      assert.equal(await page.locator("body").getAttribute("data-frames"), expected);
    },
    { reducedMotion },
  );
}
