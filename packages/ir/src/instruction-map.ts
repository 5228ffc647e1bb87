/**
 * Where passes and analyses keep what they know about each instruction. The built-in `Map` calls out of compiled code
 * for every lookup and has to give each new key a hash, which came to a sixth of a build. These hash by serial number.
 * Neither can be iterated, so serial numbers never decide an order.
 */

import { serialOf } from './allocate.js';
import { isInstruction, type Instruction, type Value } from './instructions.js';

const INITIAL_BITS = 5;

/** 2^32 over the golden ratio, which spreads consecutive numbers evenly (Knuth, volume 3, section 6.4). */
const SPREAD = 0x9e3779b9 | 0;

const emptyCells = (bits: number): unknown[] => Array<unknown>(2 << bits);

export class InstructionMap<T> {
  size = 0;
  private bits = INITIAL_BITS;
  /** Open addressing, at most three quarters full. Each key is followed by its entry. */
  private cells = emptyCells(INITIAL_BITS);

  /** Constants and parameters have no entry. */
  get(value: Value): T | undefined {
    return isInstruction(value) ? (this.cells[this.cellOf(value) + 1] as T | undefined) : undefined;
  }

  has(value: Value): boolean {
    return isInstruction(value) && this.cells[this.cellOf(value)] !== undefined;
  }

  set(instruction: Instruction, entry: T): void {
    const cell = this.cellOf(instruction);
    this.cells[cell + 1] = entry;
    if (this.cells[cell] !== undefined) return;
    this.cells[cell] = instruction;
    if (++this.size > 3 << (this.bits - 2)) this.grow();
  }

  /** Where the instruction is, or else where it would go. */
  private cellOf(instruction: Instruction): number {
    const { cells } = this;
    let cell = (Math.imul(serialOf(instruction), SPREAD) >>> (32 - this.bits)) << 1;
    while (cells[cell] !== undefined && cells[cell] !== instruction) cell = (cell + 2) & (cells.length - 1);
    return cell;
  }

  private grow(): void {
    const old = this.cells;
    this.bits += 2;
    this.cells = emptyCells(this.bits);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === undefined) continue;
      const to = this.cellOf(old[from] as Instruction);
      this.cells[to] = old[from];
      this.cells[to + 1] = old[from + 1];
    }
  }
}

export class InstructionSet extends InstructionMap<true> {
  add(instruction: Instruction): void {
    this.set(instruction, true);
  }
}
