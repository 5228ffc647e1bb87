/** A run of instructions. A module is several of these, in the order that the specification fixes. */
export class Section {
  /** Signed, so that the engine keeps them as small integers. */
  readonly words: number[] = [];

  add(opcode: number, operands: readonly number[]): void {
    this.words.push(((operands.length + 1) << 16) | opcode);
    for (const operand of operands) this.words.push(operand | 0);
  }

  /** An instruction that has a result. */
  addResult(opcode: number, type: number, id: number, operands: readonly number[]): void {
    this.words.push(((operands.length + 3) << 16) | opcode, type, id);
    for (const operand of operands) this.words.push(operand | 0);
  }
}
