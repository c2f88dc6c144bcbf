// Runs the engine, with one open program for each client. The host sends a call only when the last is answered.

import { type Engine, start } from "../api/engine";
import { VplayError } from "../api/error";
import type { Program } from "../api/program";
import type { Reply, Request } from "./protocol";

const programs = new Map<number, Program>();
let engine: Promise<Engine> | undefined;

function close(client: number): void {
  programs.get(client)?.dispose();
  programs.delete(client);
}

async function answer({ client, open, method, args }: Request & { kind: "call" }): Promise<unknown> {
  const started = await engine;
  if (open && started) {
    close(client);
    programs.set(client, started.open(open.source, open.options));
  }
  const program = programs.get(client);
  if (!program) throw new Error("no program is open");
  if (method === "decode") return started?.decode(args[0] as Uint8Array);
  if (method !== "info") return Reflect.apply(program[method], program, args);
  const { valid, language, target, diagnostics, functions } = program;
  return { valid, language, target, diagnostics, functions };
}

function reply(message: Reply): void {
  postMessage(message);
}

addEventListener("message", ({ data: request }: MessageEvent<Request>) => {
  if (request.kind === "start") engine = start(() => request.wasm);
  else if (request.kind === "close") close(request.client);
  else {
    answer(request).then(
      (value) => reply({ kind: "answered", value }),
      (error: unknown) =>
        reply(
          error instanceof VplayError
            ? { kind: "refused", message: error.message }
            : { kind: "crashed", message: String(error) },
        ),
    );
  }
});
