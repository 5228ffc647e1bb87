/** A report's content, independent of its output format. All text here is plain, and each format escapes it. */

import type { Bound, Bounds } from '@mordant/analysis';
import type { SourcePosition } from '@mordant/ir';
import { displayPosition } from './text.js';

export interface Text {
  readonly text: string;
  readonly tone?: 'good' | 'bad' | undefined;
}

export interface Item extends Text {
  readonly details?: readonly string[];
}

export interface Table {
  readonly kind: 'table';
  readonly head: readonly string[];
  /** How many columns, from the left, hold names. The rest hold figures. */
  readonly nameColumns: number;
  readonly rows: readonly (readonly (Text | string)[])[];
}

export type Block =
  | Table
  | { readonly kind: 'heading' | 'note'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly Item[] };

export const toText = (cell: Text | string): Text => (typeof cell === 'string' ? { text: cell } : cell);

export const table = (head: readonly string[], nameColumns: number, rows: Table['rows']): Block[] =>
  rows.length === 0 ? [] : [{ kind: 'table', head, nameColumns, rows }];

/** With no content there is no heading either. */
export const section = (text: string, content: readonly Block[]): Block[] =>
  content.length === 0 ? [] : [{ kind: 'heading', text }, ...content];

export const list = (items: readonly Item[]): Block[] => (items.length === 0 ? [] : [{ kind: 'list', items }]);

export const spellBound = (bound: Bound | string): string => String(bound ?? 'any');

export const spellBounds = ({ min, max }: Bounds): string =>
  min === max ? String(min) : `${min} to ${spellBound(max)}`;

export const at = (position: SourcePosition | undefined): string => (position ? ` (${displayPosition(position)})` : '');

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;
