import assert from "node:assert/strict";
import { ENDLESS, MAZE, withLevel } from "./puzzles.ts";
import { visit } from "./site.ts";

visit("an input is answered in the puzzle's own wording, and played", async (visitor, page) => {
  await visitor.openExample("pacman");
  await visitor.writeInput("2\n2\nC.\n.X\n2\nCA\nAX\n");
  await visitor.button("Solve all").click();
  await visitor.sees("#input .progress", "Done: 2 answered.");
  const answers = await page.getByRole("log").textContent();
  assert.equal(answers, "PacMan can escape in 2 moves.\nPacMan should retire.\n");
  await page.getByLabel("Level", { exact: true }).selectOption("input 1");
  await visitor.play("ArrowRight", "ArrowDown");
  await visitor.sees(".summary", "Solved");
});

visit(
  "an input file may be UTF-16 or have a Latin-1 comment, but must be text",
  async (visitor) => {
    await visitor.openExample("sokoban");
    await visitor.tab("Input");
    const level = (row: string) => `; café\r\n\r\n######\r\n${row}\r\n######\r\n`;
    for (const [file, row, answer] of [
      [Buffer.from(`\uFEFF${level("#@ $.#")}`, "utf16le"), "#@ $.#", "rR"],
      [Buffer.from(level("#.$ @#"), "latin1"), "#.$ @#", "lL"],
    ] as const) {
      await visitor.uploadBy("Open input…", { "mine.txt": file });
      await visitor.sees("#input .cm-line", row);
      await visitor.button("Solve all").click();
      await visitor.sees("[role=log]", answer);
    }
    await visitor.uploadBy("Open input…", { "mine.txt": Buffer.from([0x89, 0x50, 0, 0xff]) });
    await visitor.sees("#input .progress", "E006");
  },
);

visit("a bad level is counted apart, and marked in the input", async (visitor) => {
  await visitor.write(MAZE);
  await visitor.writeInput("@X\n\n@?X\n\n@.X\n\n@#X\n");
  await visitor.sees("#input .cm-lintRange-error", /^\?$/);
  await visitor.button("Solve all").click();
  await visitor.sees("#input .progress", "Done: 3 answered, 1 in error.");
});

visit(
  "`when finished` follows the answers, if there is one to every level",
  async (visitor, page) => {
    await visitor.write(`${MAZE}when finished print "in all {6 / sum solved levels: cost}"\n`);
    const solve = async (input: string, ending: string) => {
      await visitor.writeInput(input);
      await visitor.button("Solve all").click();
      await visitor.sees("#input .progress", ending);
      return (await page.getByRole("log").textContent()) ?? "";
    };
    assert.match(await solve("@X\n\n@.X\n", "Done: 2 answered."), /cost 2: E E\nin all 2\n$/);
    assert.doesNotMatch(await solve("@X\n\n@?X\n", "`when finished` is left out"), /in all/);
    assert.match(await solve("@#X\n", "Done: 1 answered."), /error.*rules:7/s);
  },
);

visit("a warning about the input is shown", async (visitor) => {
  await visitor.write(`${MAZE}input { ignore "^;"; level grid }\n`);
  await visitor.writeInput("@..X\n;.#.\n");
  await visitor.sees("#input .problems", "W010");
});

visit("every level of a long input can be played", async (visitor, page) => {
  await visitor.write(MAZE);
  await visitor.writeInput(`${"@X\n\n".repeat(600)}X@\n`);
  await page.getByLabel("Level", { exact: true }).selectOption("input 601");
  await page.keyboard.press("ArrowLeft");
  await visitor.sees(".summary", "Solved");
});

visit(
  "conveyors that face each other are E063, and the rest is answered",
  async (visitor, page) => {
    const belts =
      "tile right '>' on enter { step it east }\ntile left '<' on enter { step it west }";
    await visitor.write(withLevel(withLevel(`${MAZE}${belts}`, ["@><X"]), ["@>.X"]));
    await visitor.sees(".problems", "E063");
    await visitor.sees(".cm-lintRange-error", /step it/);
    await visitor.sees(".badge", "best 2");
    assert.doesNotMatch(await page.locator("main").innerText(), /stack/);
  },
);

visit(
  "a level that overflows the stack does not cost the others their answers",
  async (visitor) => {
    await visitor.write(`${MAZE}tile ice '~' on enter { step it heading }\n`);
    await visitor.writeInput(`@X\n\n@${"~".repeat(9_000)}X\n\n@.X\n`);
    await visitor.button("Solve all").click();
    await visitor.sees("#input .progress", "Done: 2 answered, 1 in error.");
  },
);

visit("typing leaves a search running, and its answers in place", async (visitor, page) => {
  const rules = ENDLESS.replace("goal ", "goal n == end or ").replace("level\n", "");
  await visitor.write(`${rules}input { each line { read end: int; level } }\n`);
  await visitor.writeInput("2\n-1\n");
  await page.locator("#input").getByLabel("Time limit").selectOption("10 minutes");
  await visitor.button("Solve all").click();
  await visitor.sees("#input .progress", /[\d,]+ states/);
  await visitor.tab("Rules");
  await page.getByRole("textbox", { name: "Rules" }).press("Enter");
  await visitor.settle();
  await visitor.tab("Input");
  await visitor.sees("#input .outdated", "earlier version");
  await visitor.sees("[role=log]", "cost 2");
  await visitor.button("Stop").click();
  await visitor.sees("#input .progress", "Stopped: 1 answered, 1 unknown.");
});
