// The one line that says what became of the loop, and what would help.

import type { ComponentChildren } from "preact";
import type { Fix } from "../api/types";
import { useBackground } from "../session/background";
import type { Result, Session } from "../session/session";
import { Refusal } from "../worker/host";
import { usePlayground } from "./context";
import { Icon, type IconName } from "./Icon";
import { count, factors, sentence } from "./words";

interface Summary {
  readonly icon: IconName;
  readonly tone: string;
  readonly headline: string;
  readonly detail: string;
}

function slicing({ report }: Result): string {
  const broken = report.slices.filter((phi) => phi.broken);
  if (broken.length === 0)
    return report.slices.length > 0 ? `${count(report.slices.length, "large PHI")} left whole.` : "";
  return `${count(broken.length, "large PHI")} sliced into ${broken.reduce((sum, phi) => sum + phi.slices.length, 0)}.`;
}

function summarizeResult(result: Result): Summary {
  const { report, loop, settings, info } = result;
  const remarks = report.remarks.filter((remark) => remark.loop === report.loop);
  const missed = remarks.find((remark) => remark.kind === "missed");
  const reason = missed ? sentence(missed.message.replace(/^loop not vectorized: /, "")) : "";
  if (!loop) {
    const headline = report.function === undefined ? "No function yet" : "No loop to vectorize";
    return { icon: "info", tone: "muted", headline, detail: `${reason} ${slicing(result)}` };
  }
  if (!loop.vectorized)
    return { icon: "stopCircle", tone: "warn", headline: "Not vectorized", detail: `${reason} ${slicing(result)}` };
  const lowered = (["vf", "uf"] as const).filter((name) => settings[name] !== "auto" && settings[name] !== loop[name]);
  const details = [
    lowered.length > 0 &&
      `Lowered from ${lowered.map((name) => `${name.toUpperCase()} ${settings[name]}`).join(" and ")}.`,
    slicing(result),
    remarks.some((remark) => remark.kind === "beyondLlvm") && `Goes beyond LLVM 22 on ${info.target}.`,
  ];
  const verb = loop.vf === 1 && !loop.scalable ? "Interleaved" : "Vectorized";
  return {
    icon: "checkCircle",
    tone: "good",
    headline: `${verb} at ${factors(loop)}`,
    detail: details.filter(Boolean).join(" "),
  };
}

function summarize(session: Session): Summary {
  const failure = session.failure.value;
  if (failure instanceof Refusal)
    return { icon: "error", tone: "bad", headline: "Refused", detail: sentence(failure.message) };
  if (failure)
    return { icon: "error", tone: "bad", headline: "No result", detail: `${failure.message} Your text is unchanged.` };
  const errors = session.program.value?.info.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  if (errors[0]) {
    const { line, message } = errors[0];
    const detail = `${line === undefined ? "" : `Line ${line}: `}${sentence(message.split("\n")[0] ?? "")}`;
    return { icon: "error", tone: "bad", headline: count(errors.length, "error"), detail };
  }
  const result = session.result.value;
  return result
    ? summarizeResult(result)
    : { icon: "info", tone: "muted", headline: "Loading the engine…", detail: "" };
}

export function Verdict({ children }: { children?: ComponentChildren }) {
  const { session } = usePlayground();
  const { icon, tone, headline, detail } = summarize(session);
  const failure = session.failure.value;
  return (
    <div class="verdict" data-busy={session.busy.value}>
      <Icon name={icon} tone={tone} />
      <p role="status">
        <strong>{headline}</strong> <span>{detail.trim()}</span>
      </p>
      {failure && !(failure instanceof Refusal) && (
        <button type="button" class="button small" onClick={() => void session.refresh()}>
          Try again
        </button>
      )}
      {children}
    </div>
  );
}

export function Fixes() {
  const { session, readOnly } = usePlayground();
  const result = session.current.value;
  const scalar = result?.loop && !result.loop.vectorized ? result : null;
  const tried = useBackground<Fix[]>(session, scalar, scalar?.options, (ask, { options }) => ask("fixes", options));
  const fixes = (tried.done ? (tried.value ?? []) : []).filter((fix) => !readOnly.value || fix.edits.length === 0);
  const applied = session.appliedFix.value;
  if (!applied && fixes.length === 0) return null;
  return (
    <ul class="fixes" aria-label="Fixes">
      {applied && (
        <li>
          <button type="button" class="button small" onClick={() => session.undoFix()}>
            <Icon name="undo" />
            Undo
          </button>
          <p>
            <strong>Applied: {applied.fix.title}.</strong> {sentence(applied.fix.promise)}
          </p>
        </li>
      )}
      {fixes.map((fix) => (
        <li key={fix.title}>
          <button type="button" class="button small primary" onClick={() => session.applyFix(fix)}>
            <Icon name="fix" />
            {fix.title}
          </button>
          <p>{sentence(fix.promise)}</p>
        </li>
      ))}
    </ul>
  );
}
