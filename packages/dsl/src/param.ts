/** A parameter is declared once. Its shader type, host type, layout and checks all derive from that. */

import {
  ParameterError,
  plainColor,
  toCells,
  type ColorSpace,
  type ColorValue,
  type GroupParameter,
  type NumberParameter,
  type Parameter,
  type PlainColor,
  type ThreeColor,
} from '@mordant/format';
import type { Site } from '@mordant/ir';
import { checkColorSpace, checkInteger, checkKeys, checkName } from './declarations.js';
import { describe, fail } from './errors.js';
import { termOf } from './recording/term.js';
import { authorPosition, isFromLibrary, captureStack } from './site.js';
import type { Bool, F32, I32, Index, Mat3, Mat4, Rate, RateOf, U32, Vec2, Vec3, Vec4 } from './values/types.js';

const DESCRIPTION: unique symbol = Symbol('parameter');

declare const shaderSide: unique symbol;
declare const hostSide: unique symbol;

/** A declared parameter. `Reads` is what the shader sees, and `Host` is what a host gives. */
export interface Param<out Reads extends ByRate = ByRate, out Host = unknown> {
  readonly [DESCRIPTION]: Parameter;
  readonly [shaderSide]: Reads;
  readonly [hostSide]: Host;
}

/** A parameter's type in the shader at each rate. An element of a list is varying when its index is. */
export interface ByRate<Uniform = unknown, Varying = unknown> {
  readonly uniform: Uniform;
  readonly varying: Varying;
}

/** Declared parameters, by name. */
export type Params = { readonly [name: string]: Param };

/** What a callback receives as `params`. */
export type ParamValues<P, R extends Rate = 'uniform'> = {
  readonly [Name in keyof P]: P[Name] extends Param<infer Reads> ? Reads[R] : never;
};

/** What a host passes to `pack`. */
export type HostValues<P> = { readonly [Name in keyof P]?: P[Name] extends Param<ByRate, infer Host> ? Host : never };

type Complete<Host> = Host extends ColorValue
  ? Exclude<Host, ThreeColor>
  : Host extends readonly (infer Element)[]
    ? readonly Complete<Element>[]
    : Host extends object
      ? { readonly [Name in keyof Host]-?: Complete<Host[Name]> }
      : Host;

/** A host's values, with the defaults filled in. */
export type CompleteValues<P> = {
  readonly [Name in keyof P]: P[Name] extends Param<ByRate, infer Host> ? Complete<Host> : never;
};

/** A `param.list`, as a shader reads it. */
export interface ListValue<Reads extends ByRate> {
  /** How many elements the host supplied. */
  readonly count: I32<'uniform'>;
  readonly max: number;
  at<I extends Index>(index: I): Reads['varying' extends RateOf<I> ? 'varying' : 'uniform'];
}

/** The values that a host may give to a parameter. */
export interface Range {
  readonly min?: number;
  readonly max?: number;
}

/** A `Param` with its three types spelt out: uniform, varying and on the host. */
export type Leaf<Uniform, Varying, Host> = Param<ByRate<Uniform, Varying>, Host>;
type Numbers = readonly number[];

/** Apart from the descriptions, which go into manifests. */
const declarations = new WeakMap<Parameter, Error>();

/** Undefined for one that a library declares. A list's element has no name in the path. */
export function siteOfParameter(root: Parameter, path: readonly string[], owner: Site): Site | undefined {
  const found = path.reduce<Parameter | undefined>((parent, name) => {
    const group = parent?.kind === 'list' ? parent.element : parent;
    return group?.kind === 'group' ? group.fields.find((field) => field.name === name)?.parameter : undefined;
  }, root);
  const stack = found && declarations.get(found);
  if (stack && isFromLibrary(stack)) return undefined;
  return { position: () => (stack && authorPosition(stack)) ?? owner.position() };
}

/** An allowed value in a form that JSON can hold. JSON makes an object of a typed array, and one number of a `Color`. */
export function storable(parameter: Parameter, value: unknown): unknown {
  if (value === undefined) return undefined;
  if (parameter.kind === 'list') return Array.from(value as unknown[], (item) => storable(parameter.element, item));
  if (parameter.kind === 'group') {
    const given = parameter.fields.filter(({ name }) => Object.hasOwn(value as object, name));
    return Object.fromEntries(
      given.map((field) => [field.name, storable(field.parameter, Reflect.get(value as object, field.name))]),
    );
  }
  if (ArrayBuffer.isView(value)) return Array.from(value as Float32Array);
  return parameter.kind === 'color' ? plainColor(parameter, value) : value;
}

function declare<T>(declared: Parameter): T {
  try {
    toCells(declared, undefined, 'The default');
  } catch (error) {
    if (!(error instanceof ParameterError)) throw error;
    fail('bad-parameter', error.message, 'Give a default that the declaration allows.');
  }
  const parameter = (
    declared.kind === 'group' ? declared : { ...declared, default: storable(declared, declared.default) }
  ) as Parameter;
  declarations.set(parameter, captureStack('parameter'));
  return { [DESCRIPTION]: parameter } as T;
}

function number<T>(
  scalar: NumberParameter['scalar'],
  columns: number,
  rows: number,
  value: number | Numbers,
  range: Range = {},
): T {
  checkKeys('A parameter', range, ['min', 'max']);
  for (const bound of Object.values(range)) {
    if (bound !== undefined && !Number.isFinite(bound))
      fail('bad-parameter', `A bound cannot be ${describe(bound)}.`, 'Use a finite number, or leave it out.');
  }
  const initial = typeof value === 'object' && value !== null && !termOf(value) ? Array.from(value) : value;
  return declare({ kind: 'number', scalar, columns, rows, default: initial, ...range });
}

/** The options of a colour parameter. */
export interface ColorOptions {
  /** How the host's values are encoded. `srgb`, the default, is what colour pickers give; `linear` may exceed 1. */
  readonly colorSpace?: ColorSpace;
}

function color<T>(channels: 3 | 4, value: ColorValue, options: ColorOptions): T {
  checkKeys('A colour', options, ['colorSpace']);
  const colorSpace = checkColorSpace(options.colorSpace ?? 'srgb');
  return declare({ kind: 'color', channels, colorSpace, default: value as PlainColor });
}

function describeParam(candidate: unknown, subject: string): Parameter {
  const parameter = (candidate as Partial<Param> | undefined)?.[DESCRIPTION];
  return (
    parameter ??
    fail(
      'bad-parameter',
      `${subject} must be a parameter, but is ${describe(candidate)}.`,
      'Declare it with `param.float()`, `param.color()` or the like.',
    )
  );
}

export function describeParams(params: Params = {}): GroupParameter {
  const fields = Object.entries(params).map(([name, field]) => {
    checkName('a parameter', name);
    return { name, parameter: describeParam(field, `\`${name}\``) };
  });
  return { kind: 'group', fields };
}

function canBeElement(parameter: Parameter): boolean {
  if (parameter.kind !== 'group') return parameter.kind !== 'list';
  return parameter.fields.length > 0 && parameter.fields.every((field) => canBeElement(field.parameter));
}

const identity = (size: number): number[] =>
  Array.from({ length: size * size }, (_, index) => Number(index % (size + 1) === 0));

/** Declares parameters, each with its default. A host sets them at run time, and callbacks read them from `params`. */
export const param = {
  /** A float. `range` limits what a host may set. */
  float: (value: number, range?: Range): Leaf<F32<'uniform'>, F32, number> => number('f32', 1, 1, value, range),
  int: (value: number, range?: Range): Leaf<I32<'uniform'>, I32, number> => number('i32', 1, 1, value, range),
  uint: (value: number, range?: Range): Leaf<U32<'uniform'>, U32, number> => number('u32', 1, 1, value, range),
  /** A switch. Test it with `uniformIf`. */
  toggle: (value: boolean): Leaf<Bool<'uniform'>, Bool, boolean> => declare({ kind: 'toggle', default: value }),
  vec2: (value: Numbers, range?: Range): Leaf<Vec2<'uniform'>, Vec2, Numbers> => number('f32', 1, 2, value, range),
  vec3: (value: Numbers, range?: Range): Leaf<Vec3<'uniform'>, Vec3, Numbers> => number('f32', 1, 3, value, range),
  vec4: (value: Numbers, range?: Range): Leaf<Vec4<'uniform'>, Vec4, Numbers> => number('f32', 1, 4, value, range),
  /** Column by column. Default: the identity. */
  mat3: (value: Numbers = identity(3)): Leaf<Mat3<'uniform'>, Mat3, Numbers> => number('f32', 3, 3, value),
  mat4: (value: Numbers = identity(4)): Leaf<Mat4<'uniform'>, Mat4, Numbers> => number('f32', 4, 4, value),
  /** The shader reads it as linear colour. */
  color: (value: ColorValue, options: ColorOptions = {}): Leaf<Vec3<'uniform'>, Vec3, ColorValue> =>
    color(3, value, options),
  /** The same as `color`, with a fourth channel. */
  colorWithAlpha: (value: ColorValue, options: ColorOptions = {}): Leaf<Vec4<'uniform'>, Vec4, ColorValue> =>
    color(4, value, options),

  /** Parameters that belong together, such as the element of a list. */
  group: <P extends Params>(fields: P): Leaf<ParamValues<P>, ParamValues<P, 'varying'>, HostValues<P>> =>
    declare(describeParams(fields)),

  /** Up to `max` elements, and none by default. */
  list<Reads extends ByRate, Host>(
    element: Param<Reads, Host>,
    options: { readonly max: number; readonly default?: readonly NoInfer<Host>[] },
  ): Leaf<ListValue<Reads>, never, readonly Host[]> {
    checkKeys('`param.list`', options, ['max', 'default'], ['max']);
    const parameter = describeParam(element, "A list's element");
    if (!canBeElement(parameter))
      fail(
        'bad-parameter',
        "A list's element cannot be empty or hold another list.",
        'Use one longer list, or two lists side by side.',
      );
    return declare({
      kind: 'list',
      element: parameter,
      max: checkInteger('`max`', options.max, 1, 4096),
      default: options.default ?? [],
    });
  },
};
