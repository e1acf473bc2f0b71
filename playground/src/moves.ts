// The list of moves that have no key. A long one can be searched, and grows on request.

import { button, element } from "./dom.ts";
import type { View } from "./protocol.ts";

const PAGE = 300;

export class MoveList {
  private readonly filter = element("input", {
    type: "search",
    "aria-label": "Find a move",
    placeholder: "Find a move",
  });
  readonly buttons = element("div", { class: "row listed", role: "group", "aria-label": "Moves" });
  readonly root = element("div", { class: "moves" }, this.filter, this.buttons);
  private moves: View["listed"] = [];
  private most = PAGE;

  constructor(private readonly choose: (choice: number, label: string) => void) {
    this.filter.addEventListener("input", () => this.draw());
  }

  show(moves: View["listed"]) {
    this.moves = moves;
    this.most = PAGE;
    this.filter.hidden = moves.length <= PAGE / 10;
    if (this.filter.hidden) this.filter.value = "";
    this.draw();
  }

  private draw() {
    const found = this.moves.filter(([, label]) => label.includes(this.filter.value));
    const shown = found.slice(0, this.most);
    this.buttons.replaceChildren(
      ...shown.map(([choice, label]) => button(label, () => this.choose(choice, label))),
    );
    const more = () => {
      this.most += PAGE;
      this.draw();
      (this.buttons.children[shown.length] as HTMLElement).focus();
    };
    const rest = found.length - shown.length;
    if (rest > 0) this.buttons.append(button(`and ${rest} more…`, more, { class: "primary" }));
  }
}
