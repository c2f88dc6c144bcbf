// Which blocks of the skeleton are folded down to their labels. Folds go by block name, so they outlast a slider step.

import type { Block } from "../api/types";

export class Folds {
  /** A block held open because it has what the user points at or searches for. */
  peek: string | null = null;
  private foldSkeleton = false;
  /** The blocks that the user has opened or closed against the rule. */
  private readonly toggled = new Set<string>();

  reset(foldSkeleton = this.foldSkeleton): void {
    this.foldSkeleton = foldSkeleton;
    this.toggled.clear();
    this.peek = null;
  }

  /** Closes a block that shows as open, and opens one that shows as closed. */
  toggle(block: Block): void {
    const held = this.isFolded(block) && block.name === this.peek;
    if (!held && !this.toggled.delete(block.name)) this.toggled.add(block.name);
    this.peek = null;
  }

  /** Whether it is folded when nothing holds it open. */
  isFolded(block: Block): boolean {
    return block.skeleton && this.foldSkeleton !== this.toggled.has(block.name);
  }

  isClosed(block: Block): boolean {
    return this.isFolded(block) && block.name !== this.peek;
  }
}
