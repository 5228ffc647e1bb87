/** Declared parameters, as the manifest has them. */

export type NumericScalar = 'f32' | 'i32' | 'u32';

/** The declaration of a scalar, a vector or a matrix. */
export interface NumberParameter {
  readonly kind: 'number';
  readonly scalar: NumericScalar;
  /** Above 1 for a matrix, whose values are given column by column. */
  readonly columns: number;
  readonly rows: number;
  readonly default: number | readonly number[];
  readonly min?: number;
  readonly max?: number;
}

/** The declaration of a switch. */
export interface ToggleParameter {
  readonly kind: 'toggle';
  readonly default: boolean;
}

/** Three or four channels, a `#rgb`, `#rrggbb` or `#rrggbbaa` string, or a hue in turns with saturation, value and alpha. */
export type PlainColor =
  readonly number[] | string | { readonly h: number; readonly s: number; readonly v: number; readonly a?: number };

/** A `Color` of three.js. It holds linear channels, whatever it was made from. */
export interface ThreeColor {
  readonly isColor: true;
  readonly r: number;
  readonly g: number;
  readonly b: number;
}

/** A colour, as a host gives it. */
export type ColorValue = PlainColor | ThreeColor;

/** The declaration of a colour. */
export interface ColorParameter {
  readonly kind: 'color';
  readonly channels: 3 | 4;
  /** How the host's values are encoded. The shader always reads linear colour. */
  readonly colorSpace: 'srgb' | 'linear';
  readonly default: PlainColor;
}

/** The declaration of parameters that belong together. */
export interface GroupParameter {
  readonly kind: 'group';
  readonly fields: readonly { readonly name: string; readonly parameter: Parameter }[];
}

/** The declaration of a list of up to `max` elements. */
export interface ListParameter {
  readonly kind: 'list';
  readonly element: Parameter;
  readonly max: number;
  readonly default: readonly unknown[];
}

/** The declaration of a parameter, as a manifest stores it. */
export type Parameter = NumberParameter | ToggleParameter | ColorParameter | GroupParameter | ListParameter;

/** A parameter value that its declaration does not allow. The message names the parameter. */
export class ParameterError extends Error {
  override readonly name = 'ParameterError';
}

export const LARGEST_FLOAT = 3.4028234663852886e38;

const LOWEST: Record<NumericScalar, number> = { f32: -LARGEST_FLOAT, i32: -(2 ** 31), u32: 0 };
const HIGHEST: Record<NumericScalar, number> = { f32: LARGEST_FLOAT, i32: 2 ** 31 - 1, u32: 2 ** 32 - 1 };

/** The bounds of a number: those that it declares, or else its type's. */
export const lowestOf = ({ scalar, min = -Infinity }: NumberParameter): number => Math.max(min, LOWEST[scalar]);
export const highestOf = ({ scalar, max = Infinity }: NumberParameter): number => Math.min(max, HIGHEST[scalar]);
export const rangeOfNumber = (parameter: NumberParameter): readonly [number, number] => [
  lowestOf(parameter),
  highestOf(parameter),
];
