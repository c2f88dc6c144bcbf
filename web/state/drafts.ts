// What the page keeps in the browser. Each draft has a key of its own, so that writing one never touches another.

import { DEFAULT_SETTINGS, isRecord, readSnapshot, type Settings, type Snapshot, validSettings } from "./settings";

const DRAFT_PREFIX = "vplay.draft.";
const LAST_KEY = "vplay.last";
const THEME_KEY = "vplay.theme";

export interface Draft extends Snapshot {
  readonly id: string;
  readonly title: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

/** What was open last. */
export type Place =
  | { readonly kind: "draft"; readonly id: string }
  | { readonly kind: "example"; readonly id: string; readonly settings: Settings };

export type Theme = "light" | "dark";

// Even naming `localStorage` throws where the user has blocked it.
function read(key: string): Record<string, unknown> | null {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    return isRecord(stored) && stored.version === 1 ? stored : null;
  } catch {
    return null;
  }
}

function write(key: string, value: object | null): boolean {
  try {
    if (value) localStorage.setItem(key, JSON.stringify({ version: 1, ...value }));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false;
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

export function newDraftId(): string {
  return Date.now().toString(36) + Math.random().toString(36).slice(2, 8);
}

export function loadDraft(id: string): Draft | null {
  const stored = read(DRAFT_PREFIX + id);
  const snapshot = readSnapshot(stored);
  if (!stored || !snapshot) return null;
  const title = typeof stored.title === "string" ? stored.title : "Untitled";
  return { ...snapshot, id, title, savedAt: Number(stored.savedAt) || 0 };
}

/** Every draft, the newest first. */
export function listDrafts(): Draft[] {
  return storedKeys()
    .filter((key) => key.startsWith(DRAFT_PREFIX))
    .flatMap((key) => loadDraft(key.slice(DRAFT_PREFIX.length)) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** Returns whether the browser took it. */
export function saveDraft({ id, ...draft }: Draft): boolean {
  return write(DRAFT_PREFIX + id, draft);
}

export function deleteDraft(id: string): void {
  write(DRAFT_PREFIX + id, null);
}

export function loadLastPlace(): Place | null {
  const stored = read(LAST_KEY);
  if (typeof stored?.id !== "string") return null;
  if (stored.kind === "draft") return { kind: "draft", id: stored.id };
  if (!isRecord(stored.settings)) return null;
  return { kind: "example", id: stored.id, settings: { ...DEFAULT_SETTINGS, ...validSettings(stored.settings) } };
}

export function saveLastPlace(place: Place): void {
  write(LAST_KEY, place);
}

export function loadTheme(): Theme | null {
  const theme = read(THEME_KEY)?.theme;
  return theme === "light" || theme === "dark" ? theme : null;
}

/** `null` follows the system. */
export function saveTheme(theme: Theme | null): void {
  write(THEME_KEY, theme && { theme });
}
