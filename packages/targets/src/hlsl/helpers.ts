/** Small functions for what HLSL can express only in statements. A file declares only those that it calls. */

import {
  capitalised,
  componentCount,
  isLayered,
  times,
  type StorageTexture,
  type Texture,
  type Type,
} from '@mordant/ir';
import { indent } from '../text/dialect.js';
import { numericName } from './types.js';

/** A type's name without its argument. */
const familyOf = (typeName: string): string => typeName.split('<')[0]!;

const SCALAR_SUFFIXES = { f32: '', i32: 'Int', u32: 'Uint' };

const kindOf = (typeName: string, { depth, scalar }: Texture): string =>
  `${depth ? 'Depth' : ''}${familyOf(typeName)}${SCALAR_SUFFIXES[scalar ?? 'f32']}`;

export class Helpers {
  private readonly byHeading = new Map<string, string[]>();

  /** `suffix` ends each name, in a file that shares its scope with others. */
  constructor(private readonly suffix = '') {}

  get definitions(): string[][] {
    return [...this.byHeading.values()];
  }

  /**
   * A `select` never branches. `?:` promises that only before HLSL 2021, where it also stops taking a vector of tests.
   * Each type has its own name, because a literal would fit overloads of both precisions.
   */
  select(type: Type, isHalf: boolean, hasOneTest: boolean): string {
    const [value, size] = [numericName(type, isHalf), componentCount(type)];
    const parts = hasOneTest ? [''] : times(size, (index) => `.${'xyzw'[index]}`);
    const name = `select${hasOneTest ? '' : 'Each'}${capitalised(value.replace('min16float', 'half'))}`;
    return this.define(value, name, `bool${hasOneTest ? '' : size} test, ${value} ifTrue, ${value} ifFalse`, [
      `${value} result = ifFalse;`,
      ...parts.map((part) => `[flatten] if (test${part}) result${part} = ifTrue${part};`),
      'return result;',
    ]);
  }

  /** `precise` marks a variable, and holds for all that is computed on the way to it. */
  precisely(type: Type): string {
    const value = numericName(type);
    return this.define(value, `precise${capitalised(value)}`, `${value} value`, [
      `precise ${value} result = value;`,
      'return result;',
    ]);
  }

  packHalves(): string {
    return this.define('uint', 'packHalf2x16', 'float2 pair', ['return f32tof16(pair.x) | (f32tof16(pair.y) << 16u);']);
  }

  unpackHalves(): string {
    return this.define('float2', 'unpackHalf2x16', 'uint word', [
      'return f16tof32(uint2(word & 65535u, word >> 16u));',
    ]);
  }

  textureSize(typeName: string, texture: Texture): string {
    const sides = sidesOf(texture.dimension);
    return this.define(`int${sides.length}`, `sizeOf${kindOf(typeName, texture)}`, `${typeName} image, int level`, [
      `uint ${sides.join(', ')}, levels;`,
      `image.GetDimensions(uint(level), ${sides.join(', ')}, levels);`,
      `return int${sides.length}(${sides.join(', ')});`,
    ]);
  }

  textureLevels(typeName: string, texture: Texture): string {
    const sides = sidesOf(texture.dimension).join(', ');
    return this.define('int', `levelsOf${kindOf(typeName, texture)}`, `${typeName} image`, [
      `uint ${sides}, levels;`,
      `image.GetDimensions(0u, ${sides}, levels);`,
      'return int(levels);',
    ]);
  }

  storageTextureSize(typeName: string, { dimension, format }: StorageTexture): string {
    const sides = sidesOf(dimension);
    return this.define(`int${sides.length}`, `sizeOf${familyOf(typeName)}${capitalised(format)}`, `${typeName} image`, [
      `uint ${sides.join(', ')};`,
      `image.GetDimensions(${sides.join(', ')});`,
      `return int${sides.length}(${sides.join(', ')});`,
    ]);
  }

  bufferLength(typeName: string): string {
    return this.define('uint', `sizeOf${familyOf(typeName)}`, `${typeName} storage`, [
      'uint words;',
      'storage.GetDimensions(words);',
      'return words;',
    ]);
  }

  /** `isReservedInHlsl` keeps these names from the author's. */
  private define(result: string, stem: string, parameters: string, body: readonly string[]): string {
    const name = stem + this.suffix;
    const heading = `${result} ${name}(${parameters}) {`;
    if (!this.byHeading.has(heading)) this.byHeading.set(heading, [heading, ...indent(body), '}']);
    return name;
  }
}

function sidesOf(dimension: Texture['dimension']): string[] {
  return ['width', 'height', ...(dimension === '3d' ? ['depth'] : isLayered(dimension) ? ['layers'] : [])];
}
