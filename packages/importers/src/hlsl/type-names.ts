/** The types that need no declaration. A source may still declare any of these names for itself. */

import type { Token } from '../text/tokens.js';
import { fail, refuse } from './faults.js';
import type { NamedType } from './syntax.js';
import {
  isData,
  isReal,
  isScalarType,
  NOTHING,
  numeric,
  SAMPLER,
  type Element,
  type HlslType,
  type ImageType,
  type Numeric,
  type TextureType,
} from './types.js';

const STEMS = new Map(
  Object.entries({
    bool: 'bool',
    int16_t: 'int16_t',
    uint16_t: 'uint16_t',
    int: 'int int32_t min16int min12int',
    uint: 'uint uint32_t dword min16uint',
    half: 'half fixed min16float min10float float16_t',
    float: 'float float32_t real',
  }).flatMap(([element, stems]) => stems.split(' ').map((stem) => [stem, element as Element])),
);

const NUMERIC = new RegExp(`^(${[...STEMS.keys()].join('|')})(?:([1-4])(?:x([1-4]))?)?$`);
const TEXTURE = /^(?:sampler|(?:Unity)?Texture)(1D|1DArray|2D|2DArray|3D|Cube|CUBE|CubeArray)(?:_(half|float))?$/;
const IMAGE = /^RWTexture(2D|2DArray|3D)$/;
const BUFFER = /^(RW)?StructuredBuffer$/;
const SAMPLER_STATE = /^(?:sampler|(?:Unity)?SamplerState|SamplerComparisonState)$/;

const DIMENSIONS: Record<string, TextureType['dimension']> = {
  '1D': '2d',
  '1DArray': '2d-array',
  '2D': '2d',
  '2DArray': '2d-array',
  '3D': '3d',
  CubeArray: 'cube-array',
};

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/^(?:double|(?:u?int|float)64_t)(?:[1-4](?:x[1-4])?)?$/, 'Use `float`, `half`, `int` or `uint`.'],
  [
    /^(?:RW|Append|Consume)?(?:Structured|ByteAddress|Constant)?Buffer$/,
    'Use a `StructuredBuffer`, an array or a texture.',
  ],
  [/^RWTexture\w+$/, 'Use `RWTexture2D`, `RWTexture2DArray` or `RWTexture3D`.'],
  [/^(?:texture|Texture2DMS\w*)$/, 'Use a 1D, 2D, 3D or cube texture with one sample.'],
  [/^SubpassInputMS$/, 'Use a `SubpassInput` with one sample.'],
  [/^(?:string|(?:Point|Line|Triangle)Stream)$/, 'Remove it.'],
];

export const isBuiltinType = (name: string): boolean =>
  /^(?:void|vector|matrix|SubpassInput)$/.test(name) ||
  [NUMERIC, TEXTURE, SAMPLER_STATE, ...REFUSED.map(([pattern]) => pattern)].some((pattern) => pattern.test(name));

/** `resolve` gives the type that an argument such as that of `vector<T, 3>` names. */
export function builtinType({ token, args }: NamedType, resolve: (name: Token) => HlslType): HlslType | undefined {
  const { text } = token;
  const [, stem, first = 1, second] = NUMERIC.exec(text) ?? [];
  if (stem) return shaped(token, STEMS.get(stem)!, second ? [Number(first), Number(second)] : [Number(first)]);
  if (text === 'vector' || text === 'matrix') return generic(token, args, args[0] && resolve(args[0]));
  const [, shape, precision] = TEXTURE.exec(text) ?? IMAGE.exec(text) ?? [];
  if (shape) {
    const texel = args[0] ? resolve(args[0]) : numeric(precision === 'half' ? 'half' : 'float', 4);
    const dimension = DIMENSIONS[shape] ?? 'cube';
    if (texel.kind !== 'numeric' || texel.rows > 1 || texel.element === 'bool')
      refuse(`textures of ${texel.name}`, token, 'Use a texture of floats or integers.');
    if (dimension.startsWith('cube') && !isReal(texel.element)) refuse('cubes of integers', token, 'Use a 2D array.');
    if (IMAGE.test(text)) return { kind: 'image', name: text, dimension: dimension as ImageType['dimension'], texel };
    return { kind: 'texture', name: text, dimension, texel, isLine: shape.startsWith('1D') };
  }
  if (text === 'SubpassInput') return subpassInput(token, args[0] ? resolve(args[0]) : numeric('float', 4));
  if (BUFFER.test(text)) {
    const item = args[0] && resolve(args[0]);
    if (!item || !isData(item))
      fail('type-mismatch', `\`${text}\` needs the type of its elements.`, token, `Write \`${text}<float4>\`.`);
    return { kind: 'buffer', name: `${text}<${item.name}>`, item, isWritable: text.startsWith('RW') };
  }
  const [, advice] = REFUSED.find(([pattern]) => pattern.test(text)) ?? [];
  if (advice) refuse(`the type \`${text}\``, token, advice);
  return text === 'void' ? NOTHING : SAMPLER_STATE.test(text) ? SAMPLER : undefined;
}

/** The caller knows where its pixel's colour comes from, so a subpass input is that colour. */
function subpassInput(token: Token, texel: HlslType): Numeric {
  if (texel.kind !== 'numeric' || texel.rows > 1 || texel.element === 'bool')
    refuse(`subpass inputs of ${texel.name}`, token, 'Use a vector of floats or integers.');
  return { ...texel, name: `SubpassInput<${texel.name}>`, isSubpassInput: true };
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
