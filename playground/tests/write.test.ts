import assert from "node:assert/strict";
import { MAZE, visit, withLevel } from "./site.ts";

visit("the first visit shows a sound puzzle that can be played at once", async (visitor, page) => {
  await visitor.sees(".code-declaration", "tile");
  await visitor.sees(".code-comment", "arrow keys");
  await page.keyboard.press("ArrowRight");
  await visitor.sees(".totals", "cost 1");
  await page.locator(".badge.solved", { hasText: "✓" }).nth(1).waitFor();
  assert.equal(await page.locator("#problems li").count(), 0);
});

visit("a mistake is marked in place, and its fix mends it", async (visitor) => {
  const mended = `// 🙂 counts twice in JavaScript\n${withLevel(MAZE, ["@.X"])}`;
  await visitor.write(mended.replace("on exit", "on exitt"));
  await visitor.sees(".cm-lintRange-error", /^exitt$/);
  await visitor.sees("#problems", "E020");
  await visitor.sees("#unsound", "the last version that had none");
  await visitor.button("Fix: write exit").click();
  await visitor.sees(".badge", "best 2");
  assert.equal(await visitor.source(), mended);
});

visit("a mistake in a level is marked, and the other levels are answered", async (visitor) => {
  await visitor.write(withLevel(withLevel(MAZE, ["@?X"]), ["@#X"]));
  await visitor.sees(".cm-lintRange-error", /^\?$/);
  await visitor.sees("#play .failure", "rules:9:4");
  await visitor.sees(".badge", "unsolvable");
});

visit("a badge names the expectation that fails", async (visitor) => {
  await visitor.write(withLevel(MAZE, ["@..X"], " expect solvable, cost 2"));
  await visitor.sees(".badge", "best 3 ✗ cost 2");
});

visit("names are completed and explained", async (visitor, page) => {
  await visitor.write(`${MAZE}flag lantern\nnever `);
  await page.keyboard.type("lant");
  await page.getByRole("option", { name: /lantern/ }).click();
  assert.match(await visitor.source(), /never lantern$/);
  await page.locator(".code-keyword", { hasText: "solid" }).hover();
  await page.locator(".code-declaration", { hasText: "flag" }).hover();
  await visitor.sees(".hover", "a truth value in the state");
});

visit("the text is formatted", async (visitor) => {
  await visitor.write("flag   up\nmove climb{up=true}\ngoal up\nlevel\n");
  await visitor.button("Format").click();
  await visitor.sees(".cm-line", "move climb { up = true }");
});

visit("an input is answered in the puzzle's own wording, and played", async (visitor, page) => {
  await visitor.openExample("pacman");
  await visitor.tab("Input");
  await page.getByRole("textbox", { name: "Input" }).fill("2\n2\nC.\n.X\n2\nCA\nAX\n");
  await visitor.settle();
  await visitor.button("Solve all").click();
  await visitor.sees("#input .progress", "Done: 2 answered.");
  const answers = await page.getByRole("log").textContent();
  assert.equal(answers, "PacMan can escape in 2 moves.\nPacMan should retire.\n");
  await page.getByLabel("Level", { exact: true }).selectOption("input 1");
  await visitor.play("ArrowRight", "ArrowDown");
  await visitor.sees(".summary", "Solved");
});

visit("an input file may be UTF-16, but must be text", async (visitor) => {
  await visitor.openExample("pacman");
  await visitor.tab("Input");
  await visitor.uploadBy("Open input…", Buffer.from("\uFEFF1\r\n2\r\nCX\r\n..\r\n", "utf16le"));
  await visitor.page.locator("option", { hasText: "input 1" }).waitFor({ state: "attached" });
  await visitor.button("Solve all").click();
  await visitor.sees("[role=log]", "PacMan can escape in 1 moves.");
  await visitor.uploadBy("Open input…", Buffer.from([0x89, 0x50, 0, 0xff]));
  await visitor.sees("#input .progress", "mine.txt is not text");
});
