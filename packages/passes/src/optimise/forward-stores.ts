import {
  isStructured,
  partCount,
  partType,
  storedValue,
  variablesStoredIn,
  type Builder,
  type Rewriter,
  type Rule,
  type Structured,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';

/**
 * Store-to-load forwarding, as a rule for one body: each load of a local becomes the value last stored to it, wherever
 * that is the same on every path.
 */
export function forwardStores(known = new Map<Variable, Value | undefined>()): Rule {
  return (instruction, rewriter) => {
    if (instruction.op === 'load') {
      const whole = known.get(instruction.variable);
      return (whole && partAt(rewriter, whole, instruction.operands)) ?? rewriter.emit(instruction);
    }
    if (instruction.op === 'store') {
      const isWhole = instruction.operands.length === 1;
      known.set(instruction.variable, isWhole ? storedValue(instruction) : undefined);
    }
    return isStructured(instruction) ? forwardInto(instruction, rewriter, known) : rewriter.emit(instruction);
  };
}

function forwardInto(instruction: Structured, rewriter: Rewriter, known: Map<Variable, Value | undefined>): Value {
  const changing = [...variablesStoredIn(instruction)];
  // A later iteration of a loop sees what an earlier one stored.
  const onEntry = changing.map((variable) => (instruction.op === 'loop' ? undefined : known.get(variable)));
  const kept = rewriter.keepBlocks(instruction, (block) => {
    changing.forEach((variable, index) => known.set(variable, onEntry[index]));
    return rewriter.block(block);
  });
  for (const variable of changing) known.set(variable, undefined);
  return kept;
}

/** A computed index needs the variable, and a constant one that is out of range is left for the checks to report. */
function partAt(builder: Builder, whole: Value, path: readonly Value[]): Value | undefined {
  const indices = constantPath(whole.type, path);
  return indices?.reduce((part, index) => builder.extract(part, index), whole);
}

function constantPath(root: Type, path: readonly Value[]): number[] | undefined {
  const indices: number[] = [];
  let type = root;
  for (const index of path) {
    const position = index.op === 'constant' ? index.components[0]! : -1;
    if (position < 0 || position >= partCount(type)) return undefined;
    indices.push(position);
    type = partType(type, position);
  }
  return indices;
}
