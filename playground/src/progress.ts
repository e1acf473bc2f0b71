// How far a player has got in a shared game, kept in the browser.

import type { Texts } from "./protocol.ts";
import { readRecord, writeRecord } from "./storage.ts";

const VERSION = 1;
const PREFIX = "daedal.progress.";

/** Levels go by their places in the game's list, from 0. */
export interface GameProgress {
  place: number;
  won: number[];
}

export function readProgress(game: Texts): GameProgress | undefined {
  const { place, won } = readRecord(keyOf(game), VERSION) ?? {};
  if (typeof place !== "number" || !Array.isArray(won)) return undefined;
  return { place, won: won.filter(Number.isInteger) };
}

export function writeProgress(game: Texts, progress: GameProgress) {
  writeRecord(keyOf(game), { version: VERSION, ...progress });
}

/** A game is known by the length and the FNV-1a hash of its texts, so a changed one begins afresh. */
function keyOf({ source, input, uses }: Texts): string {
  const text = JSON.stringify([source, input, uses]);
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  }
  return `${PREFIX}${text.length}-${hash >>> 0}`;
}
