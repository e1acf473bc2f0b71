// Shows one position of a game: its picture, its variables and its legend.

import { element, picture } from "./dom.ts";
import type { GameInput, HintedMove, View } from "./protocol.ts";

type Point = [x: number, y: number];

const STEP_MILLISECONDS = 110;
/** A long slide goes faster, so that it takes no longer than this. */
const MOST_MILLISECONDS = 600;
/** How much larger than its own size a small board is shown. */
const MOST_ZOOM = 2.25;
/** A pointer that goes further than this many pixels has dragged, and not clicked. */
const DRAG = 14;

export class Board {
  private readonly canvas = element("div", { class: "board" });
  private readonly variables = element("ul", { class: "variables", "aria-label": "Variables" });
  readonly legend = element("ul", { class: "legend", "aria-label": "Legend" });
  readonly root = element("div", { class: "scene" }, this.canvas, this.variables);
  private readonly hint = shape("g", { class: "hint" });

  /** With `slides`, pieces glide from where they were. */
  show(view: View, slides: boolean) {
    const before = new Map(this.pieces().map((piece) => [piece.dataset.piece, placeOf(piece)]));
    this.canvas.replaceChildren(...(view.svg ? [this.marked(view)] : []));
    this.canvas.classList.toggle("swipes", view.buttons.length > 0);
    this.root.classList.toggle("gridless", !view.svg);
    if (slides && !matchMedia("(prefers-reduced-motion)").matches) {
      const routes = new Map(view.routes.map(([piece, route]) => [String(piece), route]));
      for (const piece of this.pieces()) {
        const number = piece.dataset.piece ?? "";
        slide(piece, before.get(number), routes.get(number));
      }
    }

    const earlier = [...this.variables.children].map((item) => item.textContent);
    const variable = (text: string, index: number) => {
      const hasChanged = slides && earlier[index] !== text;
      return element("li", { class: hasChanged ? "changed" : "" }, text);
    };
    this.variables.replaceChildren(...view.variables.map(variable));
    const entries = view.legend.map(([svg, name]) => element("li", {}, picture(svg), name));
    this.legend.replaceChildren(...entries);
  }

  /** Draws an arrow along a move, or numbered rings on the cells that it takes. */
  markHint(move: HintedMove | null | undefined) {
    const clicks = move?.clicks ?? [];
    const numbered = ([x, y]: Point, index: number) => {
      const number = shape("text", { x: x - 14 + 10 * index, y: y - 7 });
      number.textContent = clicks.length > 1 ? String(index + 1) : "";
      return [ring([x, y], ""), number];
    };
    this.hint.replaceChildren(...(move?.drag ? arrow(...move.drag) : clicks.flatMap(numbered)));
  }

  /** Tells of each click and each drag on the picture. */
  listen(onInput: (input: GameInput) => void) {
    let start: PointerEvent | undefined;
    this.canvas.addEventListener("pointerdown", (event) => {
      start = event.button === 0 && event.isPrimary ? event : undefined;
      this.canvas.setPointerCapture(event.pointerId);
    });
    this.canvas.addEventListener("pointerup", (end) => {
      const [from, to] = [start && this.locate(start), this.locate(end)];
      const length = start && Math.hypot(end.clientX - start.clientX, end.clientY - start.clientY);
      start = undefined;
      if (!from || !to) return;
      onInput(Number(length) > DRAG ? { kind: "drag", from, to } : { kind: "click", at: from });
    });
  }

  /** Where a pointer is in the picture's own units, if there is a picture. */
  private locate({ clientX, clientY }: PointerEvent): Point | undefined {
    const toWindow = this.canvas.querySelector("svg")?.getScreenCTM();
    const point = toWindow && new DOMPoint(clientX, clientY).matrixTransform(toWindow.inverse());
    return point ? [point.x, point.y] : undefined;
  }

  private marked({ svg, offered, picked }: View): SVGSVGElement {
    const drawn = picture(svg);
    drawn.style.width = `${drawn.viewBox.baseVal.width * MOST_ZOOM}px`;
    drawn.append(
      ...offered.map((point) => ring(point, "offered")),
      ...picked.map((point) => ring(point, "picked")),
      this.hint,
    );
    return drawn;
  }

  private pieces(): SVGGElement[] {
    return [...this.canvas.querySelectorAll<SVGGElement>("[data-piece]")];
  }
}

function placeOf(piece: SVGGElement): Point {
  const { e: x, f: y } = piece.transform.baseVal.getItem(0).matrix;
  return [x, y];
}

/** A piece goes step by step along its route if that is how it got here, and otherwise straight. */
function slide(piece: SVGGElement, from: Point | undefined, route: Point[] = []) {
  if (!from) return;
  const to = placeOf(piece);
  const isRoute = `${route[0]} ${route.at(-1)}` === `${from} ${to}`;
  if (`${from}` === `${to}`) return;
  const points = isRoute ? route : [from, to];
  const duration = Math.min(STEP_MILLISECONDS * (points.length - 1), MOST_MILLISECONDS);
  piece.animate({ transform: points.map(([x, y]) => `translate(${x}px, ${y}px)`) }, { duration });
}

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

function ring([cx, cy]: Point, kind: string): SVGElement {
  return shape("circle", { class: `ring ${kind}`, cx, cy, r: 14 });
}

/** It is drawn twice, so that a pale rim sets it off from any colour. */
function arrow([x, y]: Point, [endX, endY]: Point): SVGElement[] {
  const length = Math.hypot(endX - x, endY - y) + 4;
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  const d = `M10 0H${length}m-7 -7l7 7l-7 7`;
  const transform = `translate(${x} ${y}) rotate(${degrees})`;
  return ["rim", "arrow"].map((kind) => shape("path", { class: kind, d, transform }));
}
