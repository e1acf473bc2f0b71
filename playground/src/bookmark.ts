// The puzzle and the level that are open, so that a reload or the next visit goes back to them.

import type { LevelId } from "./protocol.ts";
import { readRecord, writeRecord } from "./storage.ts";
import { isLevelId } from "./tasks.ts";

const VERSION = 1;
const KEY = "daedal.bookmark";

export interface Bookmark {
  /** `draft:ID`, `example:NAME`, `manual:PAGE/NUMBER`, `link:END OF THE LINK` or `new:`. */
  origin: string;
  level: LevelId;
}

/** This tab's, or else that of the tab that was last used. */
export function readBookmark(): Bookmark | undefined {
  const { origin, level } =
    readRecord(KEY, VERSION, "sessionStorage") ?? readRecord(KEY, VERSION) ?? {};
  return typeof origin === "string" && isLevelId(level) ? { origin, level } : undefined;
}

export function writeBookmark(bookmark: Bookmark) {
  writeRecord(KEY, { version: VERSION, ...bookmark }, "sessionStorage");
  writeRecord(KEY, { version: VERSION, ...bookmark });
}
