import type { NumericScalar, PackingProgram, PackingStep, PackingWrite } from '@mordant/runtime';
import { offsetOfPart, scalarLayout, sizeOf } from './layout.js';
import type { Cell, ParameterBlock } from './shader.js';

/** The program that fills a block from the parameters' cells. */
export function packingProgramOf({ variable: { type }, cells }: ParameterBlock): PackingProgram {
  const steps: PackingStep[] = [];
  const writes: PackingWrite[] = [];
  const stepFor = ({ index, kind }: Cell): number => {
    const read = steps.push({ op: 'cell', cell: index }) - 1;
    return kind === 'srgb' ? steps.push({ op: 'srgbToLinear', scalar: 'f32', operands: [read] }) - 1 : read;
  };
  type.members.forEach((member, position) => {
    scalarLayout(member.type, offsetOfPart(type, position)).forEach(({ offset, scalar }, component) => {
      writes.push({ offset, scalar: scalar as NumericScalar, step: stepFor(cells[position]![component]!) });
    });
  });
  return { byteLength: sizeOf(type), steps, writes };
}
