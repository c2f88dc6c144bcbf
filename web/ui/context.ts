import { type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Span } from "../api/types";
import { Links } from "../session/links";
import type { Session } from "../session/session";

/** What the parts of one playground share. */
export interface Playground {
  readonly session: Session;
  readonly links: Links;
  readonly readOnly: Signal<boolean>;
  /** Set to a place in the source to put the editor's cursor there. */
  readonly goTo: Signal<Span | null>;
  /** Whether it is a guest in someone's document, with fewer controls. */
  readonly embedded: boolean;
}

export function createPlayground(session: Session, embedded: boolean): Playground {
  return { session, links: new Links(session), readOnly: signal(false), goTo: signal(null), embedded };
}

export const PlaygroundContext = createContext<Playground | null>(null);

export function usePlayground(): Playground {
  const playground = useContext(PlaygroundContext);
  if (!playground) throw new Error("This component needs a PlaygroundContext.");
  return playground;
}
