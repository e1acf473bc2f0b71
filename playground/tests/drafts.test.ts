import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { MAZE, withLevel } from "./puzzles.ts";
import { linkTo } from "./server.ts";
import { visit } from "./site.ts";

const PUZZLE = withLevel(`puzzle "Häuschen 🙂"\n${MAZE}`, ["#@.X"], ' expect wins "E E"');

function storedDrafts(page: Page): Promise<string[]> {
  const read = () => Object.entries(localStorage).filter(([key]) => key.includes(".draft."));
  return page.evaluate(read).then((entries) => entries.map(([, text]) => text).sort());
}

const draftNamed = (page: Page, name: string) => page.locator("optgroup option", { hasText: name });

visit("a file is opened, kept and saved", async (visitor, page) => {
  await visitor.uploadBy("Open…", { "mine.txt": `\uFEFF${PUZZLE.replaceAll("\n", "\r\n")}` });
  await visitor.sees(".badge", "best 2 ✓");
  await page.reload();
  await visitor.ready();
  assert.deepEqual(await visitor.downloadsBy("Save"), [{ name: "häuschen.puzzle", text: PUZZLE }]);
});

visit("Save writes the input and the used puzzles, and Open takes them back", async (visitor) => {
  const files = {
    "mine.puzzle": 'puzzle "Mine"\nuse "base"\n',
    "mine.txt": "X.@",
    "base.puzzle": MAZE,
  };
  await visitor.uploadBy("Open…", files);
  await visitor.sees("#uses", "base");
  await visitor.play("ArrowLeft", "ArrowLeft");
  await visitor.sees(".summary", "Solved");
  const saved = await visitor.downloadsBy("Save", 3);
  assert.deepEqual(Object.fromEntries(saved.map(({ name, text }) => [name, text])), files);
});

visit("opening an input can be undone", async (visitor) => {
  await visitor.write(PUZZLE);
  await visitor.writeInput("@X\n");
  await visitor.uploadBy("Open input…", { "other.txt": "X..@\n" });
  await visitor.sees(".cm-line", "X..@");
  await visitor.button("Undo edit").click();
  assert.equal((await visitor.downloadsBy("Save", 2))[1]?.text, "@X\n");
});

visit("a reload goes back to the same puzzle and level", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.openExample("sokoban");
  await visitor.chooseLevel(1);
  await page.reload();
  await visitor.ready();
  assert.equal(await page.locator("#puzzles").inputValue(), "example:sokoban");
  assert.equal(await page.locator("#stage-bar option:checked").textContent(), "walk round");
});

visit("a draft survives an example, and a link that is edited", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.openExample("hanoi");
  const other = withLevel(`puzzle "Theirs"\n${MAZE}`, ["@X"]);
  await visitor.go(linkTo(other));
  assert.equal(await visitor.source(), other);
  await visitor.write(`${other}// changed\n`);
  await page.reload();
  await visitor.sees(".cm-line", "// changed");
  const mine = await draftNamed(page, "Häuschen").getAttribute("value");
  await page.locator("#puzzles").selectOption(mine);
  await visitor.sees(".cm-line", "Häuschen");
  assert.equal(await visitor.source(), PUZZLE);
});

visit("opening a draft in a second tab changes nothing", async (visitor, page) => {
  await visitor.write(PUZZLE);
  const before = await storedDrafts(page);
  const second = await visitor.anotherTab();
  await second.sees(".badge", "best 2");
  assert.deepEqual(await storedDrafts(second.page), before);
  await visitor.write(`${PUZZLE}// later\n`);
  assert.equal((await storedDrafts(page)).length, 1);
});

visit("two tabs never overwrite or delete each other's work", async (visitor, page) => {
  await visitor.write(PUZZLE);
  const second = await visitor.anotherTab();
  await second.write(PUZZLE.replace("Häuschen", "Second"));
  await draftNamed(page, "Second").waitFor({ state: "attached" });
  page.on("dialog", (dialog) => dialog.accept());
  await visitor.button("Delete").click();
  await visitor.sees("#alert", "Another tab has changed this draft");
  await visitor.write(`${PUZZLE}// first\n`);
  const drafts = (await storedDrafts(page)).join();
  assert.match(drafts, /\/\/ first/);
  assert.match(drafts, /Second/);
});

visit(
  "choosing a draft that is gone leaves the menu on the one that is open",
  async (visitor, page) => {
    await visitor.write(PUZZLE);
    const gone = (await draftNamed(page, "Häuschen").getAttribute("value")) ?? "";
    await visitor.button("New").click();
    await visitor.sees(".cm-line", "My puzzle");
    await visitor.write(PUZZLE.replace("Häuschen", "Precious"));
    // A change by this same tab raises no event, as when word from another has not yet come.
    await page.evaluate((id) => localStorage.removeItem(`daedal.draft.${id}`), gone.slice(6));
    await page.locator("#puzzles").selectOption(gone);
    await visitor.sees("#alert", "deleted in another tab");
    assert.match((await page.locator("#puzzles option:checked").textContent()) ?? "", /^Precious/);
  },
);

visit("a draft with a mistake keeps its name", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.write(PUZZLE.replace("puzzle", "puzle"));
  await page.reload();
  await visitor.ready();
  await page.getByRole("textbox", { name: "Rules" }).press("Space");
  await visitor.settle();
  assert.equal(await draftNamed(page, "Häuschen").count(), 1);
  assert.equal(await draftNamed(page, "Untitled").count(), 0);
});

visit(
  "full storage leaves the saved input, and says so until there is room",
  async (visitor, page) => {
    await visitor.write(PUZZLE);
    await visitor.writeInput("@.X\n");
    await page.evaluate(() => {
      let ballast = "";
      for (let size = 2 ** 23; size >= 1; size /= 2) {
        try {
          localStorage.setItem("ballast", ballast + "x".repeat(size));
          ballast += "x".repeat(size);
        } catch {
          // That much does not fit.
        }
      }
      localStorage.setItem("ballast", ballast.slice(50));
    });
    await visitor.writeInput(`@${".".repeat(200)}X\n`);
    await visitor.sees("#alert", "no room to keep this input");
    await visitor.write(`${PUZZLE}// more\n`);
    const [draft] = (await storedDrafts(page)).map((text) => JSON.parse(text));
    assert.deepEqual([draft.source, draft.input], [`${PUZZLE}// more\n`, "@.X\n"]);

    await page.evaluate(() => localStorage.removeItem("ballast"));
    await visitor.write(PUZZLE);
    assert.equal(await page.locator("#alert").isVisible(), false);
  },
);

visit("a browser that keeps nothing says so", async (visitor, page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await visitor.write(PUZZLE);
  await visitor.sees("#alert", "not keeping this draft");
});
