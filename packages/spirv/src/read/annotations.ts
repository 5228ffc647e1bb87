/** Names and decorations, which come before what they describe. */

import { TupleMap } from '@mordant/ir';
import { decodeString } from '../binary.js';
import { Decoration, Op } from '../grammar.js';
import { HARMLESS_DECORATIONS, UNSUPPORTED_DECORATIONS } from './features.js';
import { IdTable, unsupported, type RawInstruction } from './stream.js';

const KNOWN_DECORATIONS = new Set<number>([...Object.values(Decoration), ...HARMLESS_DECORATIONS]);

/** With a value of zero, these decorations only state the default. */
const [COMPONENT, INDEX] = [31, 32];

export class Annotations {
  readonly names = new IdTable<string>('named');
  private readonly relaxed = new Set<number>();
  private readonly precise = new Set<number>();
  private readonly memberNames = new TupleMap<string>();
  /** By id and decoration, or by a struct's id, member and decoration. */
  private readonly decorations = new TupleMap<number>();

  /** `rename` may return an empty string, which means no name. */
  constructor(private readonly rename: (name: string) => string = (name) => name) {}

  read({ opcode, operands }: RawInstruction): void {
    const [id = 0, second = 0, third = 0] = operands;
    switch (opcode) {
      case Op.Name: {
        const name = this.rename(decodeString(operands, 1));
        return void (name && this.names.set(id, name));
      }
      case Op.MemberName:
        return void this.memberNames.add([id, second], this.rename(decodeString(operands, 2)));
      case Op.Decorate:
        if (second === Decoration.RelaxedPrecision) return void this.relaxed.add(id);
        if (second === Decoration.NoContraction) return void this.precise.add(id);
        return void this.decorations.add([id, checkDecoration(second, third)], third);
      default:
        return void this.decorations.add([id, second, checkDecoration(third, operands[3])], operands[3] ?? 0);
    }
  }

  isRelaxed(id: number | undefined): boolean {
    return this.relaxed.has(id ?? 0);
  }

  isPrecise(id: number | undefined): boolean {
    return this.precise.has(id ?? 0);
  }

  memberName(struct: number, index: number): string | undefined {
    return this.memberNames.get([struct, index]) || undefined;
  }

  /** `target` is an id, or a struct's id and a member. A decoration that has no operand gives 0. */
  decoration(target: readonly number[], decoration: number): number | undefined {
    return this.decorations.get([...target, decoration]);
  }

  has(target: readonly number[], decoration: number): boolean {
    return this.decoration(target, decoration) !== undefined;
  }
}

/** A decoration can change what a program means, so an unknown one cannot be ignored. */
function checkDecoration(decoration: number, operand: number | undefined): number {
  const isIdle = (decoration === COMPONENT || decoration === INDEX) && operand === 0;
  if (isIdle || KNOWN_DECORATIONS.has(decoration)) return decoration;
  return unsupported(UNSUPPORTED_DECORATIONS[decoration] ?? `decoration ${decoration}`);
}
