// Painting a level with a pointer or the keyboard. Each stroke is an edit of the level's text.

import { button, element, picture } from "./dom.ts";
import type { Brush, Canvas, Stroke } from "./protocol.ts";

const BLANK = " ";
const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export class Painter {
  private readonly palette = element("div", { class: "row brushes", role: "group" });
  private readonly grid = element("div", { class: "canvas", role: "group" });
  readonly root = element("div", {}, this.palette, element("div", { class: "easel" }, this.grid));
  private brush: string | undefined;
  /** The button of each cell, by its row and its column. */
  private cells = new Map<string, HTMLButtonElement>();
  private canvas: Canvas | undefined;
  private lastDabbed: Element | undefined;

  constructor(private readonly paint: (stroke: Stroke) => void) {
    this.palette.setAttribute("aria-label", "Brushes");
    this.grid.setAttribute("aria-label", "Cells");
    this.grid.addEventListener("pointerdown", (event) => {
      this.lastDabbed = undefined;
      this.drag(event);
    });
    this.grid.addEventListener("pointermove", (event) => this.drag(event));
  }

  show(canvas: Canvas) {
    const old = this.canvas;
    this.canvas = canvas;
    const hasSameBrushes = JSON.stringify(old?.brushes) === JSON.stringify(canvas.brushes);
    if (!hasSameBrushes) this.showBrushes(canvas.brushes);
    const hasSameOutline = old !== undefined && outline(old) === outline(canvas);
    if (!hasSameOutline) this.layOut(canvas);

    const brushes = new Map(canvas.brushes.map((brush) => [brush.symbol, brush]));
    canvas.rows.forEach((symbols, row) => {
      symbols.forEach((symbol, column) => {
        const cell = this.cells.get(`${row},${column}`);
        const isCurrent = hasSameBrushes && hasSameOutline && old.rows[row]?.[column] === symbol;
        if (!cell || isCurrent) return;
        const brush = brushes.get(symbol);
        cell.replaceChildren(brush?.svg ? stretched(picture(brush.svg)) : symbol);
        cell.setAttribute("aria-label", `(${column},${row}) ${brush?.name ?? "nothing"}`);
      });
    });
  }

  private showBrushes(brushes: Brush[]) {
    if (!brushes.some((brush) => brush.symbol === this.brush)) this.brush = brushes[0]?.symbol;
    const buttons = brushes.map((brush) => {
      const name = `${brush.name} '${brush.symbol}'`;
      const choose = () => {
        this.brush = brush.symbol;
        for (const other of buttons) other.ariaPressed = String(other === made);
      };
      const made = button(brush.svg && picture(brush.svg), choose, {
        title: name,
        "aria-label": name,
      });
      made.ariaPressed = String(brush.symbol === this.brush);
      return made;
    });
    this.palette.replaceChildren(...buttons);
  }

  /** Makes a button for each cell. A hexagon is two columns wide, and lies in every other one. */
  private layOut(canvas: Canvas) {
    const parity = hexParity(canvas);
    const width = Math.max(1, ...canvas.rows.map((row) => row.length));
    this.cells = new Map();
    canvas.rows.forEach((symbols, row) => {
      symbols.forEach((_, column) => {
        if (canvas.isHex && (row + column) % 2 !== parity) return;
        const cell = this.makeCell(row, column);
        cell.style.gridArea = `${row + 1} / ${column + 1} / span 1 / span ${canvas.isHex ? 2 : 1}`;
        cell.tabIndex = this.cells.size === 0 ? 0 : -1;
        this.cells.set(`${row},${column}`, cell);
      });
    });
    this.grid.classList.toggle("hex", canvas.isHex);
    this.grid.classList.toggle("edges", canvas.hasEdges);
    this.grid.style.setProperty("--pairs", String(Math.max(1, Math.floor(width / 2))));
    this.grid.style.setProperty("--columns", String(canvas.isHex ? width + 1 : width));
    this.grid.replaceChildren(...this.cells.values());
  }

  private makeCell(row: number, column: number): HTMLButtonElement {
    const cell = element("button", { type: "button" });
    cell.addEventListener("dab", () => {
      if (this.brush !== undefined) this.paint({ kind: "dab", row, column, symbol: this.brush });
    });
    // A click that no pointer made comes from the keyboard.
    cell.addEventListener("click", (event) => {
      if (event.detail === 0) cell.dispatchEvent(new Event("dab"));
    });
    cell.addEventListener("keydown", (event) => {
      const step = STEPS[event.key];
      if (!step) return;
      event.preventDefault();
      const next = this.neighbour(row, column, ...step);
      if (!next) return;
      cell.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    });
    return cell;
  }

  /** The next cell in a direction, over the gaps between hexagons and between layers. */
  private neighbour(row: number, column: number, down: number, across: number) {
    const aside = down === 0 ? [] : [1, -1].map((shift) => `${row + down},${column + shift}`);
    const ahead = (steps: number) => `${row + steps * down},${column + steps * across}`;
    return [ahead(1), ...aside, ahead(2)].map((key) => this.cells.get(key)).find(Boolean);
  }

  private drag(event: PointerEvent) {
    if (event.buttons !== 1) return;
    const under = document.elementFromPoint(event.clientX, event.clientY)?.closest("button");
    if (!under || under === this.lastDabbed || !this.grid.contains(under)) return;
    this.lastDabbed = under;
    under.dispatchEvent(new Event("dab"));
  }
}

/** The place for a wall between two cells is not square. */
function stretched(svg: SVGSVGElement): SVGSVGElement {
  svg.setAttribute("preserveAspectRatio", "none");
  return svg;
}

/** Whether the row and the column of a hexagon add up to an odd number. */
function hexParity({ rows }: Canvas): number {
  const row = rows.findIndex((symbols) => symbols.some((symbol) => symbol !== BLANK));
  return (row + (rows[row]?.findIndex((symbol) => symbol !== BLANK) ?? 1)) % 2;
}

/** All that decides where the buttons go. */
function outline(canvas: Canvas): string {
  return JSON.stringify([
    canvas.hasEdges,
    canvas.isHex && hexParity(canvas),
    canvas.rows.map((row) => row.length),
  ]);
}
