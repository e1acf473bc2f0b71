// The playground's page: what is opened, kept, saved and shared.

import { showArcade } from "./arcade.ts";
import { byId, complaint, element } from "./dom.ts";
import { allDrafts, type Draft, deleteDraft, findDraft, Keeper, lastDraft } from "./drafts.ts";
import { type Engine, loadEngine, messageOf } from "./engine.ts";
import { download, fetchOwn, pickTexts } from "./files.ts";
import { readLink, type Shared } from "./link.ts";
import type { Texts } from "./protocol.ts";
import { showShareDialog } from "./share.ts";
import { activateTheme } from "./theme.ts";
import welcome from "./welcome.puzzle";
import { Workbench } from "./workbench.ts";

const NO_TEXTS: Texts = { source: "", input: "" };
const WARNINGS = {
  rules: "The input is too large for the browser to keep. The rules are kept.",
  nothing: "The browser is not keeping this draft. Use Save, or a link from Share.",
};

function alert(text: string) {
  byId("alert-text").replaceChildren(complaint(text));
  byId("alert").hidden = false;
}

class Page {
  private readonly workbench: Workbench;
  private readonly keeper = new Keeper();
  private readonly menu = byId("puzzles") as HTMLSelectElement;
  private examples = new Map([["first steps", welcome]]);
  /** The menu's value for what is on the page, while that is not a draft. */
  private origin = "";
  private kept: "all" | "rules" | "nothing" = "all";

  constructor(engine: Engine) {
    this.workbench = new Workbench(engine, (what) => {
      if (what === "edit" || this.keeper.id) this.keep();
    });
    const { workbench } = this;
    const commands: Record<string, () => unknown> = {
      open: async () => this.open({ ...NO_TEXTS, source: (await pickTexts(false)).join("") }, ""),
      save: () => download(workbench.title, "puzzle", workbench.editor.text),
      share: () =>
        showShareDialog(workbench.desk, workbench.texts, workbench.levels.level, workbench.title),
      format: () => workbench.format(),
      discard: () => this.discard(),
    };
    for (const [id, command] of Object.entries(commands)) {
      const run = async () => command();
      byId(id).addEventListener("click", () => run().catch((error) => alert(messageOf(error))));
    }
    this.menu.addEventListener("change", () => this.choose(this.menu.value));
    addEventListener("beforeunload", (event) => this.kept === "nothing" && event.preventDefault());
  }

  /** Shows a link if there is one, or else the last draft, or else the first example. */
  async begin(shared: Shared | undefined) {
    const shipped = await this.workbench.desk.ask("shipped", NO_TEXTS, {});
    for (const { name, source } of shipped) this.examples.set(name, source);
    const draft = lastDraft();
    if (shared) await this.workbench.load(shared, shared.level);
    else if (draft) await this.resume(draft);
    else await this.open({ ...NO_TEXTS, source: welcome }, "example:first steps");
    this.fillMenu();
    document.body.classList.remove("loading");
    if (document.activeElement === document.body) this.workbench.player.focus();
  }

  private choose(value: string) {
    const name = value.slice(value.indexOf(":") + 1);
    const draft = value.startsWith("draft:") ? findDraft(name) : undefined;
    const source = this.examples.get(name);
    if (draft) void this.resume(draft);
    else if (source !== undefined) void this.open({ ...NO_TEXTS, source }, value);
  }

  private resume(draft: Draft): Promise<void> {
    return this.open(draft, "", draft);
  }

  private async open(texts: Texts, origin: string, draft?: Draft) {
    const isWilling = this.kept !== "nothing" || confirm("This draft is not kept. Leave it?");
    if (isWilling) {
      this.kept = "all";
      this.origin = origin;
      this.keeper.resume(draft);
      forgetLink();
    }
    this.fillMenu();
    if (isWilling) await this.workbench.load(texts);
  }

  private keep() {
    const kept = this.keeper.save(this.workbench.texts, this.workbench.title);
    if (kept !== "all" && kept !== this.kept) alert(WARNINGS[kept]);
    this.kept = kept;
    if (kept !== "nothing") forgetLink();
    this.fillMenu();
  }

  private discard() {
    const { id } = this.keeper;
    if (!id || !confirm(`Delete the draft “${this.workbench.title}”?`)) return;
    deleteDraft(id);
    this.choose("example:first steps");
  }

  private fillMenu() {
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
    const drafts = allDrafts().map(
      (draft) => new Option(`${draft.title} (${when.format(draft.saved)})`, `draft:${draft.id}`),
    );
    const examples = [...this.examples.keys()].map((name) => new Option(name, `example:${name}`));
    this.menu.replaceChildren(
      element("option", { value: "", hidden: "" }, "Puzzles"),
      ...(drafts.length > 0 ? [element("optgroup", { label: "Your drafts" }, ...drafts)] : []),
      element("optgroup", { label: "Examples" }, ...examples),
    );
    this.menu.value = this.keeper.id ? `draft:${this.keeper.id}` : this.origin;
    byId("discard").hidden = !this.keeper.id;
  }
}

/** Once the page no longer shows what its link holds, a reload must not go back to that. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

async function start() {
  activateTheme(byId("theme"));
  byId("dismiss").addEventListener("click", () => {
    byId("alert").hidden = true;
  });
  addEventListener("hashchange", () => location.reload());
  const engine = await loadEngine(await fetchOwn("engine.bin"), "worker.js");
  const fragment = location.hash.slice(1);
  const shared = fragment
    ? await readLink(fragment).catch((error) => void alert(messageOf(error)))
    : undefined;
  if (shared?.isPlayOnly) await showArcade(engine, shared);
  else await new Page(engine).begin(shared);
}

start().catch((error) => {
  document.body.classList.remove("loading");
  alert(`The playground could not start. ${messageOf(error)}`);
});
