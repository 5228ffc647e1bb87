import type { BuiltinName } from './table.js';

export type Comparison = 'lt' | 'le' | 'gt' | 'ge' | 'eq' | 'ne';

type Table = Readonly<Record<Comparison, Comparison> & Partial<Record<BuiltinName, Comparison>>>;

/** What holds when a comparison fails, unless an operand is NaN. */
export const OPPOSITES: Table = { lt: 'ge', le: 'gt', gt: 'le', ge: 'lt', eq: 'ne', ne: 'eq' };

/** What gives the same answer with its operands swapped. */
export const MIRRORS: Table = { lt: 'gt', le: 'ge', gt: 'lt', ge: 'le', eq: 'eq', ne: 'ne' };
