import { childOf, ParameterError, texturesOfPreset, toCells, type Parameter } from '@mordant/format';
import { suggest, type ParameterFinding, type Shader } from '@mordant/ir';
import type { VariantReport } from '../report.js';

/** One fault that `checkValues` found. */
export interface ValueFault extends Omit<ParameterFinding, 'parameter'> {
  readonly code: 'unknown-key' | 'bad-value' | 'parameter-check';
  /** The keys and indices that lead to it. */
  readonly path: readonly (string | number)[];
  /** For an unknown key: the keys that its group has. */
  readonly choices?: readonly string[];
}

type Path = ValueFault['path'];

const spell = (path: Path): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : index > 0 ? `.${step}` : step)).join('');

/** Every error in one set of parameter values. The effects' own checks run only if the declarations find none. */
export function checkValues(shader: Shader, values: unknown): ValueFault[] {
  const faults = findFaults(shader.parameters, withoutTextures(values), []);
  if (faults.length > 0) return faults;
  return (shader.kind === 'material' ? shader.check(values) : []).map(({ parameter, message, fix }) => ({
    code: 'parameter-check',
    path: [...parameter.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([key, index]) =>
      index === undefined ? key : Number(index),
    ),
    message: `At ${parameter}: ${message}`,
    fix,
  }));
}

const withoutTextures = (values: unknown): unknown =>
  childOf(values, '$textures') === undefined
    ? values
    : Object.fromEntries(Object.entries(values as object).filter(([key]) => key !== '$textures'));

/** Every error in the `$textures` of a preset, for a shader that has these textures of its own. */
export function checkPresetTextures(preset: unknown, textures: readonly string[]): ValueFault[] {
  try {
    const unknown = [...texturesOfPreset(preset).keys()].filter((name) => !textures.includes(name));
    return unknown.map((name) => ({
      code: 'unknown-key',
      path: ['$textures', name],
      message: `The material reads no texture \`${name}\`.`,
      fix: textures.length > 0 ? suggest(name, textures) : 'It has no textures of its own.',
    }));
  } catch (error) {
    if (!(error instanceof ParameterError)) throw error;
    const fix = 'Give each texture a path, as in `"baseColor": "silk.png"`.';
    return [{ code: 'bad-value', path: ['$textures'], message: error.message, fix }];
  }
}

export function ownTexturesOf(variants: readonly Pick<VariantReport, 'textures'>[]): string[] {
  const own = variants.flatMap(({ textures }) => textures).filter(({ owner }) => owner === 'material');
  return [...new Set(own.map(({ name }) => name))];
}

function findFaults(parameter: Parameter, value: unknown, path: Path): ValueFault[] {
  if (parameter.kind === 'list' && Array.isArray(value) && value.length <= parameter.max)
    return value.flatMap((item, index) => findFaults(parameter.element, item, [...path, index]));
  if (parameter.kind !== 'group' || typeof value !== 'object' || value === null || Array.isArray(value))
    return refusalOf(parameter, value, path);
  const choices = parameter.fields.map(({ name }) => name);
  return Object.entries(value).flatMap(([key, given]): ValueFault[] => {
    const field = parameter.fields.find(({ name }) => name === key);
    if (field) return findFaults(field.parameter, given, [...path, key]);
    const message = `There is no parameter ${spell([...path, key])}.`;
    return [
      {
        code: 'unknown-key',
        path: [...path, key],
        choices,
        message,
        fix: `Use one of: ${choices.join(', ') || 'none'}.`,
      },
    ];
  });
}

function refusalOf(parameter: Parameter, value: unknown, path: Path): ValueFault[] {
  try {
    toCells(parameter, value, spell(path));
    return [];
  } catch (error) {
    if (!(error instanceof ParameterError)) throw error;
    return [{ code: 'bad-value', path, message: error.message, fix: 'Give a value that the parameter allows.' }];
  }
}
