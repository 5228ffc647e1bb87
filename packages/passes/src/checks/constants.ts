import {
  indexedBy,
  isConstant,
  outsideDomain,
  partCount,
  positionOf,
  typeAtPath,
  type Diagnostic,
  type Instruction,
  type Module,
  type Type,
  type Value,
} from '@mordant/ir';
import { checkEach } from './findings.js';

type Fault = Omit<Diagnostic, 'position'>;

/** Refuses live operations whose constant operands make them undefined. WGSL would not load such a shader. */
export function checkConstants(module: Module): void {
  checkEach(module, (instruction) => {
    const fault = findFault(instruction);
    return fault && { ...fault, position: positionOf(instruction) };
  });
}

function findFault(instruction: Instruction): Fault | undefined {
  if (!instruction.operands.some(isConstant)) return undefined;
  // Other languages allow these, and their shaders use them to make an infinity.
  if (instruction.op === 'apply')
    return instruction.origins[0]?.owner.kind === 'foreign' ? undefined : outsideDomain(instruction);
  if (instruction.op === 'pick') return outsideRange(instruction.operands[0]!.type, instruction.operands[1]!);
  const root = indexedBy(instruction);
  if (!root) return undefined;
  let { type } = root;
  for (const index of root.path) {
    const fault = outsideRange(type, index);
    if (fault) return fault;
    type = typeAtPath(type, [index]);
  }
  return undefined;
}

function outsideRange(type: Type, index: Value): Fault | undefined {
  const position = index.op === 'constant' ? index.components[0]! : 0;
  if (position >= 0 && position < (partCount(type) || Infinity)) return undefined;
  return {
    code: 'index-out-of-range',
    message: `This index is always ${position}, which is outside ${type.name}.`,
    fix: `Use an index from 0 to ${partCount(type) - 1}.`,
  };
}
