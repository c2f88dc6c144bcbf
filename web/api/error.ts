import type { ErrorKind } from "./types.js";

/** A refused request. The engine stays usable; after any other exception from it, it may not. */
export class VplayError extends Error {
  override readonly name = "VplayError";
  /** Whether the source or the options are at fault. */
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string) {
    super(message);
    this.kind = kind;
  }
}

/** Calls the engine, and turns its refusals into `VplayError`s. */
export function request<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    if (error instanceof Error && "kind" in error) throw new VplayError(error.kind as ErrorKind, error.message);
    throw error;
  }
}
