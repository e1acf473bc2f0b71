// What the rules did in the last move, in a part of the page that can be folded away.

import { element } from "./dom.ts";
import type { View } from "./protocol.ts";

/** Hooks that lie deeper than this are indented no further. */
const MOST_DEPTH = 12;

export class Trace {
  private readonly list = element("ol", { tabindex: "0", "aria-label": "Trace" });
  readonly root = element(
    "details",
    { class: "trace" },
    element("summary", {}, "What the last move did"),
    this.list,
  );

  constructor(onOpen: () => void) {
    this.root.addEventListener("toggle", () => this.isOpen && onOpen());
  }

  get isOpen(): boolean {
    return this.root.open;
  }

  show({ trace, labels }: View) {
    const rows = trace.map(({ place, depth, text }) => {
      const deed = element("span", {}, text);
      deed.style.marginLeft = `${2 * Math.min(depth, MOST_DEPTH)}ch`;
      return element("li", {}, element("span", { class: "place" }, place), deed);
    });
    const none = labels.length > 0 ? "It changed nothing." : "No move has been made.";
    if (rows.length === 0 && this.isOpen) rows.push(element("li", {}, none));
    this.list.replaceChildren(...rows);
  }
}
