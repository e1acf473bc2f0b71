// The few things that lean hardest on the browser, in Firefox. Playwright drives only its own
// build of Firefox, so these use Puppeteer.

import assert from "node:assert/strict";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, type Page } from "puppeteer-core";
import { coloursIn } from "./pixels.ts";
import { ENDLESS, MAZE, PAINTED, withLevel } from "./puzzles.ts";
import { linkTo, PATIENCE } from "./server.ts";

const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  timeout: PATIENCE,
  defaultViewport: { width: 1280, height: 800 },
});
after(() => browser.close());

function visit(name: string, source: string, body: (page: Page) => Promise<void>) {
  test(name, async () => {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE);
    try {
      await page.goto(linkTo(source));
      await page.waitForSelector("#stage[aria-busy=false]");
      await body(page);
    } finally {
      await page.close();
    }
  });
}

function sees(page: Page, selector: string, text: string) {
  const hasText = (selector: string, text: string) =>
    [...document.querySelectorAll(selector)].some((found) => found.textContent?.includes(text));
  return page.waitForFunction(hasText, {}, selector, text);
}

function press(page: Page, label: string) {
  return page.locator(`::-p-xpath(//button[.="${label}"])`).click();
}

/** Drags from near the left end of an element to near its right end. */
async function dragAcross(page: Page, from: string, to = from) {
  const middle = (selector: string, share: number) =>
    page.$eval(
      selector,
      (found, share) => {
        const { x, y, width, height } = found.getBoundingClientRect();
        return [Math.round(x + width * share), Math.round(y + height / 2)] as const;
      },
      share,
    );
  await page.mouse.move(...(await middle(from, 0.1)));
  await page.mouse.down();
  await page.mouse.move(...(await middle(to, 0.9)));
  await page.mouse.up();
}

visit("keys and drags play", withLevel(MAZE, [".@..X"]), async (page) => {
  await page.keyboard.press("ArrowLeft");
  await sees(page, ".totals", "cost 1");
  await page.waitForFunction(
    () => document.querySelector("[data-piece]")?.getAnimations().length === 0,
  );
  await dragAcross(page, ".board svg");
  await sees(page, ".summary", "Solved with 5; the best is 3.");
});

visit("sprites are painted", withLevel(PAINTED, ["#@X"]), async (page) => {
  const board = await page.waitForSelector(".board");
  const shot = await board?.screenshot({ encoding: "base64" });
  const colours = await page.evaluate(coloursIn, shot ?? "");
  for (const colour of ["#ff0000", "#00ff00", "#0000ff"])
    assert.ok(colours.includes(colour), colour);
});

visit("painting is kept over a reload", withLevel(MAZE, ["@...", "....", "...X"]), async (page) => {
  await press(page, "Design");
  await page.waitForSelector(".canvas button");
  await dragAcross(page, '[aria-label="(0,1) floor"]', '[aria-label="(3,1) floor"]');
  await sees(page, ".verdict", "Unsolvable.");
  await page.reload();
  await sees(page, ".cm-line", "####");
});

visit("Stop ends a search with its bound", ENDLESS, async (page) => {
  await press(page, "Understand");
  await page.select("#understand .limit select", "600");
  await press(page, "Solve");
  await sees(page, ".progress", "states");
  await press(page, "Stop");
  await sees(page, ".result", "The search was stopped");
});

visit("an exported file plays", withLevel(MAZE, ["@X"]), async (page) => {
  await press(page, "Share");
  await page.evaluate(() => {
    URL.createObjectURL = (file) => {
      Object.assign(window, { exported: file });
      return "#";
    };
    HTMLAnchorElement.prototype.click = () => {};
  });
  await press(page, "Export HTML");
  await page.waitForFunction(() => "exported" in window);
  const html = await page.evaluate(() => (Reflect.get(window, "exported") as Blob).text());
  const folder = await mkdtemp(join(tmpdir(), "daedal-"));
  try {
    await writeFile(join(folder, "game.html"), html);
    await page.goto(pathToFileURL(join(folder, "game.html")).href);
    await sees(page, ".totals", "cost 0");
    await page.keyboard.press("ArrowRight");
    await sees(page, ".summary", "Solved");
  } finally {
    await rm(folder, { recursive: true });
  }
});
