// A plan's graph with everything in its place. Lengths are in pixels at natural size.

import type { Graph, GraphRegion } from "../../api/types";

export const LINE_HEIGHT = 18;
export const HEADER_HEIGHT = 26;
export const PADDING = 10;

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface BlockShape extends Box {
  readonly id: number;
  readonly name: string;
  readonly lines: readonly { readonly recipe: number; readonly text: string }[];
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  readonly blocks: readonly BlockShape[];
  readonly regions: readonly (Box & GraphRegion)[];
  readonly edges: readonly { readonly points: readonly Point[]; readonly label: string }[];
}

export interface LayoutRequest {
  readonly graph: Graph;
  /** Leaves out the recipes of blocks outside the loop. */
  readonly foldSkeleton: boolean;
}
