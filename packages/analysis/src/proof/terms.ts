/** Values and conditions as graphs that can be compared between two builds of one material. */

export interface Term {
  readonly label: string;
  /** Loops make cycles, so parts may be added after the term is made. */
  readonly parts: Term[];
  /** Equal terms have equal hashes. That gives the operands of a commutative operation one order in both builds. */
  readonly hash: number;
  /** A parameter's name or a constant's value, for showing a switch setting. */
  readonly text?: string | undefined;
  readonly isToggle?: boolean;
}

export function term(label: string, ...parts: Term[]): Term {
  let hash = 0;
  for (let index = 0; index < label.length; index++) hash = (Math.imul(hash, 31) + label.charCodeAt(index)) | 0;
  for (const part of parts) hash = (Math.imul(hash, 0x01000193) + part.hash) | 0;
  return { label, parts, hash };
}

export const TRUE = term('true');

export const not = (operand: Term): Term => term('not bool', operand);

export const and = (a: Term, b: Term): Term => (a === TRUE ? b : b === TRUE ? a : term('and bool', a, b));

/**
 * Whether two terms are the same computation. A pair that is met again is assumed equal: in a cycle it stands for an
 * earlier iteration of a loop, so this is induction on the iterations.
 */
export function sameTerm(first: Term, second: Term): boolean {
  const assumed = new Map<Term, Set<Term>>();
  const pending: [Term, Term][] = [[first, second]];
  for (let pair = pending.pop(); pair; pair = pending.pop()) {
    const [a, b] = pair;
    if (a === b || assumed.get(a)?.has(b)) continue;
    if (a.label !== b.label || a.parts.length !== b.parts.length) return false;
    assumed.set(a, (assumed.get(a) ?? new Set<Term>()).add(b));
    a.parts.forEach((part, index) => pending.push([part, b.parts[index]!]));
  }
  return true;
}
