/** Compares the signature that an author declares with those of the source, and spells the right one. */

import {
  depthTexture2d,
  depthTexture2dArray,
  depthTextureCube,
  importHooks,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
} from '@mordant/dsl';
import { VOID, type Type } from '@mordant/ir';
import type { ForeignFunction, ForeignParameter, TextureShape } from './front-end.js';

/** The function that declares a kind of texture also stands for that kind. */
const TEXTURE_KINDS = [
  { declare: texture2d, name: 'texture2d', dimension: '2d', depth: false },
  { declare: texture2dArray, name: 'texture2dArray', dimension: '2d-array', depth: false },
  { declare: texture3d, name: 'texture3d', dimension: '3d', depth: false },
  { declare: textureCube, name: 'textureCube', dimension: 'cube', depth: false },
  { declare: depthTexture2d, name: 'depthTexture2d', dimension: '2d', depth: true },
  { declare: depthTexture2dArray, name: 'depthTexture2dArray', dimension: '2d-array', depth: true },
  { declare: depthTextureCube, name: 'depthTextureCube', dimension: 'cube', depth: true },
] as const;

export type TextureKind = (typeof TEXTURE_KINDS)[number]['declare'];

type ParameterType = ForeignParameter['type'];

export interface Declared {
  readonly params: ReadonlyMap<string, ParameterType>;
  /** The names of the `params` that a call may leave out. */
  readonly optional: readonly string[];
  readonly outputs: ReadonlyMap<string, ParameterType>;
  readonly returns: ParameterType;
}

export function typeOfDeclared(declared: unknown, subject: string): ParameterType {
  const kind = TEXTURE_KINDS.find(({ declare }) => declare === declared);
  return kind
    ? { kind: 'texture', dimension: kind.dimension, depth: kind.depth }
    : importHooks.typeOfSchema(declared, subject);
}

export const spellTextureKind = (shape: Omit<TextureShape, 'kind'>): string =>
  TEXTURE_KINDS.find(({ dimension, depth }) => dimension === shape.dimension && depth === shape.depth)?.name ??
  'texture';

const VECTOR_PREFIXES = { f32: '', i32: 'i', u32: 'u', bool: 'b' };

/** Spells a type as the DSL writes it. */
export function spellType(type: ParameterType): string {
  switch (type.kind) {
    case 'texture':
      return spellTextureKind(type);
    case 'vector':
      return type.size === 1 ? type.scalar : `${VECTOR_PREFIXES[type.scalar]}vec${type.size}`;
    case 'matrix':
      return type.columns === type.rows ? `mat${type.columns}` : type.name;
    case 'array':
      return `arrayOf(${spellType(type.element)}, ${type.length})`;
    case 'struct':
      return `struct('${type.name}', ${spellFields(type.members)})`;
    case 'void':
      return type.name;
  }
}

export const spellFields = (fields: readonly Pick<ForeignParameter, 'name' | 'type'>[], spell = spellType): string =>
  `{ ${fields.map(({ name, type }) => `${name}: ${spell(type)}`).join(', ')} }`;

export const inputsOf = ({ parameters }: ForeignFunction): ForeignParameter[] =>
  parameters.filter(({ direction }) => direction !== 'out');

export const outputsOf = ({ parameters }: ForeignFunction): ForeignParameter[] =>
  parameters.filter(({ direction }) => direction !== 'in');

/** The second argument of `fn` that matches it. */
export function spellDeclaration(foreign: ForeignFunction, spell = spellType): string {
  const [params, optional] = [false, true].map((wanted) =>
    inputsOf(foreign).filter(({ isOptional }) => isOptional === wanted),
  );
  const parts = [
    ...Object.entries({ params: params!, optional: optional!, outputs: outputsOf(foreign) })
      .filter(([, fields]) => fields.length > 0)
      .map(([key, fields]) => `${key}: ${spellFields(fields, spell)}`),
    ...(foreign.result === VOID ? [] : [`returns: ${spell(foreign.result)}`]),
  ];
  return parts.length === 0 ? '{}' : `{ ${parts.join(', ')} }`;
}

const areSame = (a: ParameterType, b: ParameterType | Type): boolean =>
  a.kind === 'texture' && b.kind === 'texture' ? spellType(a) === spellType(b) : a === b;

/** The first way in which they differ, if there is one. */
export function findMismatch(declared: Declared, foreign: ForeignFunction): string | undefined {
  const returned = areSame(declared.returns, foreign.result)
    ? undefined
    : `it returns ${spellType(foreign.result)}, not ${spellType(declared.returns)}`;
  const needed = inputsOf(foreign).find(({ name, isOptional }) => !isOptional && declared.optional.includes(name));
  return (
    (needed && `\`${needed.name}\` has no default`) ??
    compareFields('params', declared.params, inputsOf(foreign)) ??
    compareFields('outputs', declared.outputs, outputsOf(foreign)) ??
    returned
  );
}

function compareFields(
  key: string,
  declared: Declared['params'],
  parameters: readonly ForeignParameter[],
): string | undefined {
  for (const [name, type] of declared) {
    const parameter = parameters.find((candidate) => candidate.name === name);
    if (!parameter) return `it has no \`${name}\` among its \`${key}\``;
    if (!areSame(type, parameter.type)) return `\`${name}\` is ${spellType(parameter.type)}, not ${spellType(type)}`;
  }
  const missing = parameters.find(({ name, isOptional }) => !declared.has(name) && !isOptional);
  return missing && `\`${key}\` lacks \`${missing.name}\``;
}
