/** What must change in a foreign stage before WGSL can express it, apart from its samples. */

import {
  interfaceOf,
  revise,
  rewriteModule,
  type Module,
  type Placement,
  type Sampler,
  type Variable,
} from '@mordant/ir';

/** WebGPU has no combined samplers. A fixed offset gives each sampler the same binding in every stage that has it. */
export const SAMPLER_DISTANCE = 128;

const isAt = (a: Placement | undefined, b: Placement | undefined): boolean =>
  a?.group === b?.group && a?.binding === b?.binding;

export function adaptToWebGpu(module: Module): Module {
  const { blocks, textures, samplers } = interfaceOf(module);
  const plainBlocks = new Map<Variable, Variable>(blocks.map((block) => [block, { ...block, isPushConstant: false }]));
  const apart = new Map<Sampler | undefined, Sampler>(
    samplers.map((sampler) => {
      const { group, binding } = sampler.placement!;
      const isCombined = textures.some(({ placement }) => isAt(placement, sampler.placement));
      return [
        sampler,
        isCombined ? { ...sampler, placement: { group, binding: binding + SAMPLER_DISTANCE } } : sampler,
      ];
    }),
  );
  return rewriteModule(module, (instruction, rewriter) => {
    if (instruction.op === 'texture')
      return rewriter.emit(revise(instruction, { sampler: apart.get(instruction.sampler) }));
    if (instruction.op === 'load')
      return rewriter.emit(
        revise(instruction, { variable: plainBlocks.get(instruction.variable) ?? instruction.variable }),
      );
    return rewriter.keep(instruction);
  });
}
