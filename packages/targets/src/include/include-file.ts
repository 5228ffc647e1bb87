/** What the three languages share: which names are public, the guards, and the order of a file's parts. */

import {
  partTypes,
  runPasses,
  type IrPass,
  type Module,
  type ShaderFunction,
  type StructType,
  type Traced,
  type Type,
} from '@mordant/ir';
import { printFunction } from '../text/body-printer.js';
import { paragraphs, type Dialect } from '../text/dialect.js';
import { Names } from '../text/names.js';
import { C_SYNTAX, type Syntax } from '../text/syntax.js';
import { samplerNameOf, type IncludeInput, type PublicFunction, type TextureParameter } from './include.js';

const [FNV_OFFSET, FNV_PRIME] = [0x811c9dc5, 0x01000193];

/** FNV-1a, as eight hexadecimal digits. */
function digestOf(text: string): string {
  let hash = FNV_OFFSET;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), FNV_PRIME);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/** It leaves room for a suffix within the longest identifier. */
const MAX_STEM = 100;

/** The file shares one scope with its host and with other includes, so each global that is not public gets a suffix. */
class IncludeNames extends Names {
  private publicPrefix: string | undefined;

  constructor(
    isReserved: (name: string) => boolean,
    readonly suffix: string,
  ) {
    super(isReserved);
  }

  publicly<T>(prefix: string, name: () => T): T {
    this.publicPrefix = prefix;
    const result = name();
    this.publicPrefix = undefined;
    return result;
  }

  override claim(wanted: string): string {
    return super.claim(
      this.publicPrefix === undefined ? wanted.slice(0, MAX_STEM) + this.suffix : this.publicPrefix + wanted,
    );
  }

  /** A texture is a parameter, which no local may hide. */
  override ofResource(_: unknown, wanted: string): string {
    return this.publicly('', () => this.of(`resource ${wanted}`, wanted));
  }
}

/** The structs that the types are made of, each after its parts. */
function structsIn(types: readonly Type[], found = new Set<StructType>()): Set<StructType> {
  for (const type of types) {
    if (type.kind === 'array') structsIn([type.element], found);
    if (type.kind === 'struct' && !found.has(type)) structsIn(partTypes(type), found).add(type);
  }
  return found;
}

interface Style {
  readonly isReserved: (name: string) => boolean;
  readonly rewrites: readonly IrPass<Traced & { readonly isVerbatim: true }>[];
  readonly hasPreprocessor: boolean;
}

export interface TextureNames extends TextureParameter {
  readonly name: string;
  readonly samplerName: string | undefined;
}

export class IncludeFile {
  readonly names: IncludeNames;
  /** After the language's rewrites. */
  readonly module: Module;
  readonly exported: readonly PublicFunction[];
  readonly identifiers: readonly string[];
  readonly publicStructs: ReadonlySet<StructType>;

  constructor(
    private readonly input: IncludeInput,
    private readonly style: Style,
  ) {
    const { stem, prefix, module, exported, trace } = input;
    // The suffix depends on no code, so that an edit changes only the lines that it is about.
    const suffix = `_${digestOf(JSON.stringify([stem, prefix, exported.map(({ name }) => name)])).slice(0, 6)}`;
    const names = (this.names = new IncludeNames(style.isReserved, suffix));
    this.module = runPasses(style.rewrites, module, { trace, isVerbatim: true });
    // A rewrite may replace signatures, and put functions in front, but it keeps the order.
    const rewritten = this.module.functions.slice(-module.functions.length);
    const signatures = new Map(
      module.functions.map(({ signature }, index) => [signature, rewritten[index]!.signature]),
    );
    this.exported = exported.map((one) => ({ ...one, signature: signatures.get(one.signature)! }));
    this.identifiers = this.exported.map(({ signature, name }) =>
      names.publicly(prefix, () => names.of(signature, name)),
    );
    this.publicStructs = structsIn(
      this.exported.flatMap(({ signature }) => [...signature.parameters.map(({ type }) => type), signature.result]),
    );
  }

  /** Public names are chosen before any other, so that they depend on the declarations alone. */
  nameGlobals(dialect: Dialect): void {
    const { names } = this;
    for (const type of this.publicStructs) names.publicly(this.input.prefix, () => dialect.typeName(type));
    for (const one of this.exported) this.texturesOf(one);
    for (const { signature } of this.module.functions) names.of(signature, signature.name);
  }

  texturesOf({ textures }: PublicFunction): TextureNames[] {
    const nameOf = (wanted: string): string => this.names.ofResource(undefined, wanted);
    return textures.map(({ texture, isSampled }) => ({
      texture,
      isSampled,
      name: nameOf(texture.name),
      samplerName: isSampled ? nameOf(samplerNameOf(texture)) : undefined,
    }));
  }

  /** `declare` gives the parameters that stand for a texture. */
  functions(
    dialect: Dialect,
    declare: (texture: TextureNames) => readonly string[],
    qualifierOf: (result: Type) => string = () => '',
  ): string[][] {
    return this.module.functions.map((shaderFunction: ShaderFunction) => {
      const index = this.exported.findIndex(({ signature }) => signature === shaderFunction.signature);
      const exported = this.exported[index];
      const more = exported ? this.texturesOf(exported).flatMap(declare) : [];
      const lines = printFunction(
        withParameters(dialect, more),
        shaderFunction,
        qualifierOf(shaderFunction.signature.result),
      );
      return exported ? this.once(this.identifiers[index]!, exported.identity, lines) : lines;
    });
  }

  struct(type: StructType, lines: readonly string[]): readonly string[] {
    return this.publicStructs.has(type) ? this.once(type.name, lines.join('\n'), lines) : lines;
  }

  /** Two files may have the very same public definition. Ones that differ still clash, as they must. */
  once(name: string, identity: string, lines: readonly string[]): string[] {
    if (!this.style.hasPreprocessor) return [...lines];
    const words = name.toUpperCase().match(/[A-Z\d]+/g) ?? [];
    const digest = digestOf(JSON.stringify([name, this.input.prefix, identity])).toUpperCase();
    const macro = ['MORDANT', ...words.slice(0, 8), digest].join('_');
    return [`#ifndef ${macro}`, `#define ${macro}`, ...lines, '#endif'];
  }

  print(parts: readonly (readonly string[])[]): string {
    const code = paragraphs(parts);
    const guarded = this.style.hasPreprocessor
      ? this.once(this.input.stem, code, ['', code]).join('\n')
      : code.trimEnd();
    return `// Exported by Mordant. Edit its source, and export it again.\n\n${guarded}\n`;
  }
}

function withParameters(dialect: Dialect, more: readonly string[]): Dialect {
  const own = dialect.syntax ?? C_SYNTAX;
  const syntax: Syntax = {
    ...own,
    heading: (name, parameters, result) => own.heading(name, [parameters, ...more].filter(Boolean).join(', '), result),
  };
  return Object.create(dialect, { syntax: { value: syntax } }) as Dialect;
}

/** Nothing in an include has a slot. */
export const NO_SLOTS = {
  blocks: new Map(),
  textures: new Map(),
  samplers: new Map(),
  storageBuffers: new Map(),
  storageTextures: new Map(),
};
