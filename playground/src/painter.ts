// Painting a level with a pointer or the keyboard. Each stroke, however many cells it crosses, is
// one edit of the level's text.

import { button, element, picture } from "./dom.ts";
import type { Brush, Canvas, Stroke } from "./protocol.ts";

const BLANK = " ";
/** Less than the side of the smallest cell. */
const SAMPLE_PIXELS = 4;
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
  /** The stroke that the pointer is making: the cells so far, and where it last was. */
  private stroke: { cells: Set<HTMLElement>; x: number; y: number } | undefined;

  constructor(private readonly paint: (stroke: Stroke) => void) {
    this.palette.setAttribute("aria-label", "Brushes");
    this.grid.setAttribute("aria-label", "Cells");
    this.grid.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.stroke = { cells: new Set(), x: event.clientX, y: event.clientY };
      this.grid.setPointerCapture(event.pointerId);
      this.extend(event);
    });
    this.grid.addEventListener("pointermove", (event) => this.extend(event));
    this.grid.addEventListener("lostpointercapture", () => {
      const cells = [...(this.stroke?.cells ?? [])];
      this.stroke = undefined;
      this.dab(cells);
    });
  }

  show(canvas: Canvas) {
    const old = this.canvas;
    this.canvas = canvas;
    const hasSameBrushes = JSON.stringify(old?.brushes) === JSON.stringify(canvas.brushes);
    if (!hasSameBrushes) this.showBrushes(canvas.brushes);
    const hasSameOutline = old !== undefined && outline(old) === outline(canvas);
    if (!hasSameOutline) this.layOut(canvas);

    canvas.rows.forEach((symbols, row) => {
      symbols.forEach((symbol, column) => {
        const cell = this.cells.get(`${row},${column}`);
        if (!cell || this.stroke?.cells.has(cell)) return;
        if (!hasSameBrushes || cell.dataset.symbol !== symbol) this.fill(cell, symbol);
      });
    });
  }

  private fill(cell: HTMLElement, symbol: string) {
    const brush = this.canvas?.brushes.find((other) => other.symbol === symbol);
    cell.dataset.symbol = symbol;
    cell.replaceChildren(brush?.svg ? stretched(picture(brush.svg)) : symbol);
    cell.ariaLabel = `(${cell.dataset.column},${cell.dataset.row}) ${brush?.name ?? "nothing"}`;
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
    Object.assign(cell.dataset, { row, column });
    // A click that no pointer made comes from the keyboard.
    cell.addEventListener("click", (event) => {
      if (event.detail === 0) this.dab([cell]);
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

  /** A quick pointer skips cells, so this takes in every one on the line from where it last was. */
  private extend({ clientX, clientY }: PointerEvent) {
    const { stroke, brush } = this;
    if (!stroke || brush === undefined) return;
    const [across, down] = [clientX - stroke.x, clientY - stroke.y];
    const steps = Math.max(1, Math.ceil(Math.hypot(across, down) / SAMPLE_PIXELS));
    for (let step = 1; step <= steps; step += 1) {
      const [x, y] = [stroke.x + (across * step) / steps, stroke.y + (down * step) / steps];
      const cell = document.elementFromPoint(x, y)?.closest("button");
      if (!cell || !this.grid.contains(cell) || stroke.cells.has(cell)) continue;
      stroke.cells.add(cell);
      this.fill(cell, brush);
    }
    [stroke.x, stroke.y] = [clientX, clientY];
  }

  private dab(buttons: HTMLElement[]) {
    if (this.brush === undefined || buttons.length === 0) return;
    const cells = buttons.map(({ dataset }): [number, number] => [
      Number(dataset.row),
      Number(dataset.column),
    ]);
    this.paint({ kind: "line", cells, symbol: this.brush });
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
