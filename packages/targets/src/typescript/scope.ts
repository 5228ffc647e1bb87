/** What a printed module declares at its top: imports, structs, blocks, textures and buffers. */

import type { StorageBuffer, StructType, Texture, Type, UniformBlock } from '@mordant/ir';
import { MemberNames } from '../text/dialect.js';
import { Names, wordSet } from '../text/names.js';

const KEYWORDS = `
  arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof undefined var void while with yield Infinity NaN`;

/** What the DSL passes to a callback. */
const GIVEN = 'attributes exit fragCoord frontFacing instanceIndex next uv varyings vertexIndex';

const IMPORTS = `
  arrayOf bool depthTexture2d depthTexture2dArray depthTextureCube discard f32 flat fn fullscreen i32 loop program saturate
  struct texture2d texture2dArray texture3d textureCube u32 uniformBlock variable when
  depthTextureCubeArray integerTexture2d integerTexture2dArray integerTexture3d storageBuffer textureCubeArray`;

const RESERVED = wordSet(`${KEYWORDS} ${GIVEN} ${IMPORTS}`);

const PREFIXES = { f32: '', i32: 'i', u32: 'u', bool: 'b' };
const TEXTURE_SUFFIXES = { '2d': '2d', '2d-array': '2dArray', cube: 'Cube', 'cube-array': 'CubeArray', '3d': '3d' };

/** The DSL's name for the block of a shader's parameters. */
const PARAMETER_BLOCK = 'Material';

export const quote = (text: string): string => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;

/** As `_MainTex` becomes `mainTex`, and `vs_TEXCOORD0` becomes `texcoord0`. */
export function toCamelCase(name: string): string {
  const words = name
    .replace(/^(?:vs|in)_(?=[A-Z])/, '')
    .split('_')
    .filter(Boolean);
  return words
    .map((word) => (word === word.toUpperCase() ? word.toLowerCase() : word))
    .map((word, index) => (index === 0 ? word[0]!.toLowerCase() : word[0]!.toUpperCase()) + word.slice(1))
    .join('');
}

/** Prints the entries on one line if they fit. */
export function braces(entries: readonly string[]): string[] {
  const line = `{ ${entries.join(', ')} }`;
  return line.length <= 80 ? [line] : ['{', ...entries.map((entry) => `  ${entry},`), '}'];
}

export const entry = (key: string, value: string): string => (key === value ? key : `${key}: ${value}`);

/** Puts text before the first line and after the last. */
export const between = (before: string, lines: readonly string[], after: string): string[] =>
  lines.map((line, index) => (index === 0 ? before : '') + line + (index === lines.length - 1 ? after : ''));

export class ModuleScope {
  readonly names: Names;
  readonly members = new MemberNames(new Names(() => false));
  /** Each declaration comes after those that it mentions. */
  readonly declarations: string[][] = [];
  private readonly imports = new Set<string>();
  private readonly declared = new Map<unknown, string>();
  private readonly blockNames = new Names((name) => name === PARAMETER_BLOCK);

  /** `builtins` are the functions that the module will import. */
  constructor(builtins: ReadonlySet<string>) {
    this.names = new Names(
      (name) => RESERVED.has(name) || builtins.has(name) || /^(?:[biu]?vec\d|mat\d(?:x\d)?)$/.test(name),
    );
  }

  import(name: string): string {
    this.imports.add(name);
    return name;
  }

  importLines(): string[] {
    return between('import ', braces([...this.imports].toSorted()), " from 'mordant';");
  }

  /** The name of a type's constructor, which in the DSL also stands for the type. */
  type(type: Type): string {
    switch (type.kind) {
      case 'vector':
        return this.import(type.size === 1 ? type.scalar : `${PREFIXES[type.scalar]}vec${type.size}`);
      case 'matrix':
        return this.import(type.columns === type.rows ? `mat${type.columns}` : type.name);
      case 'array':
        return `${this.import('arrayOf')}(${this.type(type.element)}, ${type.length})`;
      case 'struct':
        return this.declare(type, type.name, () =>
          between(`${this.import('struct')}(${quote(type.name)}, `, this.fields(type), ')'),
        );
      case 'void':
        return 'undefined';
    }
  }

  block({ name, type, placement }: UniformBlock): string {
    return this.declare(`${placement!.group} ${placement!.binding} ${type.name}`, toCamelCase(name), () => [
      `${this.import('uniformBlock')}(${quote(this.blockNames.claim(type.name))}, {`,
      `  group: ${placement!.group},`,
      `  binding: ${placement!.binding},`,
      ...between('fields: ', this.fields(type), ',').map((line) => `  ${line}`),
      '})',
    ]);
  }

  texture({ name, dimension, depth, scalar }: Texture): string {
    const kind = `${depth ? 'depthTexture' : scalar ? 'integerTexture' : 'texture'}${TEXTURE_SUFFIXES[dimension]}`;
    return this.declare(`texture ${name}`, toCamelCase(name), () => [
      `${this.import(kind)}(${quote(name)}${scalar ? `, { type: ${this.import(scalar)} }` : ''})`,
    ]);
  }

  buffer({ name, type: { element, length } }: StorageBuffer): string {
    return this.declare(`buffer ${name}`, toCamelCase(name), () => {
      const options = [`element: ${this.type(element)}`, ...(length > 0 ? [`length: ${length}`] : [])];
      return between(`${this.import('storageBuffer')}(${quote(name)}, `, braces(options), ')');
    });
  }

  declare(key: unknown, wanted: string, define: () => readonly string[]): string {
    if (!this.declared.has(key)) {
      this.declared.set(key, this.names.claim(wanted));
      this.declarations.push(between(`const ${this.declared.get(key)} = `, define(), ';'));
    }
    return this.declared.get(key)!;
  }

  private fields(type: StructType): string[] {
    return braces(type.members.map((member, index) => entry(this.members.of(type, index), this.type(member.type))));
  }
}
