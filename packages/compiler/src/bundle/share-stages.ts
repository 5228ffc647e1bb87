/** Variants often ship a stage word for word alike, as when an option changes only vertices. It is translated once. */

import { eachStage, mapStages, type Module } from '@mordant/ir';
import type { Target } from '@mordant/runtime';
import { writeSpirv } from '@mordant/spirv';
import type { Backend, BackendOutput, EmittedStage, ShippedStage } from '@mordant/targets';

/** Variants that are alike are built one after another, so a short memory finds them and keeps a large build small. */
const REMEMBERED = 32;

const areEqual = (a: Uint32Array, b: Uint32Array): boolean =>
  a.length === b.length && a.every((word, index) => word === b[index]);

class RecentTranslations<T> {
  private readonly recent: { readonly words: readonly Uint32Array[]; readonly result: T }[] = [];

  find(stages: readonly ShippedStage[]): T | undefined {
    return this.recent.find(({ words }) => stages.every(({ spirv }, index) => areEqual(spirv.words, words[index]!)))
      ?.result;
  }

  remember(stages: readonly ShippedStage[], result: T): T {
    if (this.recent.unshift({ words: stages.map(({ spirv }) => spirv.words), result }) > REMEMBERED) this.recent.pop();
    return result;
  }
}

function sharePasses(backend: Backend): Backend {
  const recent = new RecentTranslations<BackendOutput>();
  return (input) => {
    const stages = eachStage(input.stages);
    return recent.find(stages) ?? recent.remember(stages, backend(input));
  };
}

/** A back end takes a whole pass, so this stands in for one that is already translated. */
function emptyStage(): ShippedStage {
  const module: Module = { stage: 'fragment', functions: [], body: [] };
  return { module, spirv: writeSpirv(module) };
}

function shareSingleStages(backend: Backend): Backend {
  const recent = new RecentTranslations<EmittedStage>();
  return (input) => {
    const known = new Map(eachStage(input.stages).map((stage) => [stage, recent.find([stage])]));
    const { stages } = backend({
      ...input,
      stages: mapStages(input.stages, (stage) => (known.get(stage) ? emptyStage() : stage)),
    });
    return {
      stages: mapStages(input.stages, (stage, name) => known.get(stage) ?? recent.remember([stage], stages[name]!)),
    };
  };
}

/** What a stage's text depends on decides how much each target can share. */
export const SHARING: Record<Target, (backend: Backend) => Backend> = {
  // On its own words alone.
  wgsl: shareSingleStages,
  // On the other stage's too, since a program's stages have one set of names.
  'glsl-es': sharePasses,
  // On the variant's name, which its entry point has.
  msl: (backend) => backend,
  // There is nothing to translate.
  spirv: (backend) => backend,
};
