/** The engine's hooks, as the functions that bases and effects receive. */

import { F32, matrixType, VEC2, VEC3, VEC4, type Owner, type Type } from '@mordant/ir';
import { blaming, fail } from '../errors.js';
import { toType } from '../recording/operands.js';
import { requireRecorder } from '../recording/recorder.js';
import type { FragmentInputs, Varyings } from '../shaders/stages.js';
import { vec4 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import type { Formula, U32, Vec2, Vec3 } from '../values/types.js';
import type { Engine } from './engine.js';
import type { BuildContext, FrameContext, Geometry, InstanceColor, ScreenContext } from './surface.js';

export const runAs = <T>({ owner }: { readonly owner: Owner }, callback: () => T): T =>
  requireRecorder('A material').runAs(owner, callback);

/** What a library's engine samples for an effect is reported at the effect's call. */
export function forThisCall<T>(callback: () => T): T {
  const recorder = requireRecorder('A material');
  return recorder.calledFrom(recorder.siteOrigin().site, callback);
}

/** Runs a hook whose result must have a certain type. A result that is only a uniform is loaded on the part's behalf. */
export function runFor<T>(part: { readonly owner: Owner }, hook: string, type: Type, callback: () => unknown): T {
  return runAs(part, () => {
    const result = callback();
    return wrap<T>(blaming(part.owner.site, () => toType(result, type, `The result of \`${hook}\``)));
  });
}

const FROM_A_BLOCK = 'returns it from one of its uniform blocks';

/** The hooks that an engine may lack, each with its result's type and what it does. */
const OPTIONAL_HOOKS = {
  time: [F32, FROM_A_BLOCK],
  viewport: [VEC2, FROM_A_BLOCK],
  modelMatrix: [matrixType(4, 4), FROM_A_BLOCK],
  viewMatrix: [matrixType(4, 4), FROM_A_BLOCK],
  sceneColor: [VEC3, "reads it from one of its textures. Mordant's own engines take the option `scene: true`"],
  sceneDepth: [F32, "reads it from one of its textures. Mordant's own engines take the option `scene: true`"],
} as const;

function callHook<T>(engine: Engine, name: keyof typeof OPTIONAL_HOOKS, inputs: BuildContext): T {
  const [type, task] = OPTIONAL_HOOKS[name];
  if (!engine.definition[name]) failLacking(engine, name, `Add a \`${name}\` function to the engine, which ${task}.`);
  return runFor(engine, name, type, () => engine.definition[name]?.(inputs as never));
}

export function failLacking({ owner }: Engine, name: string, fix: string): never {
  return fail(
    'missing-hook',
    `This needs the engine's \`${name}\`, which engine \`${owner.name}\` does not have.`,
    fix,
    {
      site: requireRecorder(name).newOrigin('other').site,
      notes: [{ message: 'The engine is declared here.', position: owner.site?.position() }],
    },
  );
}

export function frameContextOf(engine: Engine, build: BuildContext, instanceIndex: U32): FrameContext {
  const instance = { ...build, instanceIndex };
  return {
    time: () => callHook(engine, 'time', build),
    viewport: () => callHook(engine, 'viewport', build),
    modelMatrix: () => callHook(engine, 'modelMatrix', instance),
    viewMatrix: () => callHook(engine, 'viewMatrix', build),
  };
}

export function placeOnScreen(frame: FrameContext, geometry: Geometry): Pick<ScreenContext, 'screenUv' | 'viewDepth'> {
  return {
    screenUv: () => geometry.fragCoord.xy.div(frame.viewport()).named('screenUv'),
    viewDepth: () => frame.viewMatrix().mul(vec4(geometry.position, 1)).z.neg().named('viewDepth'),
  };
}

export function screenContextOf(engine: Engine, frame: BuildContext & FrameContext, geometry: Geometry): ScreenContext {
  const { screenUv, viewDepth } = placeOnScreen(frame, geometry);
  const read = <T>(name: 'sceneColor' | 'sceneDepth', given: Formula<Vec2> | undefined): T => {
    const uv = (): Vec2 => wrap(toType(given ?? screenUv(), VEC2, `The place of \`${name}\``));
    const inputs = engine.definition[name] ? Object.assign({ uv: uv() }, frame) : frame;
    return forThisCall(() => callHook(engine, name, inputs));
  };
  return {
    screenUv,
    viewDepth,
    sceneColor: (uv) => read('sceneColor', uv),
    sceneDepth: (uv) => read('sceneDepth', uv),
  };
}

export const viewFrom = (engine: Engine, build: BuildContext, position: Vec3): Vec3 =>
  runFor(engine, 'view', VEC3, () => engine.definition.view({ ...build, position }));

export function instanceColorOf(
  engine: Engine,
  pixel: BuildContext & Pick<FragmentInputs<Varyings>, 'varyings'>,
): InstanceColor | undefined {
  const colorAt = runAs(engine, () => engine.definition.instanceColors?.(pixel));
  return colorAt && ((slot) => runFor(engine, 'instanceColors', VEC4, () => colorAt(slot)));
}
