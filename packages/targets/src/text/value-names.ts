import { memberNameOf, scalarOf, type Apply, type Value } from '@mordant/ir';

/** Says what an unnamed value is, as far as its operation tells. */
const DESCRIPTIONS: Partial<Record<Apply['builtin'], string>> = {
  add: 'sum',
  sub: 'difference',
  mul: 'product',
  div: 'ratio',
  matrixMultiply: 'product',
  dot: 'dotProduct',
  mix: 'blend',
  normalize: 'direction',
  clamp: 'clamped',
  min: 'least',
  max: 'greatest',
  select: 'choice',
};

export function nameFor(instruction: Value): string {
  if (instruction.op === 'constant') return 'value';
  if (instruction.name !== undefined) return instruction.name;
  switch (instruction.op) {
    case 'texture':
      return instruction.texture.name + (instruction.mode === 'size' ? 'Size' : 'Texel');
    case 'read':
      return `${instruction.memory.name}Value`;
    case 'extent':
      return `${instruction.memory.name}Size`;
    case 'call':
      return `${instruction.callee.name}Result`;
    case 'load':
      return instruction.variable.space === 'local' ? `${instruction.variable.name}Value` : memberNameOf(instruction);
    case 'extract':
    case 'swizzle':
      return nameFor(instruction.operands[0]!);
    default:
      if (scalarOf(instruction.type) === 'bool') return 'test';
      return (instruction.op === 'apply' && DESCRIPTIONS[instruction.builtin]) || 'value';
  }
}
