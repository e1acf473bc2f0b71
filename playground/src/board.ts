// Shows one position of a game: its picture, its legend and its variables.

import { element, picture } from "./dom.ts";
import type { View } from "./protocol.ts";

const SLIDE_MILLISECONDS = 110;
/** How much larger than its own size a small board is shown. */
const MOST_ZOOM = 2.25;

export class Board {
  readonly canvas = element("div", { class: "board" });
  private readonly variables = element("ul", { class: "variables", "aria-label": "Variables" });
  private readonly legend = element("ul", { class: "legend", "aria-label": "Legend" });
  readonly root = element("div", { class: "scene" }, this.canvas, this.variables, this.legend);

  /** With `slides`, pieces glide from where they were. */
  show(view: View, slides: boolean) {
    const before = slides ? this.places() : new Map<string, string>();
    this.canvas.replaceChildren(...(view.svg ? [sized(picture(view.svg))] : []));
    this.root.classList.toggle("gridless", !view.svg);
    if (!matchMedia("(prefers-reduced-motion)").matches) this.slideFrom(before);

    const earlier = [...this.variables.children].map((item) => item.textContent);
    const variable = (text: string, index: number) => {
      const hasChanged = slides && earlier[index] !== text;
      return element("li", { class: hasChanged ? "changed" : "" }, text);
    };
    this.variables.replaceChildren(...view.variables.map(variable));
    const entries = view.legend.map(([svg, name]) => element("li", {}, picture(svg), name));
    this.legend.replaceChildren(...entries);
  }

  /** A point of the window in the picture's own units, if there is a picture. */
  locate(x: number, y: number): DOMPoint | undefined {
    const toWindow = this.canvas.querySelector("svg")?.getScreenCTM();
    return toWindow ? new DOMPoint(x, y).matrixTransform(toWindow.inverse()) : undefined;
  }

  private pieces(): SVGGElement[] {
    return [...this.canvas.querySelectorAll<SVGGElement>("[data-piece]")];
  }

  private places(): Map<string, string> {
    return new Map(this.pieces().map((piece) => [piece.dataset.piece ?? "", placeOf(piece)]));
  }

  private slideFrom(before: Map<string, string>) {
    for (const piece of this.pieces()) {
      const from = before.get(piece.dataset.piece ?? "");
      const to = placeOf(piece);
      if (from && from !== to) {
        piece.animate({ transform: [from, to] }, { duration: SLIDE_MILLISECONDS });
      }
    }
  }
}

/** Where a piece is, as a CSS transform. */
function placeOf(piece: SVGGElement): string {
  const { e: x, f: y } = piece.transform.baseVal.getItem(0).matrix;
  return `translate(${x}px, ${y}px)`;
}

function sized(svg: SVGSVGElement): SVGSVGElement {
  svg.style.width = `${svg.viewBox.baseVal.width * MOST_ZOOM}px`;
  return svg;
}
