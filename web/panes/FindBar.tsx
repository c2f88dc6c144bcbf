import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ListingView } from "../listing/listing-view";
import { type Direction, patternOf, type Query } from "../listing/search";
import { usePlayground } from "../ui/context";
import { IconButton } from "../ui/controls";

const SWITCHES = [
  ["matchCase", "Aa", "Match case"],
  ["wholeWord", "“w”", "Whole word"],
  ["regex", ".*", "Regular expression"],
] as const;

/** What the user last asked of the search by keyboard. Each press is a new object. */
export interface FindRequest {
  readonly action: "open" | "next" | "previous";
}

export function findRequestOf(event: KeyboardEvent): FindRequest | null {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
  if (key === "f") return { action: "open" };
  return key === "g" || event.key === "F3" ? { action: event.shiftKey ? "previous" : "next" } : null;
}

export function FindBar({ view, request, onClose }: { view: ListingView; request: FindRequest; onClose(): void }) {
  const result = usePlayground().session.result.value;
  const input = useRef<HTMLInputElement>(null);
  const [query, setQuery] = useState<Query>({ text: "", matchCase: false, wholeWord: false, regex: false });
  const [outcome, setOutcome] = useState({ words: "", result });

  function find(next: Query, direction: Direction) {
    const pattern = patternOf(next);
    const { index, total } = view.find(pattern, direction);
    const missing = pattern ? "No match" : next.text && "Not valid";
    setQuery(next);
    setOutcome({ words: total > 0 ? `${index + 1} of ${total}` : missing, result });
  }
  useLayoutEffect(() => {
    if (request.action !== "open" && query.text) return find(query, request.action);
    const selected = view.selectedText;
    const text = /^.{1,100}$/.test(selected) && !query.regex ? selected : query.text;
    find({ ...query, text }, "here");
    if (!input.current) return;
    input.current.value = text;
    input.current.focus();
    input.current.select();
  }, [request]);

  return (
    <div class="pane-bar find-bar" role="search">
      <input
        ref={input}
        class="input"
        aria-label="Find"
        placeholder="Find"
        spellcheck={false}
        value={query.text}
        onInput={(event) => find({ ...query, text: event.currentTarget.value }, "here")}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          find(query, event.shiftKey ? "previous" : "next");
        }}
      />
      <span class="muted" aria-live="polite">
        {outcome.result === result && outcome.words}
      </span>
      {SWITCHES.map(([name, text, label]) => (
        <button
          key={name}
          type="button"
          class="button plain small"
          title={label}
          aria-label={label}
          aria-pressed={query[name]}
          onClick={() => find({ ...query, [name]: !query[name] }, "here")}
        >
          {text}
        </button>
      ))}
      <IconButton icon="left" label="Previous match" onClick={() => find(query, "previous")} />
      <IconButton icon="right" label="Next match" onClick={() => find(query, "next")} />
      <IconButton icon="close" label="Close the search" onClick={onClose} />
    </div>
  );
}
