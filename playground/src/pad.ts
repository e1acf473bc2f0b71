// Moves by touch: a button for each key.

import { button, element } from "./dom.ts";
import type { KeyButton } from "./protocol.ts";

/** The way that each arrow points on the screen, and its name. */
const ARROWS: Record<string, { x: number; y: number; name: string }> = {
  "↖": { x: -1, y: -1, name: "Northwest" },
  "↑": { x: 0, y: -1, name: "North" },
  "↗": { x: 1, y: -1, name: "Northeast" },
  "←": { x: -1, y: 0, name: "West" },
  "→": { x: 1, y: 0, name: "East" },
  "↙": { x: -1, y: 1, name: "Southwest" },
  "↓": { x: 0, y: 1, name: "South" },
  "↘": { x: 1, y: 1, name: "Southeast" },
};

/** The arrows laid out as a compass, and the other keys beside them. */
export function pad(keys: KeyButton[], press: (key: string) => void): HTMLElement[] {
  const compass = element("div", { class: "compass" });
  const others = element("div", { class: "row" });
  for (const { key, label } of keys) {
    const made = button(label, () => press(key));
    const arrow = Object.hasOwn(ARROWS, label) ? ARROWS[label] : undefined;
    if (arrow) {
      made.setAttribute("aria-label", arrow.name);
      made.style.gridArea = `${arrow.y + 2} / ${arrow.x + 2}`;
    }
    (arrow ? compass : others).append(made);
  }
  return [compass, others].filter((group) => group.hasChildNodes());
}
