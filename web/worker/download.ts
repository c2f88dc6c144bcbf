// Fetches and compiles the engine. The site serves it in two parts (see web/build/engine-plugin.ts); the package in one.

import { type Bytes, joinParts } from "./module-code";

export interface EngineFiles {
  readonly first: string;
  /** Absent when the first file is the whole engine. */
  readonly rest: string | undefined;
}

export interface CompiledEngine {
  readonly wasm: WebAssembly.Module;
  /** Whether it traps in the functions that are not downloaded yet. */
  readonly partial: boolean;
}

async function download(url: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

const bytesOf = async (response: Response): Promise<Bytes> => new Uint8Array(await response.arrayBuffer());

/** Runs `work` once, and again only after it has failed. */
function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= work().catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

export class EngineDownload {
  private wantsWhole = false;

  constructor(private readonly files: EngineFiles) {}

  /** The least engine that will do: the first part, until `complete` is called. */
  compiled(): Promise<CompiledEngine> {
    return this.wantsWhole ? this.whole() : this.starter();
  }

  /** Starts to fetch the rest. A failure shows when a worker next needs it. */
  complete(): void {
    this.wantsWhole = true;
    this.whole().catch(() => undefined);
  }

  private readonly first = once(async () => {
    const response = await download(this.files.first);
    // Not every static server knows the type, and streaming insists on it.
    const streams = response.headers.get("Content-Type") === "application/wasm";
    const [streamed, bytes] = await Promise.all([
      streams ? WebAssembly.compileStreaming(response.clone()) : undefined,
      bytesOf(response),
    ]);
    return { streamed, bytes };
  });

  private readonly starter = once(async () => {
    const { streamed, bytes } = await this.first();
    return { wasm: streamed ?? (await WebAssembly.compile(bytes)), partial: this.files.rest !== undefined };
  });

  private readonly whole = once(async () => {
    if (this.files.rest === undefined) return this.starter();
    const [{ bytes }, rest] = await Promise.all([this.first(), download(this.files.rest).then(bytesOf)]);
    return { wasm: await WebAssembly.compile(joinParts(bytes, rest)), partial: false };
  });
}
