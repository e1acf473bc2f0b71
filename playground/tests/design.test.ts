import assert from "node:assert/strict";
import { MAZE, withLevel } from "./puzzles.ts";
import { type Pair, type Visitor, visit } from "./site.ts";

async function middle(visitor: Visitor, cell: string): Promise<Pair> {
  const box = await visitor.button(cell).boundingBox();
  assert.ok(box);
  return [box.x + box.width / 2, box.y + box.height / 2];
}

visit("painting edits the level's text, and its answer follows", async (visitor, page) => {
  await visitor.write(withLevel(MAZE, ["@...", "....", "...X"], " // mine"));
  await visitor.tab("Design");
  await visitor.sees(".verdict", "the best is 5");
  await visitor.button("wall '#'").click();
  await visitor.button("(1,0) floor").hover();
  await page.mouse.down();
  await visitor.button("(1,1) floor").hover();
  await visitor.button("(1,2) floor").hover();
  await page.mouse.up();
  await visitor.sees(".verdict", "Unsolvable.");

  // There is only one hero, so painting him moves him.
  await visitor.button("hero on floor '@'").click();
  await visitor.button("(3,0) floor").click();
  await visitor.sees(".verdict", "the best is 2");
  assert.equal(await visitor.source(), withLevel(MAZE, [".#.@", ".#..", ".#.X"], " // mine"));
});

visit("a level can be painted while it is invalid, and by keyboard", async (visitor, page) => {
  await visitor.write(withLevel(MAZE, ["@.."]));
  await visitor.tab("Design");
  await visitor.sees(".verdict", "error");
  await visitor.button("exit 'X'").press("Enter");
  await visitor.button("(0,0) hero on floor").focus();
  for (const key of ["ArrowRight", "ArrowRight", "Space"]) await page.keyboard.press(key);
  await visitor.sees(".verdict", "the best is 2");
});

visit("resizing keeps the border, and can be undone", async (visitor) => {
  const before = withLevel(MAZE, ["####", "#@X#", "####"]);
  await visitor.write(before);
  await visitor.tab("Design");
  await visitor.button("Wider").click();
  await visitor.button("Taller").click();
  await visitor.button("(4,3) wall").waitFor();
  const larger = withLevel(MAZE, ["#####", "#@X.#", "#...#", "#####"]);
  assert.equal(await visitor.source(), larger);
  await visitor.button("Narrower").click();
  await visitor.button("Shorter").click();
  await visitor.button("(0,3) wall").waitFor({ state: "detached" });
  assert.equal(await visitor.source(), before);
  await visitor.button("Undo").click();
  await visitor.button("(0,3) wall").waitFor();
});

visit("numbers are painted, on a copy of the level", async (visitor, page) => {
  const rules = MAZE.replace("'.'", "0..20").replace("on floor", "on floor\ngrid spaced");
  await visitor.write(withLevel(rules, ["@ 12 X", "0 0 0"]));
  await visitor.tab("Design");
  await visitor.button("Copy as new level").click();
  await page.locator("option:checked", { hasText: "level 2" }).waitFor({ state: "attached" });
  await visitor.button("floor '12'").click();
  await visitor.button("(0,1) floor").click();
  await visitor.sees(".cm-line", "12  0 0");
  assert.match(await visitor.source(), /@ 12 X\n {2}0 0 0\n"""\n\nlevel """\n {3}@ 12 X\n/);
});

visit("a harder version is found and added", async (visitor, page) => {
  await visitor.write(withLevel(MAZE, ["#####", "#@X.#", "#.#.#", "#...#", "#####"]));
  await visitor.tab("Design");
  await visitor.button("Make it harder").click();
  const offer = page.locator(".variations li").first();
  const best = (await offer.locator("> span").innerText()).replace("best ", "");
  assert.ok(Number(best) > 1, best);
  await offer.getByRole("button", { name: "Add level" }).click();
  await visitor.sees(".verdict", `the best is ${best}.`);
});

visit("a smaller version keeps the answer", async (visitor, page) => {
  const rows = ["@..X....", "........", "..#...#.", "........"];
  await visitor.write(withLevel(MAZE, rows, " expect cost 3"));
  await visitor.tab("Design");
  await visitor.button("Make it smaller").click();
  await visitor.sees(".variations li", "best 3");
  await visitor.button("Add level").click();
  await visitor.button("(7,3) floor").waitFor({ state: "detached" });
  assert.ok((await page.locator(".canvas button").count()) < 32);
});

visit("a quick drag paints every cell, and is one step to undo", async (visitor) => {
  const before = withLevel(MAZE, ["@......", ".......", "......X"]);
  await visitor.write(before);
  await visitor.tab("Design");
  await visitor.button("wall '#'").click();
  await visitor.drag(await middle(visitor, "(0,1) floor"), await middle(visitor, "(6,1) floor"));
  await visitor.sees(".cm-line", "#######");
  await visitor.button("Undo").click();
  await visitor.button("(0,1) floor").waitFor();
  assert.equal(await visitor.source(), before);
});

visit("a row that is painted blank stays a row", async (visitor) => {
  await visitor.write(withLevel('use "sokoban"', ["#####", "#@$.#", "#####", "#####"]));
  await visitor.tab("Design");
  await visitor.button("floor ' '").click();
  await visitor.drag(await middle(visitor, "(0,2) wall"), await middle(visitor, "(4,2) wall"));
  await visitor.sees(".cm-line", "-----");
  const painted = withLevel('use "sokoban"', ["#####", "#@$.#", "-----", "#####"]);
  assert.equal(await visitor.source(), painted);

  const blankOnly = withLevel(MAZE.replace("'.'", "' '"), ["@X", "##"]);
  await visitor.write(blankOnly);
  await visitor.button("(4,2) floor").waitFor({ state: "detached" });
  await visitor.drag(await middle(visitor, "(0,1) wall"), await middle(visitor, "(1,1) wall"));
  await visitor.sees(".design", "cannot be all blank");
  await visitor.button("(0,1) wall").waitFor();
  assert.equal(await visitor.source(), blankOnly);
});

visit("a wider or taller level has no second exit", async (visitor) => {
  const rules = MAZE.replace(" exactly 1", "");
  await visitor.write(withLevel(rules, ["####", "#@X#", "##X#"]));
  await visitor.tab("Design");
  await visitor.button("Wider").click();
  await visitor.button("Taller").click();
  await visitor.button("(4,3) wall").waitFor();
  assert.equal(await visitor.source(), withLevel(rules, ["#####", "#@X.#", "#...#", "##X##"]));
});

visit("a copy of a level keeps its settings", async (visitor, page) => {
  const rules = `param toll = 1\n${MAZE.replace("direction)", "direction) cost toll")}`;
  await visitor.write(`${rules}level "with tolls" with toll = 7 """\n  @X\n""" expect cost 7\n`);
  await visitor.tab("Design");
  await visitor.button("Copy as new level").click();
  await page.locator("option:checked", { hasText: "level 2" }).waitFor({ state: "attached" });
  await visitor.sees(".verdict", "the best is 7");
  assert.ok((await visitor.source()).endsWith('\n\nlevel with toll = 7 """\n  @X\n"""\n'));
});

visit("offers follow the rules, and stay when one is added", async (visitor, page) => {
  const rows = ["######", "#@X..#", "#.#..#", "#....#", "######"];
  await visitor.write(withLevel(MAZE, rows));
  await visitor.tab("Design");
  await visitor.button("Make it harder").click();
  await visitor.sees(".variations span", "best");
  const captions = page.locator(".variations li > span");
  const optima = (await captions.allInnerTexts()).map((text) => Number(text.slice(5)));
  assert.ok(optima.length > 1);
  await visitor.write(withLevel(MAZE.replace("direction)", "direction) cost 100"), rows));
  await visitor.sees(".variations span", `best ${optima[0]}00`);
  await visitor.button("Add level").first().click();
  await visitor.sees(".badge.solved", `best ${optima[0]}00`);
  await visitor.sees(".variations span", "best");
  const others = optima.slice(1).map((optimum) => `best ${optimum}00`);
  assert.deepEqual(await captions.allInnerTexts(), others);
});
