/** The types that need no declaration. A source may still declare any of these names for itself. */

import type { Token } from '../text/tokens.js';
import { fail, refuse } from './faults.js';
import type { NamedType } from './syntax.js';
import {
  isReal,
  isScalarType,
  NOTHING,
  numeric,
  SAMPLER,
  type Element,
  type HlslType,
  type Numeric,
  type TextureType,
} from './types.js';

const STEMS = new Map(
  Object.entries({
    bool: 'bool',
    int: 'int int32_t min16int min12int',
    uint: 'uint uint32_t dword min16uint',
    half: 'half fixed min16float min10float float16_t',
    float: 'float float32_t real',
  }).flatMap(([element, stems]) => stems.split(' ').map((stem) => [stem, element as Element])),
);

const NUMERIC = new RegExp(`^(${[...STEMS.keys()].join('|')})(?:([1-4])(?:x([1-4]))?)?$`);
const TEXTURE = /^(?:sampler|(?:Unity)?Texture)(2D|2DArray|3D|Cube|CUBE)(?:_(half|float))?$/;
const SAMPLER_STATE = /^(?:sampler|(?:Unity)?SamplerState|SamplerComparisonState)$/;

const DIMENSIONS: Record<string, TextureType['dimension']> = { '2D': '2d', '2DArray': '2d-array', '3D': '3d' };

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^(?:double|(?:u?int(?:16|64)|float64)_t)(?:[1-4](?:x[1-4])?)?$/, 'Use `float`, `half`, `int` or `uint`.'],
  [/^(?:RW|Append|Consume)?(?:Structured|ByteAddress|Constant)?Buffer$/, 'Pass an array or a texture.'],
  [/^RWTexture\w+$/, 'Return the value: imported code cannot write to a texture.'],
  [/^(?:texture|sampler1D|Texture1D\w*|Texture2DMS\w*|TextureCubeArray)$/, 'Use a 2D, 2D array, 3D or cube texture.'],
  [/^(?:string|(?:Point|Line|Triangle)Stream)$/, 'Remove it.'],
];

export const isBuiltinType = (name: string): boolean =>
  /^(?:void|vector|matrix)$/.test(name) ||
  [NUMERIC, TEXTURE, SAMPLER_STATE, ...REFUSED.map(([pattern]) => pattern)].some((pattern) => pattern.test(name));

/** `resolve` gives the type that an argument such as that of `vector<T, 3>` names. */
export function builtinType({ token, args }: NamedType, resolve: (name: Token) => HlslType): HlslType | undefined {
  const { text } = token;
  const [, stem, first = 1, second] = NUMERIC.exec(text) ?? [];
  if (stem) return shaped(token, STEMS.get(stem)!, second ? [Number(first), Number(second)] : [Number(first)]);
  if (text === 'vector' || text === 'matrix') return generic(token, args, args[0] && resolve(args[0]));
  const [, dimension, precision] = TEXTURE.exec(text) ?? [];
  if (dimension) {
    const texel = args[0] ? resolve(args[0]) : numeric(precision === 'half' ? 'half' : 'float', 4);
    if (texel.kind !== 'numeric' || texel.rows > 1 || !isReal(texel.element))
      refuse(`textures of ${texel.name}`, token, 'Use a texture of floats.');
    return { kind: 'texture', name: text, dimension: DIMENSIONS[dimension] ?? 'cube', texel };
  }
  const [, advice] = REFUSED.find(([pattern]) => pattern.test(text)) ?? [];
  if (advice) refuse(`the type \`${text}\``, token, advice);
  return text === 'void' ? NOTHING : SAMPLER_STATE.test(text) ? SAMPLER : undefined;
}

function generic(token: Token, [, ...given]: readonly Token[], scalar: HlslType | undefined): Numeric {
  const full = token.text === 'vector' ? [4] : [4, 4];
  if (!scalar) return shaped(token, 'float', full);
  const sizes = given.map(({ text }) => Number(text));
  const hasSizes = sizes.length === full.length && sizes.every((size) => [1, 2, 3, 4].includes(size));
  if (scalar.kind === 'numeric' && isScalarType(scalar) && hasSizes) return shaped(token, scalar.element, sizes);
  const message = `\`${token.text}\` takes a scalar type and sizes from 1 to 4.`;
  return fail('type-mismatch', message, token, `Write \`${token.text}<float, ${full.join(', ')}>\`.`);
}

function shaped(token: Token, element: Element, [first, second]: readonly number[]): Numeric {
  if (second === undefined) return numeric(element, first);
  if (first === 1 || second === 1) refuse('matrices of one row or column', token, 'Use a vector.');
  if (!isReal(element)) refuse(`matrices of ${element}`, token, 'Use a matrix of floats, or an array of vectors.');
  return numeric(element, second, first);
}
