import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type { ManualPage } from "../tools/manual.ts";
import { MAZE } from "./puzzles.ts";
import { visit } from "./site.ts";

const PAGES: ManualPage[] = JSON.parse(readFileSync("dist/manual.json", "utf8"));

test("every link in the manual leads to a section", () => {
  const links = PAGES.flatMap(({ html }) => [
    ...html.matchAll(/data-page="(.*?)" data-section="(.*?)"/g),
  ]);
  assert.ok(links.length > 50);
  const isDead = ([, name, id]: RegExpExecArray) =>
    id && !PAGES.find((page) => page.name === name)?.sections.some((other) => other.id === id);
  assert.deepEqual(links.filter(isDead).map(String), []);
});

visit("New gives a small puzzle that can be played at once", async (visitor, page) => {
  await visitor.button("New").click();
  for (const key of ["Down", "Right", "Right", "Right", "Right", "Up"]) {
    await page.keyboard.press(`Arrow${key}`);
  }
  await visitor.sees(".summary", "Solved, and 6 is the best possible.");
});

visit("the manual is searched, and an example opens with what it uses", async (visitor, page) => {
  await visitor.tab("Manual");
  await visitor.sees("article h2", "Tutorial");
  await page.getByRole("searchbox", { name: "Search the manual" }).pressSequentially("sticky blo");
  await page.locator(".results a").first().click();
  await visitor.sees("article [data-id]", "Sticky blocks");

  const examples = PAGES.find(({ name }) => name === "cookbook")?.examples ?? [];
  const number = examples.findIndex(({ uses }) => "maze" in uses);
  await page.locator(`[data-example="${number}"] + button`).click();
  await visitor.sees("#uses", "maze");
  await visitor.sees(".badge.solved", "✓");
  await page.reload();
  await visitor.sees("#uses", "maze");
  for (const name of ["Link to edit", "Link to play"] as const) {
    await visitor.go(await visitor.linkBy(name));
    await visitor.sees(".totals", "0");
  }
});

visit("every example outside the list of errors opens with no mistake", async (visitor, page) => {
  await visitor.tab("Manual");
  await visitor.sees("article h2", "Tutorial");
  const flawed: string[] = [];
  for (const { name, examples } of PAGES.filter(({ name }) => name !== "errors")) {
    await page.getByLabel("Page of the manual").selectOption(name);
    for (const number of examples.keys()) {
      await page.locator(`[data-example="${number}"] + button`).click();
      await visitor.tab("Manual");
      await visitor.settle();
      const errors = await page.locator(".problems .link.bad").allTextContents();
      flawed.push(...errors.map((error) => `${name}: ${error}`));
    }
  }
  // The tutorial has the reader make one slip, and mend it.
  assert.equal(flawed.length, 1, flawed.join("\n"));
  assert.match(flawed[0] ?? "", /^tutorial: E020/);
});

visit("a mistake is explained by the manual", async (visitor, page) => {
  await visitor.write(`${MAZE}never nothing\n`);
  await visitor.button("Explain").first().click();
  const heading = page.locator("article [data-id]", { hasText: "E020" });
  const box = await heading.boundingBox();
  assert.ok(box && box.y > 0 && box.y < 400, `it is at ${box?.y}`);
});

visit("an example in the list of errors opens with its mistake", async (visitor, page) => {
  await visitor.tab("Manual");
  await page.getByLabel("Page of the manual").selectOption("errors");
  await page.locator("article [data-id^=w001] ~ button").first().click();
  await visitor.sees(".problems", "W001 the flag `lit` is never used");
});
