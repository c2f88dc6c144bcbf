import { computed, effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Diagnostic, Label, Language, Span } from "../api/types";
import { type Marker, SourceView } from "../editor/source-view";
import type { Session } from "../session/session";
import { type Playground, usePlayground } from "../ui/context";
import { Icon } from "../ui/Icon";
import { Prose } from "../ui/Prose";
import { sentence } from "../ui/words";
import { LoopPicker } from "./LoopPicker";
import { PaneFrame } from "./PaneFrame";

const SEVERITIES = { error: "error", warning: "warning", note: "info" } as const;
const TONES = { error: "bad", warning: "warn", note: "muted" } as const;
const MAX_LISTED = 50;

function markersOf(
  note: { span?: Span | undefined; message: string; labels: Label[] },
  severity: Marker["severity"],
): Marker[] {
  const main = note.span ? [{ ...note.span, severity, message: sentence(note.message) }] : [];
  const others = note.labels.map(
    ({ span, message }) =>
      ({ ...span, severity: severity === "warning" ? severity : "info", message: sentence(message) }) as const,
  );
  return [...main, ...others];
}

/** `null` while the engine has not read the text yet; the editor moves the old markers along meanwhile. */
function markers(session: Session): Marker[] | null {
  const program = session.program.value;
  if (program?.input.source !== session.source.value) return null;
  const missed = session.current.value?.report.remarks.filter((remark) => remark.kind === "missed") ?? [];
  return [
    ...program.info.diagnostics.flatMap((diagnostic) => markersOf(diagnostic, SEVERITIES[diagnostic.severity])),
    ...missed.flatMap((remark) => markersOf(remark, "warning")),
  ];
}

function languageOf(session: Session): Language {
  const chosen = session.settings.value.language;
  return chosen === "auto" ? (session.program.value?.info.language ?? "c") : chosen;
}

function connect(parent: HTMLElement, { session, links, readOnly, goTo, embedded }: Playground): () => void {
  const editor = new SourceView(
    parent,
    {
      edit: (source) => session.edit(source),
      hover: (offset) => links.hover(offset === null ? null : links.inSource(offset)),
      select: (offset) => links.select(offset === null ? null : links.inSource(offset)),
    },
    !embedded,
  );
  const language = computed(() => languageOf(session));
  const wrap = computed(() => session.settings.value.wrapLines);
  const shownFunction = computed(
    () => session.result.value && `${session.result.value.document} ${session.result.value.report.function}`,
  );
  let loaded: number | undefined;
  let marked: string | undefined;
  const effects = [
    effect(() => {
      if (loaded === session.document.value) editor.replace(session.source.value);
      else {
        editor.load(session.source.value);
        marked = undefined;
      }
      loaded = session.document.value;
      const next = markers(session);
      const key = next ? JSON.stringify(next) : undefined;
      if (next && key !== marked) editor.mark(next);
      marked = key;
    }),
    effect(() => editor.setMode({ language: language.value, readOnly: readOnly.value, wrap: wrap.value })),
    effect(() => {
      const focus = links.focus.value;
      editor.highlight(focus?.source ? [focus.source] : [], focus?.from !== "source");
    }),
    effect(() => {
      if (goTo.value) editor.goTo(goTo.value);
    }),
    effect(() => {
      const span = shownFunction.value ? session.current.peek()?.loop?.span : undefined;
      if (span && !parent.matches(":focus-within")) editor.reveal([span]);
    }),
  ];
  return () => {
    for (const stop of effects) stop();
    editor.destroy();
  };
}

function Diagnostics({ diagnostics }: { diagnostics: readonly Diagnostic[] }) {
  const { goTo } = usePlayground();
  if (diagnostics.length === 0) return null;
  return (
    <ul class="diagnostics" aria-label="Messages about the source">
      {diagnostics.slice(0, MAX_LISTED).map(({ severity, span, line, column, message }, index) => (
        <li key={index}>
          <Icon name={SEVERITIES[severity]} tone={TONES[severity]} />
          <span class="visually-hidden">{severity}</span>
          {span && (
            <button type="button" class="link" onClick={() => (goTo.value = { ...span })}>
              {line}:{column}
            </button>
          )}
          <span class="message">
            <Prose text={sentence(message)} />
          </span>
        </li>
      ))}
      {diagnostics.length > MAX_LISTED && <li class="muted">and {diagnostics.length - MAX_LISTED} more</li>}
    </ul>
  );
}

/** `note` goes under the editor. */
export function SourcePane({ note }: { note?: ComponentChildren }) {
  const playground = usePlayground();
  const { session, embedded } = playground;
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => (parent.current ? connect(parent.current, playground) : undefined), [playground]);
  const language = languageOf(session);
  const { showPrepared } = session.settings.value;
  const tools = !embedded && (
    <button
      type="button"
      class="button plain small"
      title="Show the scalar IR that the vectorizer starts from"
      aria-pressed={showPrepared}
      onClick={() => session.update({ showPrepared: !showPrepared })}
    >
      Prepared IR
    </button>
  );
  return (
    <PaneFrame
      title="Source"
      detail={language === "c" ? "C" : "LLVM IR"}
      tools={tools}
      text={() => session.source.peek()}
      extension={language === "c" ? "c" : "ll"}
    >
      <LoopPicker />
      <div class="code" ref={parent} />
      <Diagnostics diagnostics={session.program.value?.info.diagnostics ?? []} />
      {note}
    </PaneFrame>
  );
}
