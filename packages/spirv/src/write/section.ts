/** A run of instructions. A module is several of these, in the order that the specification fixes. */
export class Section {
  /** The words are signed, so that the JavaScript engine keeps them as small integers. */
  readonly words: number[] = [];

  add(opcode: number, operands: readonly number[]): void {
    this.words.push(((operands.length + 1) << 16) | opcode);
    this.append(operands);
  }

  /** An instruction that has a result. */
  addResult(opcode: number, type: number, id: number, operands: readonly number[]): void {
    this.words.push(((operands.length + 3) << 16) | opcode, type, id);
    this.append(operands);
  }

  private append(operands: readonly number[]): void {
    for (let index = 0; index < operands.length; index++) this.words.push(operands[index]! | 0);
  }
}
