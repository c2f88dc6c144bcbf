// What the loader and the playground that it fetches know of each other. Types only, so that they share no code.

/** The `detail` of the element's `change` event. */
export interface ChangeDetail {
  /** The text in the editor. */
  readonly source: string;
  /** The attributes that would give the present settings, less those at their default. */
  readonly attributes: Readonly<Record<string, string>>;
}

export interface Mounted {
  setAttribute(name: string, value: string | undefined): void;
  setSource(source: string): void;
  unmount(): void;
}

export interface MountListener {
  /** The user has changed something. `settingNames` lists every attribute that `detail.attributes` speaks for. */
  change(detail: ChangeDetail, settingNames: readonly string[]): void;
}
