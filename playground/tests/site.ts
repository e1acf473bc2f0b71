// Starts Chromium, and gives each test a visitor who has never been there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import {
  type BrowserContextOptions,
  chromium,
  type Download,
  type Locator,
  type Page,
} from "playwright-core";
import type { TextFile } from "../src/files.ts";
import { ADDRESS, PATIENCE } from "./server.ts";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, timeout: PATIENCE });
after(() => browser.close());

export type Pair = [number, number];

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

export class Visitor {
  constructor(readonly page: Page) {}

  async go(address = ADDRESS) {
    // A change of the fragment alone would not load the page.
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.ready();
  }

  /** Waits for the editor with its texts checked, or for a game alone. */
  async ready() {
    await this.page.locator("#stage[aria-busy=false], .arcade .totals").waitFor();
  }

  /** Opens the site in another tab of the same browser. */
  async anotherTab(): Promise<Visitor> {
    const other = new Visitor(await this.page.context().newPage());
    await other.go();
    return other;
  }

  /** Waits until the panels show the present texts. */
  settle() {
    return this.page.locator("#stage[aria-busy=false]").waitFor();
  }

  async write(source: string) {
    await this.tab("Rules");
    await this.page.getByRole("textbox", { name: "Rules" }).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(source);
    await this.settle();
  }

  async writeInput(input: string) {
    await this.tab("Input");
    await this.page.getByRole("textbox", { name: "Input" }).press("ControlOrMeta+a");
    await this.page.keyboard.insertText(input);
    await this.settle();
  }

  async linkBy(name: "Link to edit" | "Link to play"): Promise<string> {
    await this.button("Share").click();
    const link = await this.page.getByRole("textbox", { name }).inputValue();
    await this.button("Close").click();
    return link;
  }

  /** The middle of a cell in the window, on a board of so many columns and rows. */
  async cell([x, y]: Pair, size: Pair): Promise<Pair> {
    // Each move replaces the picture, so it is found and measured in one step.
    const measure = (board: Element, [across, down]: Pair): Pair => {
      const svg = board.firstElementChild as SVGSVGElement;
      const { x, y, width, height } = svg.viewBox.baseVal;
      const point = new DOMPoint(across * (width + 2 * x), down * (height + 2 * y));
      const seen = point.matrixTransform(svg.getScreenCTM() ?? undefined);
      return [seen.x, seen.y];
    };
    const shares: Pair = [(x + 0.5) / size[0], (y + 0.5) / size[1]];
    return this.page.locator(".player .board").evaluate(measure, shares);
  }

  /** Drags with the mouse in one jump, as a quick hand does. */
  async drag(from: Pair, to: Pair) {
    await this.page.mouse.move(...from);
    await this.page.mouse.down();
    await this.page.mouse.move(...to);
    await this.page.mouse.up();
  }

  /** Drags with a finger. */
  async swipe([x, y]: Pair, [endX, endY]: Pair) {
    const touches = await this.page.context().newCDPSession(this.page);
    const send = (
      type: "touchStart" | "touchMove" | "touchEnd",
      ...touchPoints: { x: number; y: number }[]
    ) => touches.send("Input.dispatchTouchEvent", { type, touchPoints });
    await send("touchStart", { x, y });
    await send("touchMove", { x: endX, y: endY });
    await send("touchEnd");
  }

  async openExample(name: string) {
    await this.page.getByLabel("Puzzle", { exact: true }).selectOption(`example:${name}`);
    await this.settle();
  }

  chooseLevel(index: number) {
    return this.page.getByLabel("Level", { exact: true }).selectOption({ index });
  }

  tab(name: string) {
    return this.page.getByRole("tab", { name }).click();
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Presses keys on the board. */
  async play(...keys: string[]) {
    await this.page.getByRole("application").focus();
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Waits until a visible element has some text, and fails with what it has instead. */
  async sees(selector: string, text: string | RegExp) {
    const all = this.page.locator(selector).filter({ visible: true });
    try {
      await all.filter({ hasText: text }).first().waitFor();
    } catch {
      assert.fail(`no ${text} in ${selector}: ${JSON.stringify(await all.allInnerTexts())}`);
    }
  }

  /** The names and the texts of the `count` files that a button saves. */
  async downloadsBy(name: string, count = 1): Promise<TextFile[]> {
    const downloads: Download[] = [];
    const all = this.page.waitForEvent("download", (next) => downloads.push(next) === count);
    await this.button(name).click();
    await all;
    const read = async (download: Download) => ({
      name: download.suggestedFilename(),
      text: await readFile(await download.path(), "utf8"),
    });
    return Promise.all(downloads.map(read));
  }

  async uploadBy(name: string, files: Record<string, string | Buffer>) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.button(name).click(),
    ]);
    const file = ([name, contents]: [string, string | Buffer]) => ({
      name,
      mimeType: "text/plain",
      buffer: Buffer.from(contents),
    });
    await chooser.setFiles(Object.entries(files).map(file));
  }

  /** The whole text of the rules. The editor draws only the lines that are in sight. */
  async source(): Promise<string> {
    const [rules] = await Promise.all([
      this.page.waitForEvent("download", (file) => file.suggestedFilename().endsWith(".puzzle")),
      this.button("Save").click(),
    ]);
    return readFile(await rules.path(), "utf8");
  }
}

/** A test in a fresh browser profile. It also fails on an error in the page, or a request to another site. */
export function visit(
  name: string,
  body: (visitor: Visitor, page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
) {
  test(name, async () => {
    const viewport = { width: 1280, height: 800 };
    const context = await browser.newContext({ viewport, reducedMotion: "reduce", ...options });
    context.setDefaultTimeout(PATIENCE);
    const mishaps: string[] = [];
    context.on("weberror", (error) => mishaps.push(String(error.error().stack)));
    context.on("console", (line) => {
      // Stop reaches a worker as a blob that it can no longer load.
      const isStop = line.location().url.startsWith("blob:") && /Failed to load/.test(line.text());
      if (line.type() === "error" && !isStop) mishaps.push(line.text());
    });
    context.on("request", (request) => {
      const address = request.url();
      if (!address.startsWith(ADDRESS) && !/^(blob|data|file):/.test(address))
        mishaps.push(address);
    });
    try {
      const visitor = new Visitor(await context.newPage());
      await visitor.go();
      await body(visitor, visitor.page);
      assert.deepEqual(mishaps, []);
    } finally {
      await context.close();
    }
  });
}
