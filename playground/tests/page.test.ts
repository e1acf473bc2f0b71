import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { MAZE, withLevel } from "./puzzles.ts";
import { visit } from "./site.ts";

test("the first download is under 3 MB compressed", () => {
  const later = ["manual.json", "licences.txt", "exported.js"];
  const names = readdirSync("dist").filter((name) => !later.includes(name));
  const sizes = names.map((name) => gzipSync(readFileSync(`dist/${name}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total < 3_000_000, `it is ${total} bytes`);
});

test("the site has the licence notices of its crates and its packages", () => {
  const notices = readFileSync("dist/licences.txt", "utf8");
  for (const name of ["daedal", "petgraph", "serde_json", "@codemirror/view"]) {
    assert.match(notices, new RegExp(`^${name} \\d`, "m"));
  }
  assert.match(notices, /Copyright.*Marijn Haverbeke/);
});

visit("text from a puzzle stays text", async (visitor, page) => {
  const markup = "<b id=x>&amp;</b></svg>";
  const rules = `puzzle "${markup}"
tile floor '.'
tile exit '<'
piece hero '&' on floor
move leap as "${markup}" { step hero east * 2 }
goal hero on exit
draw floor text "${markup}"
when solved print "${markup}"
level "${markup}" """\n  &.<\n"""\n`;
  await visitor.write(rules);
  await visitor.sees(".board text", markup);
  await visitor.button(markup).click();
  await visitor.tab("Design");
  await visitor.button("(2,0) exit").waitFor();
  await visitor.tab("Understand");
  await visitor.button("Solve").click();
  await visitor.sees(".answer", markup);
  assert.equal(await page.locator("#x").count(), 0);

  await visitor.button("Share").click();
  await visitor.go(await page.getByRole("textbox", { name: "Link to play" }).inputValue());
  await visitor.sees("h1", markup);
  assert.equal(await page.locator("#x").count(), 0);
});

visit("every panel is reached by keyboard, and nothing traps the focus", async (visitor, page) => {
  await visitor.write(withLevel(MAZE, ["@.X"]));
  const focusedName = () =>
    page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);
  const tabTo = async (name: string) => {
    for (let presses = 0; (await focusedName()) !== name; presses += 1) {
      assert.ok(presses < 40, `Tab never gets to ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("The board");
  await page.keyboard.press("ArrowRight");
  await visitor.sees(".totals", "cost 1");
  await page.getByRole("tab", { name: "Play" }).focus();
  await tabTo("Hint");
  await page.getByRole("tab", { name: "Play" }).press("ArrowRight");
  await tabTo("Solve");
  await page.keyboard.press("Enter");
  await visitor.sees(".answer", "cost 2: E E");
});

visit(
  "at a phone's width no panel is wider than the screen",
  async (visitor, page) => {
    await visitor.openExample("klotski");
    for (const tab of ["Play", "Understand", "Design", "Manual", "Input", "Rules"]) {
      await visitor.tab(tab);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, tab);
    }
  },
  { viewport: { width: 360, height: 700 } },
);

visit(
  "the theme follows the system, until one is chosen",
  async (visitor, page) => {
    const isDark = async () => {
      const colour = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      return Number(colour.match(/\d+/)?.[0]) < 128;
    };
    assert.equal(await isDark(), true);
    await visitor.button("Switch between light and dark").click();
    await visitor.go();
    assert.equal(await isDark(), false);
  },
  { colorScheme: "dark" },
);
