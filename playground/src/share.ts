// The dialog that makes links, and the single file that plays offline.

import { toBase64 } from "./bytes.ts";
import { button, byId, element } from "./dom.ts";
import { messageOf } from "./engine.ts";
import { download, fetchAsset, fileStem } from "./files.ts";
import { type Shared, writeLink } from "./link.ts";
import type { Workbench } from "./workbench.ts";

/** Some programs that carry links cut them off at about this many characters. */
const LONG_LINK = 8_000;
const MOST_WARNINGS = 8;
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'";

export async function showShareDialog(workbench: Workbench) {
  const { texts, level } = workbench;
  const about = "It opens the rules and the input in the editor, with all comments and answers.";
  const game = element("div", {}, element("p", { class: "note" }, "Making the game…"));
  const whole = await linkPart("Link to edit", about, { ...texts, level, isPlayOnly: false });
  byId("share-parts").replaceChildren(whole, game);
  (byId("share-dialog") as HTMLDialogElement).showModal();
  await fillGame(game, workbench);
}

/** Offers the game alone. If some level is not fit to be played, it warns of that first. */
async function fillGame(parent: HTMLElement, workbench: Workbench) {
  const { desk, texts, level, title } = workbench;
  const publication = await desk.ask("publish", texts, { level }).catch(() => undefined);
  if (!publication?.levelCount) {
    const lack = publication ? "Add or mend a level" : "Mend the rules";
    parent.replaceChildren(element("p", { class: "note" }, `${lack} to share the game alone.`));
    return;
  }
  const game: Shared = {
    ...publication.texts,
    level: { from: "puzzle", index: publication.index },
    isPlayOnly: true,
  };
  const about = "It shows the game alone, with no rules, hints or answers.";
  const parts = [await linkPart("Link to play", about, game), filePart(game, title)];
  const offer = () => parent.replaceChildren(...parts);
  await new Promise((resolve) => {
    const note = element("p", { class: "note" }, "Checking that each level can be won…");
    parent.replaceChildren(
      note,
      button("Do not wait", () => resolve(undefined)),
    );
    void workbench.surveyed.then(resolve);
  });
  const warnings = [
    ...publication.omissions.map((omission) => `${omission}, and will be left out.`),
    ...workbench.unsolvable.map((name) => `“${name}” cannot be won.`),
  ];
  if (warnings.length === 0) return offer();
  const shown = warnings.slice(0, MOST_WARNINGS);
  if (warnings.length > shown.length) shown.push(`and ${warnings.length - shown.length} more`);
  const list = element("ul", { class: "warnings", role: "alert" });
  list.append(...shown.map((warning) => element("li", {}, warning)));
  const heading = element("h3", {}, "Before you share the game");
  parent.replaceChildren(heading, list, button("Share anyway", offer));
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
      download(`${fileStem(title)}.html`, await singleFile(game));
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
  const text = async (name: string) => (await fetchAsset(name)).text();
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
${data("worker", await toBase64(await fetchAsset("worker.js")))}
${data("engine", await toBase64(await fetchAsset("engine.bin")))}
${data("licences", (await text("licences.txt")).replaceAll("</", "< /").replaceAll("<!", "< !"))}
<script>${await text("exported.js")}</script>
</body>
</html>
`;
}
