// Light or dark. The page follows the system until the user chooses.

const KEY = "daedal.theme";

export function activateTheme(toggle: HTMLElement) {
  const root = document.documentElement;
  try {
    root.dataset.theme = localStorage.getItem(KEY) ?? "";
  } catch {
    // Without storage, a choice lasts for one visit.
  }
  toggle.addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    try {
      localStorage.setItem(KEY, theme);
    } catch {
      // As above.
    }
  });
}
