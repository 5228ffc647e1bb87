/** What a function in an include file cannot do. */

import {
  bodiesOf,
  contains,
  endsInJump,
  instructionsOf,
  isKernelInstruction,
  isUnbounded,
  positionOf,
  ShaderError,
  VOID,
  type Diagnostic,
  type Instruction,
  type Module,
  type Signature,
} from '@mordant/ir';
import { findLacking, type IncludeDescriptor } from '@mordant/targets';

type Objection = readonly [does: string, fix: string];

function objectionTo(instruction: Instruction, language: IncludeDescriptor, discards: boolean): Objection | undefined {
  const asArguments = 'Give it a parameter for each value that it needs.';
  if (instruction.op === 'load' && instruction.variable.space === 'uniform')
    return [
      `reads the uniform block \`${instruction.variable.type.name}\`, but an include file declares no bindings`,
      asArguments,
    ];
  if (isKernelInstruction(instruction)) return ['uses storage, but an include file declares no bindings', asArguments];
  if (discards && isUnbounded(instruction))
    return [
      'both discards and has a loop with no bound, which a discarded pixel might never leave',
      'Return the test, and discard in the caller.',
    ];
  if (instruction.op !== 'texture') return undefined;
  const { texture, mode } = instruction;
  if (texture.depth)
    return [
      `reads the depth texture \`${texture.name}\`, which each engine declares in its own way`,
      'Read it in the caller, and pass the result.',
    ];
  if (mode === 'levels' && language.lacksLevelCounts)
    return [
      `needs the number of mip levels of \`${texture.name}\`, which ${language.language} cannot ask for`,
      'Pass that number as an argument. With `fetch` and `size`, use level 0.',
    ];
  return undefined;
}

/** For the optimised stage, so that dead code is no fault. */
export function checkIncludable(module: Module, { name, result }: Signature, language: IncludeDescriptor): void {
  const discards = contains(module.body, ({ op }) => op === 'discard');
  const faults = new Map<string, Diagnostic>();
  const refuse = ([does, fix]: Objection, at: Instruction): void => {
    if (!faults.has(does))
      faults.set(does, { code: 'unsupported', message: `\`${name}\` ${does}.`, position: positionOf(at), fix });
  };
  for (const instruction of instructionsOf(...bodiesOf(module))) {
    const objection = objectionTo(instruction, language, discards);
    if (objection) refuse(objection, instruction);
  }
  if (result !== VOID && endsInJump(module.body))
    refuse(
      ['always discards, so it has no result', 'Discard under a `when`, or remove `returns`.'],
      module.body.at(-1)!,
    );
  const all = [...faults.values(), ...findLacking(module, language)];
  if (all.length > 0) throw new ShaderError(...all);
}
