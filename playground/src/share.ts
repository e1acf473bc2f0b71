// The dialog that makes links, and the single file that plays offline.

import { toBase64 } from "./bytes.ts";
import { button, byId, element } from "./dom.ts";
import { messageOf, type Runner } from "./engine.ts";
import { download, fetchOwn } from "./files.ts";
import { type Shared, writeLink } from "./link.ts";
import type { LevelId, Texts } from "./protocol.ts";

/** Some programs that carry links cut them off at about this many characters. */
const LONG_LINK = 8_000;
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'";

export async function showShareDialog(desk: Runner, texts: Texts, level: LevelId, title: string) {
  const dialog = byId("share-dialog") as HTMLDialogElement;
  const parts = byId("share-parts");
  const whole: Shared = { ...texts, level, isPlayOnly: false };
  const about = "It opens the rules and the input in the editor.";
  parts.replaceChildren(await linkPart("Link to edit", about, whole));
  dialog.showModal();
  try {
    const source = await desk.ask("withoutSpoilers", texts, {});
    const game: Shared = { ...whole, source, isPlayOnly: true };
    const about = "It shows the game alone, with no rules, hints or answers.";
    parts.append(await linkPart("Link to play", about, game), filePart(game, title));
  } catch {
    parts.append(element("p", { class: "note" }, "Mend the rules to share the game alone."));
  }
}

async function linkPart(name: string, about: string, shared: Shared): Promise<HTMLElement> {
  const address = new URL(location.href);
  address.hash = await writeLink(shared);
  const field = element("input", { readonly: "", "aria-label": name, value: address.href });
  const copy = button("Copy", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(address.href);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl-C";
    }
  });
  const warning =
    address.href.length > LONG_LINK ? " It is long, so a file may travel better." : "";
  return part(name, about + warning, field, copy);
}

function filePart(game: Shared, title: string): HTMLElement {
  const status = element("span", { role: "status" });
  const save = button("Export HTML", async () => {
    try {
      download(title, "html", await singleFile(game));
    } catch (error) {
      status.textContent = messageOf(error);
    }
  });
  return part("File to play", "The same game as one page that works offline.", save, status);
}

function part(name: string, about: string, ...controls: Node[]): HTMLElement {
  const row = element("div", { class: "row" }, ...controls);
  return element("section", {}, element("h3", {}, name), element("p", {}, about), row);
}

/** The puzzle goes in only as base 64, so none of its text can become markup. */
async function singleFile(game: Shared): Promise<string> {
  const text = async (name: string) => (await fetchOwn(name)).text();
  const data = (id: string, contents: string) =>
    `<script id="${id}" type="text/plain">${contents}</script>`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>A puzzle</title>
<style>${await text("style.css")}</style>
<body>
<p class="note">Loading…</p>
${data("puzzle", await writeLink(game))}
${data("worker", await toBase64(await fetchOwn("worker.js")))}
${data("engine", await toBase64(await fetchOwn("engine.bin")))}
<script>${await text("exported.js")}</script>
</body>
</html>
`;
}
