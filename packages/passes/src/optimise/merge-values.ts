import {
  InstructionMap,
  isStructured,
  revise,
  rewrite,
  VOID,
  type Block,
  type Instruction,
  type Origin,
} from '@mordant/ir';
import { ValueNumbers } from '../analyses/value-numbers.js';

/** The origins and the name that a value inherits from its duplicates. */
interface Inherited {
  readonly origins: Set<Origin>;
  name: string | undefined;
}

/** Common subexpression elimination: replaces each value, samples included, with an equal one that dominates it. */
export function mergeValues(body: Block, numbers = new ValueNumbers(body)): Block {
  if (!numbers.hasRepeats) return body;
  const { leaders, inheritances } = findMerges(body, numbers);
  if (leaders.size === 0) return body;
  return rewrite(body, (instruction, rewriter, original) => {
    const leader = leaders.get(original);
    if (leader) return rewriter.resolve(leader);
    const inherited = inheritances.get(original);
    if (!inherited) return rewriter.keep(instruction);
    return rewriter.emit(revise(instruction, { origins: [...inherited.origins], name: inherited.name }));
  });
}

interface Merges {
  /** For each repeated value, the first equal value that dominates it. */
  readonly leaders: InstructionMap<Instruction>;
  readonly inheritances: InstructionMap<Inherited>;
}

function findMerges(body: Block, numbers: ValueNumbers): Merges {
  const merges: Merges = { leaders: new InstructionMap(), inheritances: new InstructionMap() };
  const visible = Array<Instruction | undefined>(numbers.count);
  const visit = (block: Block): void => {
    const added: number[] = [];
    for (const instruction of block) {
      if (isStructured(instruction)) instruction.blocks.forEach(visit);
      if (instruction.type === VOID) continue;
      const number = numbers.of(instruction);
      const leader = visible[number];
      if (leader) addMerge(merges, instruction, leader);
      else added.push(number);
      visible[number] = leader ?? instruction;
    }
    for (const number of added) visible[number] = undefined;
  };
  visit(body);
  return merges;
}

function addMerge({ leaders, inheritances }: Merges, repeat: Instruction, leader: Instruction): void {
  const inherited = inheritances.get(leader) ?? { origins: new Set(leader.origins), name: leader.name };
  for (const origin of repeat.origins) inherited.origins.add(origin);
  inherited.name ??= repeat.name;
  inheritances.set(leader, inherited);
  leaders.set(repeat, leader);
}
