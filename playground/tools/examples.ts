// The examples on one page of the manual, each with all that it needs to be opened.

import type { Tokens } from "marked";
import type { Texts } from "../src/protocol.ts";

/**
 * A `daedal` block is a puzzle. A block may name a file after its language, and later examples on
 * the page may `use` that. The first other file in an example's section is taken as its input.
 * A `diff` block stands for its text before the change.
 */
export class Examples {
  readonly all: Texts[] = [];
  private readonly puzzles = new Map<string, string>();
  private awaitingInput: Texts | undefined;

  /** Gives the block's number, if it is an example. */
  add({ lang = "", text }: Tokens.Code): number | undefined {
    const [language, file] = lang.split(" ");
    const isDiff = language === "diff";
    const source = isDiff ? `${text}\n`.replace(/^\+.*\n|^[- ] ?/gm, "") : `${text}\n`;
    const name = /^(.*)\.puzzle$/.exec(file ?? "")?.[1];
    const isPuzzle = language === "daedal" || name || (isDiff && !file);
    if (!isPuzzle) {
      if (file && this.awaitingInput) {
        this.awaitingInput.input = source;
        this.awaitingInput = undefined;
      }
      return undefined;
    }
    this.awaitingInput = { source, input: "", uses: this.usedBy(source, {}) };
    if (name) this.puzzles.set(name, source);
    return this.all.push(this.awaitingInput) - 1;
  }

  endSection() {
    this.awaitingInput = undefined;
  }

  private usedBy(source: string, found: Texts["uses"]): Texts["uses"] {
    for (const [, name = ""] of source.matchAll(/^use "(.*?)(?:\.puzzle)?"/gm)) {
      const text = this.puzzles.get(name);
      if (text === undefined || name in found) continue;
      found[name] = text;
      this.usedBy(text, found);
    }
    return found;
  }
}
