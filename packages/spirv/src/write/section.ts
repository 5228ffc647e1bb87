/** A run of instructions. A module is several of these, in the order that the specification fixes. */
export class Section {
  readonly words: number[] = [];

  add(opcode: number, operands: readonly number[]): void {
    this.words.push(((operands.length + 1) << 16) | opcode);
    for (const operand of operands) this.words.push(operand);
  }
}
