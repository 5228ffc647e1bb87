import type { Token } from '../../text/tokens.js';
import { refuse } from '../faults.js';
import { BITS } from './bits.js';
import { COMPONENTWISE } from './componentwise.js';
import { GEOMETRY } from './geometry.js';
import type { Intrinsic } from './intrinsic.js';
import { ATOMICS } from './storage.js';
import { TEXTURE_FUNCTIONS } from './textures.js';

export const INTRINSICS: ReadonlyMap<string, Intrinsic> = new Map(
  Object.entries({ ...COMPONENTWISE, ...GEOMETRY, ...BITS, ...ATOMICS, ...TEXTURE_FUNCTIONS }),
);

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:Wave|Quad)[A-Z]|^Interlocked\w+(?:64|FloatBitwise)$|MemoryBarrier/,
    'Imported code can reach other threads only through atomics on 32-bit integers.',
  ],
  [/^(?:EvaluateAttribute|GetRenderTarget|Process\w+TessFactors)/, 'Pass its result as a parameter.'],
  [/^dd[xy]_fine$/, 'The derivatives of GLSL ES and MSL may be coarse. If that will do, use `ddx` or `ddy`.'],
  [/^(?:fma|asdouble)$/, 'It is for doubles. For floats, use `mad` or `asfloat`.'],
  [/^(?:noise|msad4|D3DCOLORtoUBYTE4)$/, 'Write it as a function.'],
  [/^(?:printf|errorf|abort)$/, 'Remove it.'],
];

/** Throws if the name is an HLSL intrinsic that is not supported here. */
export function refuseIntrinsic(name: Token): void {
  const [, advice] = REFUSED.find(([pattern]) => pattern.test(name.text)) ?? [];
  if (advice) refuse(`the intrinsic \`${name.text}\``, name, advice);
}
