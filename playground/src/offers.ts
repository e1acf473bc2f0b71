// The levels that the generator offers. They follow the rules as those change.

import { button, element, picture } from "./dom.ts";
import { type Engine, MEBIBYTE, Runner, Stopped } from "./engine.ts";
import type { Texts, Variation } from "./protocol.ts";
import { areSame } from "./tasks.ts";

const LIMITS = { milliseconds: 5_000, bytes: 256 * MEBIBYTE };

export class Offers {
  readonly root = element("ul", { class: "variations" });
  private readonly runner: Runner;
  private variations: Variation[] = [];
  /** The rules by which they have been judged, or are being. */
  private texts: Texts | undefined;

  constructor(
    engine: Engine,
    private readonly onAdd: (declaration: string) => void,
  ) {
    this.runner = new Runner(engine);
  }

  clear() {
    this.runner.stop();
    this.variations = [];
    this.root.replaceChildren();
  }

  show(variations: Variation[], texts: Texts) {
    this.variations = variations;
    this.texts = texts;
    this.root.replaceChildren(...variations.map((variation) => this.item(variation)));
  }

  /** Judges them again, if the rules are others. Until then none has a value or can be added. */
  follow(texts: Texts) {
    if (this.variations.length === 0 || (this.texts && areSame(this.texts, texts))) return;
    this.texts = texts;
    if (this.runner.isBusy) this.runner.stop();
    const pending = this.variations.map(({ svg }) => this.item({ svg, caption: "…", text: "" }));
    this.root.replaceChildren(...pending);
    const levels = this.variations.map(({ text }) => text);
    this.runner.ask("appraise", texts, { levels, limits: LIMITS }).then(
      (variations) => this.show(variations, texts),
      (error) => error instanceof Stopped || this.clear(),
    );
  }

  private item(variation: Variation): HTMLElement {
    const { text, caption, svg } = variation;
    const take = () => {
      this.variations = this.variations.filter((other) => other !== variation);
      item.remove();
      this.onAdd(text);
    };
    const add = button("Add level", take, { class: "small" });
    add.disabled = !text || !svg;
    const item = element("li", {}, svg && picture(svg), element("span", {}, caption), add);
    return item;
  }
}
