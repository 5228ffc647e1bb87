import type { PlainShader } from '@mordant/ir';
import { checkKeys } from '../declarations.js';
import type { Params, ParamValues } from '../param.js';
import type { PlatformOption } from '../platforms.js';
import type { Vec2, Vec4 } from '../values/types.js';
import { uvec2, vec2, vec4 } from '../values/constructors.js';
import { program, type None } from './program.js';
import type { StateOptions } from './render-state.js';
import type { FragmentOutputs, VertexInputs, VertexOutputs } from './stages.js';

/** What the `fragment` of a `fullscreen` shader receives. */
export interface FullscreenInputs<P extends Params> {
  readonly params: ParamValues<P>;
  /** From (0, 0) at the top left to (1, 1) at the bottom right. */
  readonly uv: Vec2;
  /** The pixel's centre counted from the top left, its depth, and 1 / w. */
  readonly fragCoord: Vec4;
}

/** What `fullscreen` takes. */
export interface FullscreenDefinition<P extends Params> extends PlatformOption {
  readonly params?: P;
  /** Default: no culling and no depth. */
  readonly state?: StateOptions;
  /** Returns the pixel's colour. */
  fragment(inputs: FullscreenInputs<P>): FragmentOutputs;
}

export const SCREEN_STATE: StateOptions = { cull: 'none', depth: { compare: 'always', write: false } };

/** One triangle that reaches past the target has no diagonal, along which two would shade quads twice. */
export function coverScreen({ vertexIndex }: VertexInputs<None>): VertexOutputs<{ uv: Vec2 }> {
  const uv = vec2(uvec2(vertexIndex, vertexIndex.shiftLeft(1)).bitAnd(2)).named('uv');
  return { position: vec4(uv.mul(vec2(2, -2)).add(vec2(-1, 1)), 0, 1), varyings: { uv } };
}

/** A fragment stage over the whole target. Draw three vertices, with no vertex buffer. */
export function fullscreen<P extends Params = None>(name: string, definition: FullscreenDefinition<P>): PlainShader {
  checkKeys('`fullscreen`', definition, ['params', 'state', 'platforms', 'fragment'], ['fragment']);
  const shader = program(name, {
    params: definition.params,
    platforms: definition.platforms,
    state: { ...SCREEN_STATE, ...definition.state },
    vertex: coverScreen,
    fragment: ({ params, varyings, fragCoord }) => definition.fragment({ params, uv: varyings.uv, fragCoord }),
  });
  return { ...shader, kind: 'fullscreen' };
}
