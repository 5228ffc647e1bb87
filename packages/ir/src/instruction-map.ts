/**
 * Where passes and analyses keep what they know about each instruction. The built-in `Map` has to hash each key, and
 * to move them all as it grows, which came to a sixth of a build. These are arrays, indexed by serial number. Neither
 * can be iterated, so serial numbers never decide an order.
 */

import { serialOf } from './allocate.js';
import { isInstruction, type Instruction, type Value } from './instructions.js';

/** A body's instructions come in runs, one from each pass that made some. Only the pages that they touch exist. */
const PAGE_BITS = 5;
const PAGE_SIZE = 1 << PAGE_BITS;

/** Pages before a map's first key take the odd indices, and later pages the even ones, so it can grow both ways. */
function pageAt(distance: number): number {
  const page = distance >> PAGE_BITS;
  return page < 0 ? -2 * page - 1 : 2 * page;
}

export class InstructionMap<T extends NonNullable<unknown> | null> {
  size = 0;
  /** The serial number of the first key. */
  private origin = 0;
  private readonly pages: ((T | undefined)[] | undefined)[] = [];

  /** Constants and parameters have no entry. */
  get(value: Value): T | undefined {
    if (!isInstruction(value)) return undefined;
    const distance = serialOf(value) - this.origin;
    return this.pages[pageAt(distance)]?.[distance & (PAGE_SIZE - 1)];
  }

  has(value: Value): boolean {
    return this.get(value) !== undefined;
  }

  set(instruction: Instruction, entry: T): void {
    if (this.size === 0) this.origin = serialOf(instruction);
    const distance = serialOf(instruction) - this.origin;
    const page = (this.pages[pageAt(distance)] ??= Array<T | undefined>(PAGE_SIZE));
    if (page[distance & (PAGE_SIZE - 1)] === undefined) this.size++;
    page[distance & (PAGE_SIZE - 1)] = entry;
  }
}

export class InstructionSet extends InstructionMap<true> {
  add(instruction: Instruction): void {
    this.set(instruction, true);
  }
}
