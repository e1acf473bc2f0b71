import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";
import { ENDLESS, MAZE, withLevel } from "./puzzles.ts";
import released from "./released.json";
import { ADDRESS, linkTo } from "./server.ts";
import { visit } from "./site.ts";

const RULES = `puzzle "Häuschen 🙂"\n// The secret is to go east.\n${MAZE}`;
const PUZZLE = withLevel(RULES, ["#@.X"], ' expect wins "E E"');

/** All that a link to play holds. */
function contentsOf(link: string): string {
  return String(inflateSync(Buffer.from(link.split("play=")[1] ?? "", "base64url")));
}

visit("a link holds the rules, the input and the level", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.writeInput("X@\n");
  await visitor.chooseLevel(1);
  const link = await visitor.linkBy("Link to edit");
  await page.evaluate(() => localStorage.clear());
  await visitor.go(link);
  assert.equal(await visitor.source(), PUZZLE);
  await visitor.play("ArrowLeft");
  await visitor.sees(".summary", "Solved");
});

visit("a play-only link has no source, hint or answer", async (visitor, page) => {
  await visitor.write(PUZZLE);
  const link = await visitor.linkBy("Link to play");
  assert.doesNotMatch(contentsOf(link), /secret|expect|E E/);
  await visitor.go(link);
  await visitor.sees("h1", "Häuschen 🙂");
  await visitor.play("h", "ArrowLeft");
  await visitor.sees(".notice", /^Not allowed: `wall` is solid at \(0,0\)\.$/);
  assert.doesNotMatch(await page.locator("body").innerText(), /hint|step hero|best/i);
  await visitor.play("ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved");
});

visit("an exported file plays offline", async (visitor, page) => {
  await visitor.write(PUZZLE);
  await visitor.button("Share").click();
  const [file] = await visitor.downloadsBy("Export HTML");
  assert.equal(file?.name, "häuschen.html");
  assert.doesNotMatch(file.text, /The secret|step hero/);
  const folder = await mkdtemp(join(tmpdir(), "daedal-"));
  try {
    await writeFile(join(folder, "game.html"), file.text);
    await page.context().setOffline(true);
    await visitor.go(pathToFileURL(join(folder, "game.html")).href);
    await visitor.sees(".totals", "cost 0");
    await visitor.play("ArrowRight", "ArrowRight");
    await visitor.sees(".summary", "Solved, and 2 is the best possible.");
    await page.getByText("Made with Daedal. Licences").click();
    await visitor.sees("footer pre", /petgraph.*Permission is hereby granted/s);
  } finally {
    await rm(folder, { recursive: true });
  }
});

visit("a game holds the levels of its input, and nothing else of it", async (visitor, page) => {
  const written = 'level input """\n  ; secret one\n\n  #####\n  #@$.#\n  #####\n"""\n';
  await visitor.write(`use "sokoban"\n${written}`);
  await visitor.writeInput("; secret two\n\n######\n#@ $.#\n######\nTitle: Hall\n\nSolution\nrR\n");
  await visitor.chooseLevel(1);
  const link = await visitor.linkBy("Link to play");
  assert.doesNotMatch(contentsOf(link), /secret|Solution|rR/);
  await visitor.button("Share").click();
  const [file] = await visitor.downloadsBy("Export HTML");
  assert.ok(file?.text.includes(`>${link.split("#")[1]}<`));
  await visitor.go(link);
  await visitor.sees("h2", "Hall");
  await visitor.play("ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved");

  await visitor.go();
  const format = "input { each line { read best: int, origin: 0..9; level } }";
  const rules = `var n: 0..9 = origin\nmove rise when n < 9 { n += 1 }\ngoal n == 9\n${format}`;
  await visitor.write(`${rules}\nwhen solved print "{cost} {best}"\n`);
  await visitor.writeInput("77777 4\n");
  const numbers = await visitor.linkBy("Link to play");
  assert.doesNotMatch(contentsOf(numbers), /77777/);
  await visitor.go(numbers);
  await visitor.sees(".variables", "n = 4");
  assert.equal(await page.locator(".levels").isVisible(), false);
});

visit("a game says nothing of its answer until it is won", async (visitor, page) => {
  const takings = "var n: 0..9\nmove few when n == 0 { n = 2 }\nmove many when n == 0 { n = 9 }";
  const rules = `${takings}\ngoal n > 0\nmaximize n\nlevel\n`;
  await visitor.write(rules);
  await visitor.button("few").click();
  await visitor.sees(".summary", "the best is 9");
  const link = await visitor.linkBy("Link to play");
  // Counting the adviser's answers shows when it has had its chance to give something away.
  await page.addInitScript(() => {
    Object.assign(window, { advised: 0 });
    window.Worker = class extends Worker {
      constructor(address: string | URL) {
        super(address);
        this.addEventListener("message", ({ data }) => {
          if (data.body?.task === "advise") Reflect.set(window, "advised", 1);
        });
      }
    };
  });
  await visitor.go(link);
  await visitor.button("few").click();
  await visitor.sees(".summary", "Value 2 so far.");
  while (!(await page.evaluate("advised")))
    await page.evaluate("new Promise(requestAnimationFrame)");
  assert.equal(await page.locator(".summary").innerText(), "Value 2 so far.");
  await visitor.play("u");
  await visitor.button("many").click();
  await visitor.sees(".summary", "Solved, and 9 is the best possible.");

  await visitor.go(linkTo(withLevel(MAZE, [".@#X"])).replace("edit=", "play="));
  await visitor.play("ArrowLeft");
  await visitor.sees(".totals", "cost 1");
  assert.equal(page.workers().length, 1, "something is searching");
  assert.equal(await page.locator(".summary").innerText(), "");
});

visit("sharing a broken level warns first", async (visitor, page) => {
  await visitor.write(withLevel(withLevel(withLevel(MAZE, ["@?X"]), ["@X"]), ["@#X"]));
  await visitor.sees(".badge", "unsolvable");
  await visitor.button("Share").click();
  await visitor.sees(".warnings", /level 1 has a mistake.*“level 3” cannot be won/);
  const link = page.getByRole("textbox", { name: "Link to play" });
  assert.equal(await link.count(), 0);
  await visitor.button("Share anyway").click();
  await visitor.go(await link.inputValue());
  await visitor.sees(".count", "0 of 2 solved");
});

visit("sharing waits to hear of every level, unless it is told not to", async (visitor, page) => {
  // The worker's clock stands still, so the search beside the level never ends.
  await page.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `performance.now = () => 0;${await response.text()}` });
  });
  await visitor.go(linkTo(ENDLESS));
  await visitor.button("Share").click();
  await visitor.button("Do not wait").click();
  await page.getByRole("textbox", { name: "Link to play" }).waitFor();
});

visit("a game lists its levels, and remembers which are solved", async (visitor, page) => {
  await visitor.write(withLevel(withLevel(PUZZLE, ["X@"]), ["@..X"]));
  const link = await visitor.linkBy("Link to play");
  await visitor.go(link);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await visitor.sees(".count", "1 of 3 solved");
  await visitor.button("3: level 3").click();
  await visitor.go(link);
  await visitor.sees("h2", "level 3");
  await visitor.button("1: level 1, solved").waitFor();
  const stored = await page.evaluate(() => Object.entries(localStorage));
  const [, progress] = stored.find(([key]) => key.startsWith("daedal.progress.")) ?? [];
  assert.deepEqual(JSON.parse(progress), { version: 1, place: 2, won: [0] });
});

visit("the links and the draft of an earlier release open", async (visitor, page) => {
  await visitor.go(ADDRESS + released["play link"]);
  await visitor.sees("h1", "Cave");
  await visitor.button("3: input 1").click();
  await visitor.play("ArrowRight", "ArrowRight");
  await visitor.sees(".summary", "Solved");

  const draft = JSON.parse(released.localStorage["daedal.draft.a1"]);
  const files = [
    { name: "cave.puzzle", text: draft.source },
    { name: "cave.txt", text: draft.input },
  ];
  await visitor.go(ADDRESS + released["edit link"]);
  assert.deepEqual(await visitor.downloadsBy("Save", 2), files);

  await page.evaluate((entries) => {
    sessionStorage.clear();
    localStorage.clear();
    Object.assign(localStorage, entries);
  }, released.localStorage);
  await visitor.go();
  await visitor.sees(".badge", "best 4");
  assert.deepEqual(await visitor.downloadsBy("Save", 2), files);
  const stored = await page.evaluate(() => localStorage.getItem("daedal.draft.a1"));
  assert.equal(stored, released.localStorage["daedal.draft.a1"]);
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
  await visitor.go(link.replace("v=1", "v=3"));
  await visitor.sees("#alert", "a later version");
  assert.equal(await visitor.source(), PUZZLE);
});
