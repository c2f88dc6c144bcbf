// What the verdict says.

import type { Remark, RemarkCode } from "../api/types";
import { isEdited, UnusablePlan } from "../session/edited-plan";
import { asksForCompiler } from "../session/opening";
import { inForce } from "../session/options";
import { titleOf } from "../session/subject";
import { isPlans } from "../session/pasted-plans";
import type { Result } from "../session/result";
import type { Session } from "../session/session";
import { hasScalableVectors, isGpu } from "../state/targets";
import { count, factors, sentence } from "../text/words";
import { Refusal } from "../worker/host";
import type { IconName } from "./Icon";

const UNROLLED = "A short loop under `#pragma unroll` may have been unrolled in full.";

export interface Summary {
  readonly icon: IconName;
  readonly tone: string;
  readonly headline: string;
  /** Sentences, with code in backticks. Empty ones are left out. */
  readonly details: readonly string[];
}

/** The remarks that say why a factor is lower than asked. */
const LOWERINGS: readonly RemarkCode[] = ["VectorizationFactor", "InterleaveCount"];

function slicing({ report, info }: Result): string {
  const broken = report.slices.filter((phi) => phi.broken);
  if (broken.length > 0) {
    const slices = broken.reduce((sum, phi) => sum + phi.slices.length, 0);
    return `${count(broken.length, "large PHI")} sliced into ${slices}.`;
  }
  // On a CPU a whole PHI is no news.
  if (report.slices.length === 0 || !isGpu(info.target)) return "";
  return `${count(report.slices.length, "large PHI")} left whole.`;
}

/** Names the function and the loop on screen. */
function subjectOf({ report, loop, misnamed, info }: Result): string {
  if (report.function === undefined) return "";
  const name = `\`${titleOf(info, report.function)}\``;
  const inLoop = loop?.line === undefined ? `at \`${loop?.header}\` in ${name}` : `on line ${loop.line} of ${name}`;
  const place = loop && !loop.workItems && !isPlans(info) ? inLoop : `in ${name}`;
  return misnamed ? `${misnamed} You are seeing what is ${place}.` : sentence(place);
}

/** Why the loop did not get the factors that were asked for. */
function shortfalls(result: Result, remarks: readonly Remark[]): string[] {
  const { loop, info } = result;
  const settings = inForce(result.settings, info);
  const lostScale = settings.scalable && settings.vf !== "auto" && !hasScalableVectors(info.target);
  const unscaled = lostScale ? [`VF is fixed, as ${info.target} has no scalable vectors.`] : [];
  const lowered = (["vf", "uf"] as const).filter(
    (name) => settings[name] !== "auto" && settings[name] !== loop?.[name],
  );
  if (lowered.length === 0) return unscaled;
  const reasons = remarks.filter(({ code }) => LOWERINGS.includes(code)).map(({ message }) => sentence(message));
  const asked = lowered.map((name) => `${name.toUpperCase()} ${settings[name]}`).join(" and ");
  return [...unscaled, ...(reasons.length > 0 ? reasons : [`Lowered from ${asked}.`])];
}

/** Nothing ran on pasted plans. The first remark says so, and which of them is on screen. */
function summarizePlans(result: Result): Summary {
  const { remarks, vplan } = result.report;
  const told = remarks.filter(({ code }, index) => index === 0 || (vplan.text === "" && code === "PastedDecision"));
  const details = [subjectOf(result), ...told.map(({ message }) => sentence(message))];
  return { icon: "info", tone: "accent", headline: "LLVM's own plans", details };
}

function summarizeResult(result: Result): Summary {
  if (isPlans(result.info)) return summarizePlans(result);
  const { report, loop, info } = result;
  const remarks = report.remarks.filter((remark) => remark.loop === report.loop);
  if (!loop?.vectorized) {
    const missed = remarks.find((remark) => remark.kind === "missed");
    const reason = missed ? sentence(missed.message.replace(/^(loop|work-items) not vectorized: /, "")) : "";
    const details = [subjectOf(result), reason, slicing(result)];
    const refusal = loop?.workItems ? "Not vectorized across work-items" : "Not vectorized";
    if (loop) return { icon: "stopCircle", tone: "warn", headline: refusal, details };
    const headline = report.function === undefined ? "No function yet" : "No loop to vectorize";
    const unrolled = /#\s*pragma\s+unroll/.test(result.input.source) ? UNROLLED : "";
    return { icon: "info", tone: "muted", headline, details: [...details, unrolled] };
  }
  const verb = loop.vf === 1 && !loop.scalable ? "Interleaved" : "Vectorized";
  const across = loop.workItems ? " across work-items" : "";
  const details = [
    subjectOf(result),
    loop.launch === undefined ? "" : sentence(loop.launch),
    report.nest.steps.length > 0 && !loop.workItems ? "The function's loops were reshaped first." : "",
    isEdited(result) ? "The plan is edited." : "",
    result.options.skip ? `${count(result.options.skip.length, "transform")} switched off.` : "",
    ...shortfalls(result, remarks),
    loop.conditions.length > 0 ? `The vector loop runs only if ${loop.conditions.join(", and ")}.` : "",
    slicing(result),
    remarks.some((remark) => remark.kind === "beyondLlvm") ? `Goes beyond LLVM 22 on ${info.target}.` : "",
  ];
  return { icon: "checkCircle", tone: "good", headline: `${verb}${across} at ${factors(loop)}`, details };
}

const waiting = (headline: string): Summary => ({ icon: "info", tone: "muted", headline, details: [] });
const failed = (headline: string, ...details: string[]): Summary => ({ icon: "error", tone: "bad", headline, details });

/** When the engine is `slow`, the last result's verdict gives way, as it is not about what the user now sees. */
export function summarize(session: Session, slow: boolean): Summary {
  if (session.awaitsEngine.value) return waiting("Loading the engine…");
  const clang = session.clang.value.state.value.kind;
  const command = session.program.value?.info.command;
  if (clang === "loading" && (slow || command?.promising)) return waiting("Loading clang…");
  if (slow) return waiting("Working…");
  const failure = session.failure.value;
  if (failure instanceof UnusablePlan) return failed("The edited plan cannot be used", sentence(failure.message));
  if (failure instanceof Refusal) return failed("Refused", sentence(failure.message));
  if (failure) return failed("No result", failure.message, "Your text is unchanged.");
  const isDeclined = session.program.value?.info.diagnostics.some(asksForCompiler);
  if (command && isDeclined && clang !== "ready") return waiting(`This source needs ${command.program}`);
  const errors = session.program.value?.info.diagnostics.filter(({ severity }) => severity === "error") ?? [];
  if (errors[0]) {
    const { line, message } = errors[0];
    const place = line === undefined ? "" : `Line ${line}:`;
    return failed(count(errors.length, "error"), place, sentence(message.split("\n")[0] ?? ""));
  }
  const result = session.result.value;
  return result ? summarizeResult(result) : waiting("Working…");
}
