// Building the page. A string given to any of these becomes text, never markup.

import { printed } from "./printed.ts";

type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

export function button(label: Child, onClick: () => unknown, attributes = {}): HTMLButtonElement {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", onClick);
  return made;
}

let patternCount = 0;

/** A picture from the engine, which has escaped all text in it. */
export function picture(svg: string): SVGSVGElement {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  // An id means the first element that has it, and a pattern in a hidden tab would paint nothing.
  for (const pattern of parsed.querySelectorAll("pattern")) {
    const users = parsed.querySelectorAll(`[fill="url(#${pattern.id})"]`);
    pattern.id = `pattern-${patternCount++}`;
    for (const user of users) user.setAttribute("fill", `url(#${pattern.id})`);
  }
  return document.importNode(parsed.documentElement, true) as unknown as SVGSVGElement;
}

/** Why something cannot be shown: a sentence, or whole reports. */
export function complaint(text: string): HTMLElement {
  return text.trim().includes("\n") ? printed(text, "bad") : element("p", { class: "note" }, text);
}

export function byId(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** Calls `work` once the calls of the returned function have paused. */
export function debounced(milliseconds: number, work: () => unknown): () => void {
  let timer: number | undefined;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(work, milliseconds);
  };
}

/** Runs pieces of work one after another, so that each sees what the last has done. */
export class Sequence {
  private last: Promise<unknown> = Promise.resolve();

  add(work: () => Promise<unknown>): Promise<unknown> {
    this.last = this.last.then(work, work);
    return this.last;
  }
}

/** Makes the tabs in a list show the panels that they control, by pointer or by arrow keys. */
export function activateTabs(list: HTMLElement, onShow: (panel: string) => void = () => {}) {
  const tabs = [...list.querySelectorAll<HTMLElement>("[role=tab]")];
  const panelOf = (tab: HTMLElement) => tab.getAttribute("aria-controls") ?? "";
  const show = (panel: string) => {
    for (const tab of tabs) {
      const isChosen = panelOf(tab) === panel;
      tab.setAttribute("aria-selected", String(isChosen));
      tab.tabIndex = isChosen ? 0 : -1;
      byId(panelOf(tab)).hidden = !isChosen;
    }
    onShow(panel);
  };
  tabs.forEach((tab, index) => {
    tab.addEventListener("click", () => show(panelOf(tab)));
    tab.addEventListener("keydown", (event) => {
      const stride = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      const next = stride && tabs.at((index + stride) % tabs.length);
      if (!next) return;
      next.focus();
      show(panelOf(next));
    });
  });
  return show;
}
