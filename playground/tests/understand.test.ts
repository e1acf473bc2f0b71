import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { ENDLESS, MAZE, UNPROVABLE, withLevel } from "./puzzles.ts";
import { PHONE, visit } from "./site.ts";

/** The JSON records that the command prints. */
function records(...words: string[]): { name: string; status: string; value: number | null }[] {
  const output = execFileSync(process.env.DAEDAL ?? "daedal", [...words, "--json"]);
  const all = String(output).trim().split("\n");
  return all.map((line) => JSON.parse(line)).filter(({ type }) => /^(puzzle|answer)$/.test(type));
}

visit("an answer is stepped through", async (visitor, page) => {
  await visitor.openExample("pacman");
  await visitor.tab("Understand");
  await visitor.button("Solve").click();
  await visitor.sees(".answer", "PacMan can escape in 6 moves.");
  await visitor.sees(".stepper .variables", "powered = false");
  await visitor.button("Next").click();
  await visitor.button("Next").click();
  await visitor.sees(".stepper .status", "Move 2 of 6: W · cost 2");
  await visitor.sees(".stepper .variables", "powered = true");
  await page.getByRole("slider").press("Home");
  await visitor.sees(".stepper .status", "Start");
  await visitor.button("Run").click();
  await visitor.sees(".stepper .status", "Move 6 of 6");
});

visit("an unsolvable level is explained", async (visitor) => {
  await visitor.openExample("pacman");
  await visitor.chooseLevel(2);
  await visitor.tab("Understand");
  await visitor.button("Solve").click();
  await visitor.sees(".result", /PacMan should retire.*require powered/s);
});

visit("Stop keeps the best solution that has been found", async (visitor, page) => {
  await visitor.write(UNPROVABLE);
  await visitor.tab("Understand");
  await page.locator("#understand").getByLabel("Time limit").selectOption("10 minutes");
  await visitor.button("Solve").click();
  await visitor.sees(".progress", "best so far 5");
  await visitor.button("Stop").click();
  await visitor.sees(".result", "The best it found is 5.");
  await visitor.button("Next").click();
  await visitor.sees(".stepper .status", "Move 1 of 3");
});

for (const [width, options] of [
  ["on a laptop", {}],
  ["on a phone", PHONE],
] as const) {
  visit(
    `why a level is unsolvable is not cut off ${width}`,
    async (visitor, page) => {
      await visitor.write(withLevel('use "sokoban"', ["#####", "#$ .#", "# @ #", "#####"]));
      await visitor.tab("Understand");
      await visitor.button("Solve").click();
      await visitor.sees(".why .label", "`wall` is solid");
      await visitor.sees(".why .marked", "step player d");
      const hidden = await page.locator(".why").evaluate((it) => it.scrollWidth - it.clientWidth);
      assert.equal(hidden, 0);
    },
    options,
  );
}

visit("the analysis and the results of expect are shown", async (visitor) => {
  await visitor.write(withLevel(MAZE, ["@..", "..X"], " expect cost 3, unique"));
  await visitor.tab("Understand");
  await visitor.button("Analyse").click();
  await visitor.sees(".result", /states\s+6.*best solutions\s+3/s);
  await visitor.button("Run tests").click();
  await visitor.sees(".claims li", "passed cost 3");
  await visitor.sees(".claims li", /failed unique.*3 best solutions/s);
});

visit("a long search shows progress, leaves the page free, and stops", async (visitor, page) => {
  await visitor.write(ENDLESS);
  await visitor.tab("Understand");
  await page.locator("#understand").getByLabel("Time limit").selectOption("10 minutes");
  await visitor.button("Solve").click();
  await visitor.sees(".progress", /[\d,]+ states/);
  await visitor.tab("Play");
  await visitor.button("rise").click();
  await visitor.sees(".variables", "n = 1");
  await visitor.tab("Understand");
  await page.getByRole("textbox", { name: "Rules" }).press("Space");
  await visitor.sees("#understand .outdated", "earlier version");
  await page.keyboard.press("Backspace");
  await page.locator("#understand .outdated").waitFor({ state: "hidden" });
  await visitor.button("Stop").click();
  await visitor.sees(".answer[data-verdict=unknown]", "unknown");
  await visitor.sees(".result", /The search was stopped.*No solution is better than \d+/);

  await page.locator("#understand").getByLabel("Time limit").selectOption("1 second");
  await visitor.button("Solve").click();
  await visitor.sees(".result", "The search ran out of time, so the answer is unknown.");
  assert.equal(await visitor.source(), ENDLESS);
});

visit("running out of stack is said plainly, and the page goes on", async (visitor) => {
  const rules = `${MAZE}tile ice '~' on enter { step it heading }`;
  const deep = withLevel(rules, [`@${"~".repeat(9_000)}X`]);
  await visitor.write(deep);
  await visitor.sees(".failure", "nest too deeply for the browser's stack");
  assert.equal(await visitor.source(), deep);
  await visitor.write(withLevel(rules, ["@~~X"]));
  await visitor.play("ArrowRight");
  await visitor.sees(".summary", "Solved");
});

visit("running out of memory is said plainly", async (visitor, page) => {
  // This stands in for a small device: the worker's memory is grown to nearly all that it may have.
  await page.route("**/worker.js", async (route) => {
    const cramp = `const instantiate = WebAssembly.instantiate;
      WebAssembly.instantiate = async (...given) => {
        const instance = await instantiate(...given), { memory } = instance.exports;
        memory.grow(65536 - 400 - memory.buffer.byteLength / 65536);
        return instance;
      };`;
    const response = await route.fetch();
    await route.fulfill({ response, body: cramp + (await response.text()) });
  });
  await visitor.write(ENDLESS);
  await visitor.tab("Understand");
  await page.locator("#understand").getByLabel("Time limit").selectOption("10 minutes");
  await visitor.button("Solve").click();
  await visitor.sees("#understand", "ran out of memory");
  assert.equal(await visitor.source(), ENDLESS);
});

visit("every shipped puzzle is drawn, and has the command's answers", async (visitor, page) => {
  const names = records("list").map(({ name }) => name);
  assert.ok(names.includes("sokoban"));
  await visitor.tab("Understand");
  await page.locator("#understand").getByLabel("Time limit").selectOption("10 minutes");
  for (const name of names) {
    await visitor.openExample(name);
    const answers = records("solve", name);
    const levels = page.getByLabel("Level", { exact: true }).locator("option");
    assert.equal(await levels.count(), answers.length, name);
    for (const [index, { status, value }] of answers.entries()) {
      await visitor.chooseLevel(index);
      await visitor.button("Solve").click();
      const answer = page.locator(".answer");
      const optimum = await answer.getAttribute("data-optimum");
      const found = [await answer.getAttribute("data-verdict"), optimum && Number(optimum)];
      assert.deepEqual(found, [status, value], `${name}, level ${index + 1}`);
      if (status === "solved") await visitor.sees(".stepper .status", "Start");
    }
  }
});
