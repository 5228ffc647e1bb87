/** Compares the signature that an author declares with those of the source, and spells the right one. */

import * as dsl from '@mordant/dsl';
import { VOID } from '@mordant/ir';
import {
  isResource,
  type FaultyOverload,
  type ForeignFunction,
  type ForeignParameter,
  type ResourceShape,
} from './front-end.js';

/** The function that declares a kind of resource also stands for that kind. An integer texture has either sign. */
const RESOURCE_KINDS = {
  texture2d: { kind: 'texture', dimension: '2d', depth: false },
  texture2dArray: { kind: 'texture', dimension: '2d-array', depth: false },
  texture3d: { kind: 'texture', dimension: '3d', depth: false },
  textureCube: { kind: 'texture', dimension: 'cube', depth: false },
  textureCubeArray: { kind: 'texture', dimension: 'cube-array', depth: false },
  depthTexture2d: { kind: 'texture', dimension: '2d', depth: true },
  depthTexture2dArray: { kind: 'texture', dimension: '2d-array', depth: true },
  depthTextureCube: { kind: 'texture', dimension: 'cube', depth: true },
  depthTextureCubeArray: { kind: 'texture', dimension: 'cube-array', depth: true },
  integerTexture2d: { kind: 'texture', dimension: '2d', depth: false, scalar: 'u32' },
  integerTexture2dArray: { kind: 'texture', dimension: '2d-array', depth: false, scalar: 'u32' },
  integerTexture3d: { kind: 'texture', dimension: '3d', depth: false, scalar: 'u32' },
  storageTexture2d: { kind: 'image', dimension: '2d' },
  storageTexture2dArray: { kind: 'image', dimension: '2d-array' },
  storageTexture3d: { kind: 'image', dimension: '3d' },
  storageBuffer: { kind: 'buffer' },
} as const satisfies Record<string, ResourceShape>;

const KIND_NAMES = Object.keys(RESOURCE_KINDS) as (keyof typeof RESOURCE_KINDS)[];

export type ResourceKind = (typeof dsl)[keyof typeof RESOURCE_KINDS];

type ParameterType = ForeignParameter['type'];

export interface Declared {
  readonly params: ReadonlyMap<string, ParameterType>;
  /** The names of the `params` that a call may leave out. */
  readonly optional: readonly string[];
  readonly outputs: ReadonlyMap<string, ParameterType>;
  readonly returns: ParameterType;
}

export function typeOfDeclared(declared: unknown, subject: string): ParameterType {
  const name = KIND_NAMES.find((candidate) => dsl[candidate] === declared);
  return name ? RESOURCE_KINDS[name] : dsl.importHooks.typeOfSchema(declared, subject);
}

function keyOf(shape: ResourceShape): string {
  if (shape.kind !== 'texture') return shape.kind === 'image' ? `image ${shape.dimension}` : shape.kind;
  return [shape.dimension, shape.depth, shape.scalar !== undefined].join();
}

export const spellResource = (shape: ResourceShape): string =>
  KIND_NAMES.find((name) => keyOf(RESOURCE_KINDS[name]) === keyOf(shape)) ?? 'texture';

const VECTOR_PREFIXES = { f32: '', i32: 'i', u32: 'u', bool: 'b' };

/** Spells a type as the DSL writes it. */
export function spellType(type: ParameterType): string {
  switch (type.kind) {
    case 'texture':
    case 'buffer':
    case 'image':
      return spellResource(type);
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

/** A depth texture can stand for one of floats, as it does in other languages. */
function areSame(declared: ParameterType, found: ParameterType): boolean {
  if (!isResource(declared) || !isResource(found)) return declared === found;
  const readsDepth = declared.kind === 'texture' && found.kind === 'texture' && declared.depth;
  return keyOf(declared) === keyOf(readsDepth ? { ...found, depth: true } : found);
}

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

/**
 * The faulty overloads that a declaration may stand for: the longest whose parameters it all has, or else all that
 * it does not contradict. Their uniforms are not known, so it may have more.
 */
export function mayBeDeclared({ params, outputs }: Declared, faulty: readonly FaultyOverload[]): FaultyOverload[] {
  const fits = faulty.map((overload) => {
    const parameters = overload.parameters();
    if (!parameters) return 0;
    const stated = parameters.filter(({ name }) => params.has(name) || outputs.has(name));
    if (stated.some(({ name, type }) => type !== (params.get(name) ?? outputs.get(name)))) return -1;
    return stated.length < parameters.length ? 0 : 1 + stated.length;
  });
  const best = Math.max(0, ...fits);
  return faulty.filter((_, index) => fits[index] === best);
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
