import assert from "node:assert/strict";
import { MAZE, PAINTED, withLevel } from "./puzzles.ts";
import { linkTo } from "./server.ts";
import { PHONE, visit } from "./site.ts";

visit("the first visit shows a sound puzzle that can be played at once", async (visitor, page) => {
  await visitor.sees(".code-declaration", "tile");
  await visitor.sees(".code-comment", "arrow keys");
  await page.keyboard.press("ArrowRight");
  await visitor.sees(".totals", "cost 1");
  await page.locator(".badge.solved", { hasText: "✓" }).nth(1).waitFor();
  assert.equal(await page.locator("#rules .problems li").count(), 0);
});

visit("a mistake is marked in place, and its fix mends it", async (visitor) => {
  const mended = `// 🙂 counts twice in JavaScript\n${withLevel(MAZE, ["@.X"])}`;
  await visitor.write(mended.replace("on exit", "on exitt"));
  await visitor.sees(".cm-lintRange-error", /^exitt$/);
  await visitor.sees("#rules .problems", "E020");
  await visitor.sees("#unsound", "the last version that had no mistake");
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

visit("each word of the language in a puzzle is explained", async (visitor, page) => {
  await visitor.write(withLevel(`${MAZE}draw hero facing east size 90`, ["@X"], " expect unique"));
  const words = await page.locator("#editor :is(.code-keyword, .code-declaration)").all();
  assert.ok(words.length >= 15, `only ${words.length}`);
  for (const word of words) {
    await word.hover();
    await page.locator(".hover").waitFor();
    await page.getByRole("tab", { name: "Play" }).hover();
    await page.locator(".hover").waitFor({ state: "detached" });
  }
});

visit("the text is formatted", async (visitor) => {
  await visitor.write("flag   up\nmove climb{up=true}\ngoal up\nlevel\n");
  await visitor.button("Format").click();
  await visitor.sees(".cm-line", "move climb { up = true }");
});

visit("a puzzle typed key by key comes out as typed", async (visitor, page) => {
  await visitor.write("// mine\n");
  await page.keyboard.type("tile wall '#' solid\ntile reader 'r'\nflag re");
  await page.locator(".cm-tooltip-autocomplete").waitFor();
  await page.keyboard.type("\nflag red\n");
  const typed = "// mine\ntile wall '#' solid\ntile reader 'r'\nflag re\nflag red\n";
  assert.equal(await visitor.source(), typed);
});

for (const [width, options] of [
  ["on a laptop", {}],
  ["on a phone", PHONE],
] as const) {
  visit(
    `a new puzzle is typed, played and shared ${width}`,
    async (visitor, page) => {
      const puzzle = withLevel(`puzzle "Mine"\n${PAINTED}`, ["#@.X"]).replaceAll(/^ +/gm, "");
      await visitor.button("New").click();
      await page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+a");
      await page.keyboard.type(puzzle);
      await visitor.sees(".badge", "best 2");
      assert.equal(await visitor.source(), puzzle);
      await visitor.button("East").click();
      await visitor.sees(".totals", "cost 1");
      await visitor.go(await visitor.linkBy("Link to play"));
      await visitor.sees("h1", "Mine");
      await visitor.drag(await visitor.cell([1, 0], [4, 1]), await visitor.cell([3, 0], [4, 1]));
      await visitor.sees(".count", "1 of 1 solved");
    },
    options,
  );
}

visit(
  "completions keep the engine's order, and an arrow and Enter take one",
  async (visitor, page) => {
    await visitor.write(`${MAZE}flag lamp\nmove look(lucky: direction) { require `);
    await page.keyboard.type("l");
    await page.getByRole("option", { name: /lamp/ }).waitFor();
    const labels = await page.locator(".cm-completionLabel").allInnerTexts();
    assert.deepEqual(labels.slice(0, 2), ["lucky", "lamp"]);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    assert.match(await visitor.source(), /require lucky$/);
  },
);

visit("advice names no flag and no command", async (visitor, page) => {
  await visitor.write('use "nothing-like-it"\n');
  await visitor.sees(".problems", "name an example from the menu");
  await visitor.write(withLevel(MAZE, ["@#X"], " expect solvable"));
  await visitor.tab("Understand");
  await visitor.button("Run tests").click();
  await visitor.sees(".claims", "help: Solve, under Understand, says");
  assert.doesNotMatch((await page.locator("main").textContent()) ?? "", /`--|`daedal /);
});

visit("a slow check can be stopped, and does not hold up the page", async (visitor, page) => {
  const sum = "sum a in 0..999: sum b in 0..999: (a + b + i) % 7";
  const levels = "level\n".repeat(3_000);
  const slow = `table t[i in 0..9] = ${sum}\nvar n: 0..1 = t[3] % 2\nmove flip { n = 1 - n }\ngoal n == 0\n${levels}`;
  await page.goto("about:blank");
  await page.goto(linkTo(slow));
  await visitor.button("Stop checking").click();
  await visitor.sees(".problems", "The check was stopped.");
  await page.reload();
  await visitor.button("Stop checking").waitFor();
  await visitor.openExample("pacman");
  await visitor.sees(".totals", "cost 0");
});

visit("a message goes when it stops being true", async (visitor, page) => {
  await visitor.write("flag {");
  await visitor.button("Format").click();
  await visitor.sees("#alert", "error");
  await visitor.write(MAZE);
  assert.equal(await page.locator("#alert").isVisible(), false);
});
