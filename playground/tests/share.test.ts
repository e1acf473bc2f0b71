import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";
import { ADDRESS, MAZE, type Visitor, visit, withLevel } from "./site.ts";

const RULES = `puzzle "Häuschen 🙂"\n// The secret is to go east.\n${MAZE}`;
const PUZZLE = withLevel(RULES, ["#@.X"], ' expect wins "E E"');

async function linkBy(visitor: Visitor, name: string): Promise<string> {
  await visitor.button("Share").click();
  const link = await visitor.page.getByRole("textbox", { name }).inputValue();
  await visitor.button("Close").click();
  return link;
}

/** A link in the first format, made without the page. */
function linkTo(source: string): string {
  const contents = JSON.stringify({ source, input: "", level: { from: "puzzle", index: 0 } });
  return `${ADDRESS}#v=1&edit=${deflateSync(contents).toString("base64url")}`;
}

visit("a link holds the rules, the input and the level", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.tab("Input");
  await page.getByRole("textbox", { name: "Input" }).fill("X@\n");
  await visitor.settle();
  await visitor.chooseLevel(1);
  const link = await linkBy(visitor, "Link to edit");
  await page.evaluate(() => localStorage.clear());
  await visitor.go(link);
  assert.equal(await visitor.source(), PUZZLE);
  await visitor.play("ArrowLeft");
  await visitor.sees(".summary", "Solved");
});

visit("a play-only link has no source, hint or answer", async (visitor, page) => {
  await visitor.write(PUZZLE);
  const link = await linkBy(visitor, "Link to play");
  const held = String(inflateSync(Buffer.from(link.split("play=")[1] ?? "", "base64url")));
  assert.doesNotMatch(held, /secret|expect|E E/);
  await visitor.go(link);
  await visitor.sees("h1", "Häuschen 🙂");
  await visitor.play("h", "ArrowLeft");
  await visitor.sees(".notice", /^Not allowed: `wall` is solid at \(0,0\)\.$/);
  assert.doesNotMatch(await page.locator("body").innerText(), /hint|step hero|solve/i);
  await visitor.play("ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved");
});

visit("an exported file plays offline", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.button("Share").click();
  const file = await visitor.downloadBy("Export HTML");
  assert.equal(file.name, "häuschen.html");
  assert.doesNotMatch(file.text, /The secret|step hero/);
  const folder = await mkdtemp(join(tmpdir(), "daedal-"));
  try {
    await writeFile(join(folder, "game.html"), file.text);
    await page.context().setOffline(true);
    await visitor.go(pathToFileURL(join(folder, "game.html")).href);
    await visitor.sees(".totals", "cost 0");
    await visitor.play("ArrowRight", "ArrowRight");
    await visitor.sees(".summary", "Solved, and 2 is the best possible.");
  } finally {
    await rm(folder, { recursive: true });
  }
});

visit("a file is opened and saved", async (visitor) => {
  await visitor.uploadBy("Open…", Buffer.from(`\uFEFF${PUZZLE.replaceAll("\n", "\r\n")}`));
  await visitor.sees(".badge", "best 2 ✓");
  assert.deepEqual(await visitor.downloadBy("Save"), { name: "häuschen.puzzle", text: PUZZLE });
});

visit("a draft survives a reload, an example, and a link that is edited", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.openExample("hanoi");
  await visitor.go();
  assert.equal(await visitor.source(), PUZZLE);

  const other = withLevel(`puzzle "Theirs"\n${MAZE}`, ["@X"]);
  await visitor.go(linkTo(other));
  assert.equal(await visitor.source(), other);
  await visitor.write(`${other}// changed\n`);
  await page.reload();
  await visitor.sees(".cm-line", "// changed");
  const mine = page.locator("option", { hasText: "Häuschen" });
  await page.locator("#puzzles").selectOption(await mine.getAttribute("value"));
  assert.equal(await visitor.source(), PUZZLE);
});

visit("two tabs never overwrite each other's draft", async (visitor, page) => {
  await visitor.write(PUZZLE);
  const second = await page.context().newPage();
  await second.goto(ADDRESS);
  await second.getByRole("textbox", { name: "Rules" }).press("End");
  await second.keyboard.insertText(" // second");
  const kept = () => page.evaluate(() => Object.values(localStorage).join());
  // Storage takes a moment to reach another tab.
  for (let tries = 0; !(await kept()).includes("// second"); tries += 1) {
    assert.ok(tries < 600, "the second tab's draft was not kept");
    await page.waitForTimeout(100);
  }
  await second.close();
  await visitor.write(`${PUZZLE}// first\n`);
  assert.match(await kept(), /\/\/ first/);
  assert.match(await kept(), /\/\/ second/);
});

visit("a browser that keeps nothing says so", async (visitor, page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await visitor.write(PUZZLE);
  await visitor.sees("#alert", "not keeping this draft");
});

visit("a damaged link and a later one say so, and leave the draft", async (visitor) => {
  await visitor.write(PUZZLE);
  const link = linkTo(MAZE);
  const misshapen = `${ADDRESS}#v=1&edit=${deflateSync("[1]").toString("base64url")}`;
  const altered = link.slice(0, -20) + (link.at(-20) === "A" ? "B" : "A") + link.slice(-19);
  for (const damaged of [link.slice(0, -9), altered, misshapen, `${ADDRESS}#nonsense`]) {
    await visitor.go(damaged);
    await visitor.sees("#alert", "This link is damaged.");
  }
  await visitor.go(link.replace("v=1", "v=2"));
  await visitor.sees("#alert", "a later version");
  assert.equal(await visitor.source(), PUZZLE);
});
