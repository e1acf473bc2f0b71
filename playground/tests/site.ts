// Serves `dist/`, starts a browser, and gives each test a visitor who has never been there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, extname } from "node:path";
import { after, test } from "node:test";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";

/** Tests wait for what they expect and never for a time, so this only has to be long. */
const PATIENCE = 180_000;
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const server = createServer(async (request, response) => {
  const name = request.url?.endsWith("/") ? "index.html" : basename(request.url ?? "");
  const contents = await readFile(`dist/${name}`).catch(() => undefined);
  const type = TYPES[extname(name)] ?? "application/octet-stream";
  response.writeHead(contents ? 200 : 404, { "content-type": type }).end(contents);
});
await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));

/** It has a folder in it, as most hosts' addresses do. */
export const ADDRESS = `http://127.0.0.1:${(server.address() as AddressInfo).port}/daedal/`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, timeout: PATIENCE });
after(async () => {
  await browser.close();
  server.close();
});

export class Visitor {
  constructor(readonly page: Page) {}

  async go(address = ADDRESS) {
    // A change of the fragment alone would not load the page.
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.page.locator("body:not(.loading) main").waitFor();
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

  /** The name and the text of the file that a button saves. */
  async downloadBy(name: string) {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.button(name).click(),
    ]);
    const text = await readFile(await download.path(), "utf8");
    return { name: download.suggestedFilename(), text };
  }

  async uploadBy(name: string, ...contents: Buffer[]) {
    const [chooser] = await Promise.all([
      this.page.waitForEvent("filechooser"),
      this.button(name).click(),
    ]);
    const file = (buffer: Buffer) => ({ name: "mine.txt", mimeType: "text/plain", buffer });
    await chooser.setFiles(contents.map(file));
  }

  /** The whole text of the rules. The editor draws only the lines that are in sight. */
  async source(): Promise<string> {
    return (await this.downloadBy("Save")).text;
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
    context.setDefaultTimeout(Number(process.env.PATIENCE ?? PATIENCE));
    const mishaps: string[] = [];
    context.on("weberror", (error) => mishaps.push(String(error.error().stack)));
    context.on("console", (line) => line.type() === "error" && mishaps.push(line.text()));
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

export const MAZE = `tile wall '#' solid
tile floor '.'
tile exit 'X' exactly 1
piece hero '@' on floor
move walk(d: direction) { step hero d }
goal hero on exit
`;

/** A puzzle with one level, which `rest` follows. */
export function withLevel(rules: string, rows: string[], rest = ""): string {
  return `${rules}\nlevel """\n${rows.map((row) => `  ${row}\n`).join("")}"""${rest}\n`;
}
