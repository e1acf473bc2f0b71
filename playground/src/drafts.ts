// Drafts in the browser's storage. The first edit of an example, a link or a file begins a new
// draft, so opening something never overwrites one.

import type { Texts } from "./protocol.ts";

const VERSION = 1;
const PREFIX = "daedal.draft.";
/** Holds the id of the draft that was last open: in this tab, and in any. */
const CURRENT = "daedal.current";

export interface Draft extends Texts {
  version: number;
  id: string;
  title: string;
  /** When it was last changed, in milliseconds since 1970. */
  saved: number;
}

/** What `read` gives, or nothing if the browser forbids storage or holds something else there. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export function findDraft(id: string): Draft | undefined {
  const draft: Draft | undefined = attempt(() =>
    JSON.parse(localStorage.getItem(PREFIX + id) ?? ""),
  );
  return draft?.version === VERSION ? draft : undefined;
}

/** The newest first. */
export function allDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.flatMap((id) => findDraft(id) ?? []).sort((a, b) => b.saved - a.saved);
}

export function lastDraft(): Draft | undefined {
  const id = attempt(() => sessionStorage.getItem(CURRENT) ?? localStorage.getItem(CURRENT));
  return id ? findDraft(id) : undefined;
}

export function deleteDraft(id: string) {
  attempt(() => localStorage.removeItem(PREFIX + id));
}

/** Keeps the texts on the page in a draft. */
export class Keeper {
  private draft: Draft | undefined;

  get id(): string | undefined {
    return this.draft?.id;
  }

  /** Goes on with a draft or, with none, begins a new one at the next change. */
  resume(draft: Draft | undefined) {
    this.draft = draft;
    if (!draft) return;
    attempt(() => {
      sessionStorage.setItem(CURRENT, draft.id);
      localStorage.setItem(CURRENT, draft.id);
    });
  }

  /** Says how much could be kept. A large input gives way to the rules. */
  save(texts: Texts, title: string): "all" | "rules" | "nothing" {
    // If another tab has changed the draft meanwhile, each keeps its own.
    const isOurs = this.draft && findDraft(this.draft.id)?.saved === this.draft.saved;
    const id = (isOurs && this.id) || crypto.getRandomValues(new Uint32Array(2)).join("-");
    const store = (input: string) =>
      attempt(() => {
        const draft = {
          version: VERSION,
          id,
          title,
          saved: Date.now(),
          source: texts.source,
          input,
        };
        localStorage.setItem(PREFIX + id, JSON.stringify(draft));
        this.resume(draft);
        return true;
      });
    if (store(texts.input)) return "all";
    return store("") ? "rules" : "nothing";
  }
}
