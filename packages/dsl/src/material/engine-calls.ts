/** The engine's hooks, as the functions that bases and effects receive. */

import { F32, vectorType, type Owner, type Type } from '@mordant/ir';
import { blaming, fail } from '../errors.js';
import { toType } from '../recording/operands.js';
import { requireRecorder } from '../recording/recorder.js';
import type { FragmentInputs, Varyings } from '../shaders/stages.js';
import { wrap } from '../values/objects.js';
import type { Engine } from './engine.js';
import type { BuildContext, FrameContext, InstanceColor } from './surface.js';

export const runAs = <T>({ owner }: { readonly owner: Owner }, callback: () => T): T =>
  requireRecorder('A material').runAs(owner, callback);

/** Runs a hook whose result must have a certain type. A result that is only a uniform is loaded on the part's behalf. */
export function runFor<T>(part: { readonly owner: Owner }, hook: string, type: Type, callback: () => unknown): T {
  return runAs(part, () => {
    const result = callback();
    return wrap<T>(blaming(part.owner.site, () => toType(result, type, `The result of \`${hook}\``)));
  });
}

export function frameContextOf(engine: Engine): FrameContext {
  const hook =
    <T>(name: keyof FrameContext, type: Type) =>
    (): T => {
      if (engine.definition[name]) return runFor(engine, name, type, () => engine.definition[name]?.());
      return fail(
        'missing-hook',
        `This needs the engine's \`${name}\`, which engine \`${engine.owner.name}\` does not have.`,
        `Add a \`${name}\` function to the engine, which returns it from one of its uniform blocks.`,
        {
          site: requireRecorder(name).newOrigin('other').site,
          notes: [{ message: 'The engine is declared here.', position: engine.owner.site?.position() }],
        },
      );
    };
  return { time: hook('time', F32), viewport: hook('viewport', vectorType('f32', 2)) };
}

export function instanceColorOf(
  engine: Engine,
  pixel: BuildContext & Pick<FragmentInputs<Varyings>, 'varyings'>,
): InstanceColor | undefined {
  const colorAt = runAs(engine, () => engine.definition.instanceColors?.(pixel));
  return colorAt && ((slot) => runFor(engine, 'instanceColors', vectorType('f32', 4), () => colorAt(slot)));
}
