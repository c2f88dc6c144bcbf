import { computed, effect, type ReadonlySignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Listing, ListingView, type Succession } from "../editor/listing-view";
import { counterparts, type Focus, type ListingName, paneOf } from "../session/links";
import type { Result } from "../session/session";
import { type Playground, usePlayground } from "../ui/context";

interface ListingEditorProps {
  name: ListingName;
  label: string;
  /** Something to show in place of the report's own pane. It has no links. */
  override?: ReadonlySignal<Listing | null>;
  hidden?: boolean;
}

function succession(before: Result | null, next: Result): Succession {
  if (before?.document !== next.document || before.report.function !== next.report.function) return "new";
  return before.input.source === next.input.source ? "step" : "edit";
}

function connect(
  parent: HTMLElement,
  { name, label, override }: ListingEditorProps,
  { session, links }: Playground,
): () => void {
  const view = new ListingView(parent, label, name === "vplan" ? "vplan" : "llvm", {
    hover: (line) => links.hover(line && !override?.peek() ? links.inListing(name, line) : null),
    select: (line) => links.select(line && !override?.peek() ? links.inListing(name, line) : null),
  });
  const folded = computed(() => name !== "ir" && session.settings.value.foldSkeleton);
  const wrapped = computed(() => session.settings.value.wrapLines);
  let shown: Result | null = null;
  let lit: Focus | null = null;
  const effects = [
    effect(() => view.setFolded(folded.value)),
    effect(() => view.setWrapped(wrapped.value)),
    effect(() => {
      const result = session.result.value;
      const focus = override?.value ? null : links.focus.value;
      if (!result) return;
      const pane = paneOf(result, name);
      view.show(override?.value ?? pane, succession(shown, result));
      if (focus || lit) {
        const own = name === "output" ? focus?.instruction : undefined;
        const ranges = own ? [own] : focus ? counterparts(pane, name, focus).map((item) => item.span) : [];
        // A slider step keeps the scroll position, even where that leaves the selection off screen.
        view.highlight(ranges, result === shown && focus?.from !== name);
      }
      shown = result;
      lit = focus;
    }),
  ];
  return () => {
    for (const stop of effects) stop();
    view.destroy();
  };
}

export function ListingEditor(props: ListingEditorProps) {
  const playground = usePlayground();
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? connect(parent.current, props, playground) : undefined), [playground]);
  return <div class="code" ref={parent} hidden={props.hidden} />;
}
