import { loadTheme, saveTheme, type Theme } from "../state/drafts";

const systemTheme = (): Theme => (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");

function apply(theme: Theme | null): void {
  document.documentElement.dataset.theme = theme ?? "auto";
}

export function restoreTheme(): void {
  apply(loadTheme());
}

/** Switching back to the system's theme goes back to following the system. */
export function toggleTheme(): void {
  const chosen = document.documentElement.dataset.theme;
  const next = (chosen === "auto" ? systemTheme() : chosen) === "dark" ? "light" : "dark";
  const kept = next === systemTheme() ? null : next;
  saveTheme(kept);
  apply(kept);
}
