// The playground's page: what is opened, kept, saved and shared.

import { raise, withdraw } from "./alert.ts";
import { readBookmark, writeBookmark } from "./bookmark.ts";
import { byId, element } from "./dom.ts";
import { allDrafts, type Draft, findDraft, Keeper, type Kept, lastDraft } from "./drafts.ts";
import { type Engine, messageOf } from "./engine.ts";
import { assemble, pickFiles, saveTexts } from "./files.ts";
import type { Shared } from "./link.ts";
import { Manual } from "./manual.ts";
import type { Texts } from "./protocol.ts";
import { showShareDialog } from "./share.ts";
import starter from "./starter.puzzle";
import { areSame, FIRST_LEVEL, NO_TEXTS } from "./tasks.ts";
import welcome from "./welcome.puzzle";
import { Workbench } from "./workbench.ts";

const WELCOME = "example:first steps";
const WARNINGS = {
  rules: "The browser has no room to keep this input. The rules are kept. Save writes both.",
  nothing: "The browser is not keeping this draft. Use Save, or a link from Share.",
};

export class Page {
  private readonly workbench: Workbench;
  private readonly manual = new Manual((origin) => void this.choose(origin));
  private readonly keeper = new Keeper();
  private readonly menu = byId("puzzles") as HTMLSelectElement;
  private readonly examples = new Map([["first steps", welcome]]);
  /** Where the texts on the page came from, as a bookmark says it. */
  private origin = "";
  private kept: Kept = "all";

  constructor(engine: Engine) {
    this.workbench = new Workbench(engine, {
      onEdit: () => this.keep(),
      onTitle: (title) => {
        this.keeper.rename(title);
        this.fillMenu();
      },
      onLevel: () => this.mark(),
      onManual: (code) => void this.manual.show(code),
    });
    byId("manual").append(this.manual.root);
    const { workbench } = this;
    const commands: Record<string, () => unknown> = {
      new: () => this.choose("new:"),
      open: () => this.openFiles(),
      save: () => saveTexts(workbench.title, workbench.texts),
      share: () => showShareDialog(workbench),
      format: () => workbench.format(),
      discard: () => this.discard(),
    };
    for (const [id, command] of Object.entries(commands)) {
      const run = async () => {
        withdraw("command");
        await command();
      };
      const fail = (error: unknown) => raise("command", messageOf(error));
      byId(id).addEventListener("click", () => run().catch(fail));
    }
    this.menu.addEventListener("change", () => void this.choose(this.menu.value));
    addEventListener("storage", () => this.fillMenu());
    addEventListener("beforeunload", (event) => this.kept !== "all" && event.preventDefault());
  }

  /** Shows a link if there is one, or else what was last open, or else the first example. */
  async begin(shared: Shared | undefined) {
    const shipped = await this.workbench.desk.ask("shipped", NO_TEXTS, {});
    for (const { name, source } of shipped) this.examples.set(name, source);
    const bookmark = readBookmark();
    if (shared) {
      const origin = `link:${location.hash.slice(-32)}`;
      this.show(shared, origin, bookmark?.origin === origin ? bookmark.level : shared.level);
    } else {
      const marked = bookmark && (await this.find(bookmark.origin).catch(() => undefined));
      const draft = lastDraft();
      if (marked) this.show(marked, bookmark.origin, bookmark.level);
      else if (draft) this.show(draft, `draft:${draft.id}`);
      else this.show({ ...NO_TEXTS, source: welcome }, WELCOME);
    }
    // The page is still hidden, and what is hidden takes no focus.
    document.body.classList.remove("loading");
    this.workbench.focusGame();
  }

  private async find(origin: string): Promise<Texts | Draft | undefined> {
    const [kind] = origin.split(":");
    const name = origin.slice(origin.indexOf(":") + 1);
    if (kind === "draft") return findDraft(name);
    if (kind === "manual") return this.manual.example(name);
    const source = kind === "new" ? starter : kind === "example" && this.examples.get(name);
    return source ? { ...NO_TEXTS, source } : undefined;
  }

  private async choose(origin: string) {
    // An arrow key must not go on to the menu's next puzzle.
    this.menu.blur();
    const texts = await this.find(origin);
    if (!texts) raise("opening", "That draft has been deleted in another tab.");
    else if (this.mayLeave()) {
      forgetLink();
      this.show(texts, origin);
      if (/^(new|manual):/.test(origin)) this.workbench.showRulesAndGame();
      this.workbench.focusGame();
    }
    this.fillMenu();
  }

  /** What is opened from files is kept at once, since a reload cannot open them again. */
  private async openFiles() {
    const texts = assemble(await pickFiles(this.workbench.desk));
    if (!this.mayLeave()) return;
    const twin = allDrafts().find((draft) => areSame(draft, texts));
    forgetLink();
    this.show(twin ?? texts, twin ? `draft:${twin.id}` : "");
    this.keep();
  }

  private mayLeave(): boolean {
    return this.kept === "all" || confirm("The browser has not kept all of this draft. Leave it?");
  }

  private show(texts: Texts | Draft, origin: string, level = FIRST_LEVEL) {
    const draft = "id" in texts ? texts : undefined;
    withdraw("storage", "opening", "command");
    this.kept = "all";
    this.origin = origin;
    this.keeper.resume(draft);
    this.workbench.load(texts, level, draft?.title);
    this.mark();
    this.fillMenu();
  }

  private keep() {
    const kept = this.keeper.save(this.workbench.texts, this.workbench.title);
    withdraw("opening", "command");
    if (kept === "all") {
      withdraw("storage");
    } else if (kept !== this.kept) {
      raise("storage", WARNINGS[kept]);
    }
    this.kept = kept;
    if (kept !== "nothing") {
      forgetLink();
      this.origin = `draft:${this.keeper.id}`;
      this.mark();
    }
    this.fillMenu();
  }

  private mark() {
    writeBookmark({ origin: this.origin, level: this.workbench.level });
  }

  /** Deletes the draft that is on the page, and never a version of it that has not been seen. */
  private async discard() {
    if (!confirm(`Delete the draft “${this.workbench.title}”?`)) return;
    if (!this.keeper.isCurrent && findDraft(this.keeper.id ?? "")) {
      throw new Error("Another tab has changed this draft, so it was not deleted.");
    }
    this.keeper.delete();
    this.kept = "all";
    await this.choose(WELCOME);
  }

  private fillMenu() {
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });
    const drafts = allDrafts().map(
      (draft) => new Option(`${draft.title} (${when.format(draft.saved)})`, `draft:${draft.id}`),
    );
    const examples = [...this.examples.keys()].map((name) => new Option(name, `example:${name}`));
    this.menu.replaceChildren(
      element("option", { value: "", hidden: "" }, this.workbench.title),
      ...(drafts.length > 0 ? [element("optgroup", { label: "Your drafts" }, ...drafts)] : []),
      element("optgroup", { label: "Examples" }, ...examples),
    );
    this.menu.value = this.origin;
    this.menu.selectedIndex = Math.max(this.menu.selectedIndex, 0);
    (byId("discard") as HTMLButtonElement).disabled = !this.keeper.id;
  }
}

/** Once the page no longer shows what its link holds, a reload must not go back to that. */
function forgetLink() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
