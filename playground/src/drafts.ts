// Drafts in the browser's storage. The first edit of an example or a link begins a new draft, so
// opening something never overwrites one.

import type { Texts } from "./protocol.ts";
import { attempt, readRecord, writeRecord } from "./storage.ts";
import { areSame, textsIn } from "./tasks.ts";

const VERSION = 1;
const PREFIX = "daedal.draft.";
/** Holds the id of the draft that was last open in any tab. */
const CURRENT = "daedal.current";

export interface Draft extends Texts {
  version: number;
  id: string;
  title: string;
  /** When its texts were last changed, in milliseconds since 1970. */
  saved: number;
}

/** How much of the texts on the page the browser holds. */
export type Kept = "all" | "rules" | "nothing";

export function findDraft(id: string): Draft | undefined {
  const record = readRecord(PREFIX + id, VERSION);
  const texts = textsIn(record);
  if (!record || !texts) return undefined;
  const saved = Number(record.saved) || 0;
  return { version: VERSION, id, title: String(record.title), saved, ...texts };
}

/** The newest first. */
export function allDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.flatMap((id) => findDraft(id) ?? []).sort((a, b) => b.saved - a.saved);
}

export function lastDraft(): Draft | undefined {
  const id = attempt(() => localStorage.getItem(CURRENT));
  return id ? findDraft(id) : undefined;
}

/** Keeps the texts on the page in a draft. */
export class Keeper {
  /** The draft as this tab last read or wrote it. */
  private draft: Draft | undefined;

  get id(): string | undefined {
    return this.draft?.id;
  }

  /** Whether the stored draft is still that, and no other tab has changed or deleted it. */
  get isCurrent(): boolean {
    const stored = this.draft && findDraft(this.draft.id);
    return this.draft !== undefined && stored !== undefined && areSame(stored, this.draft);
  }

  /** Goes on with a draft or, with none, begins a new one at the next change. */
  resume(draft: Draft | undefined) {
    this.draft = draft;
    if (draft) attempt(() => localStorage.setItem(CURRENT, draft.id));
  }

  /** If all will not fit, the new rules are kept with the input that was kept before. */
  save(texts: Texts, title: string): Kept {
    // If another tab has changed the draft meanwhile, each goes on with a draft of its own.
    const earlier = this.isCurrent ? this.draft : undefined;
    if (earlier && areSame(earlier, texts)) return "all";
    const id = earlier?.id ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
    const draft = { version: VERSION, id, title, saved: Date.now(), ...texts };
    if (this.store(draft)) return "all";
    return this.store({ ...draft, input: earlier?.input ?? "" }) ? "rules" : "nothing";
  }

  /** A new name is no change of the texts, so it begins no draft and makes none newer. */
  rename(title: string) {
    if (this.draft && this.draft.title !== title && this.isCurrent) {
      this.store({ ...this.draft, title });
    }
  }

  delete() {
    attempt(() => localStorage.removeItem(PREFIX + this.id));
    this.draft = undefined;
  }

  private store(draft: Draft): boolean {
    const isStored = writeRecord(PREFIX + draft.id, draft);
    if (isStored) this.resume(draft);
    return isStored;
  }
}
