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

/** What a value inherits from those that merge into it. */
interface Legacy {
  readonly origins: Set<Origin>;
  name: string | undefined;
}

/** Replaces each value, samples included, with an equal one that has already been computed on every path to it. */
export function mergeValues(body: Block, numbers = new ValueNumbers(body)): Block {
  if (!numbers.hasRepeats) return body;
  const { leaders, legacies } = findMerges(body, numbers);
  if (leaders.size === 0) return body;
  return rewrite(body, (instruction, rewriter, original) => {
    const leader = leaders.get(original);
    if (leader) return rewriter.resolve(leader);
    const legacy = legacies.get(original);
    if (!legacy) return rewriter.keep(instruction);
    return rewriter.emit(revise(instruction, { origins: [...legacy.origins], name: legacy.name }));
  });
}

interface Merges {
  /** For each repeated value, the first that equals it and is visible from it. */
  readonly leaders: InstructionMap<Instruction>;
  readonly legacies: InstructionMap<Legacy>;
}

function findMerges(body: Block, numbers: ValueNumbers): Merges {
  const merges: Merges = { leaders: new InstructionMap(), legacies: new InstructionMap() };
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

function addMerge({ leaders, legacies }: Merges, repeat: Instruction, leader: Instruction): void {
  const legacy = legacies.get(leader) ?? { origins: new Set(leader.origins), name: leader.name };
  for (const origin of repeat.origins) legacy.origins.add(origin);
  legacy.name ??= repeat.name;
  legacies.set(leader, legacy);
  leaders.set(repeat, leader);
}
