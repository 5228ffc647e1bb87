import { decodeString } from '../binary.js';
import { HEADER_WORDS, Op } from '../grammar.js';
import { splitInstructions, type RawInstruction } from '../read/stream.js';

/**
 * Replaces each call of the named function with an `OpLine` for the line in its argument. The first one in a function
 * also covers the code before it, such as the loads of an entry point's inputs.
 */
export function callsToLines(words: Uint32Array, name: string): Uint32Array {
  const instructions = splitInstructions({ words, origins: new Map() });
  const operandsOf = (wanted: number): RawInstruction['operands'][] =>
    instructions.filter(({ opcode }) => opcode === wanted).map(({ operands }) => operands);
  const marker = operandsOf(Op.Name).find((operands) => decodeString(operands, 1) === name)?.[0];
  const constants = new Map(operandsOf(Op.Constant).map(([, id, value]) => [id, value]));

  const result = [...words.subarray(0, HEADER_WORDS)];
  const add = (opcode: number, operands: readonly number[]): void => {
    result.push(((operands.length + 1) << 16) | opcode);
    for (const operand of operands) result.push(operand);
  };
  let firstLineAt: number | undefined;
  for (const { opcode, operands } of instructions) {
    if (opcode === Op.Function) {
      firstLineAt = result.length + 2;
      add(Op.Line, [0, 1, 0]);
    }
    const line = opcode === Op.FunctionCall && operands[2] === marker ? constants.get(operands[3]) : undefined;
    if (line === undefined) {
      add(opcode, operands);
      continue;
    }
    add(Op.Line, [0, line, 0]);
    if (firstLineAt !== undefined) result[firstLineAt] = line;
    firstLineAt = undefined;
  }
  return Uint32Array.from(result);
}
