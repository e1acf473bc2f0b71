// Light or dark. The page follows the system until the user chooses.

import { attempt } from "./storage.ts";

const KEY = "daedal.theme";

export function activateTheme(toggle: HTMLElement) {
  const root = document.documentElement;
  root.dataset.theme = attempt(() => localStorage.getItem(KEY)) ?? "";
  toggle.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    attempt(() => localStorage.setItem(KEY, theme));
  });
}
