import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { MAZE, visit, withLevel } from "./site.ts";

/** It has far more states than can be searched, and no bound sees that it has no solution. */
const ENDLESS = `var n: 0..4000000000000
move rise when n < 4000000000000 { n += 1 }
goal n % 1000003 == 7 and n % 1000033 == 8 and n > 3999999999990
level
`;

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
  await visitor.button("Stop").click();
  await visitor.sees(".progress", "Stopped.");

  await page.locator("#understand").getByLabel("Time limit").selectOption("1 second");
  await visitor.button("Solve").click();
  await visitor.sees(".result", "The search ran out of time, so nothing is proved.");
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
