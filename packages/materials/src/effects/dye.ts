import {
  array,
  checkChoice,
  checkInteger,
  checkKeys,
  checkValue,
  effect,
  f32,
  loop,
  max,
  mix,
  param,
  saturate,
  uniformIf,
  variable,
  vec3,
  when,
  type Effect,
  type F32,
  type Formula,
  type I32,
  type InstanceColor,
  type None,
  type ParameterFinding,
  type Params,
  type ParamValues,
  type Vec3,
} from '@mordant/dsl/public';
import { hsvToRgb, largestChannel, linearToSrgb, rgbToHsv, srgbToLinear } from '../functions/color.js';
import { checkDyeCurve, type DyeCurve } from './dye-curve-values.js';
import { CURVE_PARAMS, dyeCurve } from './dye-curve.js';

/** The most regions that one `dye` may have. */
export const MAX_DYE_REGIONS = 8;

/** A region whose mask is below this is skipped. */
const MASK_THRESHOLD = 0.001;

/** At `gradient` 0 the cloth keeps its own value, and at 1 takes the target's, shaped by the curve if there is one. */
function dyedValue(value: F32, targetValue: F32, gradient: F32, curve: DyeCurve | undefined): F32 {
  return mix(value, (curve ? dyeCurve(value, curve) : value) * targetValue, gradient);
}

/** Gives a colour the hue and saturation of `target`. Without a curve it is the simple dye. */
export function dyeColor(color: Formula<Vec3>, target: Formula<Vec3>, gradient: Formula<F32>, curve?: DyeCurve): Vec3 {
  const value = largestChannel(checkValue('`color`', color, vec3)).named('value');
  const picked = checkValue('`target`', target, vec3);
  const targetValue = largestChannel(picked).named('targetValue');
  // The same hue and saturation at full value. Black has neither, and written this way it comes out grey.
  const tint = saturate((picked - targetValue) / max(targetValue, 1e-12) + 1).named('tint');
  return tint.mul(dyedValue(value, targetValue, checkValue('`gradient`', gradient, f32), curve)).named('dyed');
}

/** A change of hue, saturation and value. */
export interface DyeShift {
  /** The rotation of the hue, where 1 is the full circle. */
  readonly hue: F32;
  /** The factor on the saturation, as `value` is on the value. */
  readonly saturation: F32;
  readonly value: F32;
}

/** Turns a colour's hue and scales its saturation, which keeps the variation that was painted into it. */
export function shiftColor(color: Formula<Vec3>, shift: DyeShift, gradient: Formula<F32>, curve?: DyeCurve): Vec3 {
  const own = rgbToHsv({ color: checkValue('`color`', color, vec3) }).named('own');
  const value = dyedValue(own.z, shift.value, checkValue('`gradient`', gradient, f32), curve);
  return hsvToRgb({ hsv: vec3(own.x + shift.hue, saturate(own.y * shift.saturation), value) }).named('dyed');
}

/** The options of `dye`. */
export interface DyeOptions {
  /** Default: `dye`. Its masks are named after it, as `dye0`, `dye1`, … and `dyeGradient`. */
  readonly name?: string;
  /** How many regions can be dyed. Default: 6; at most 8. */
  readonly regions?: number;
  /** `replace`, the default, gives a region its colour. `shift` changes the colours that it has, and costs more. */
  readonly mode?: 'replace' | 'shift';
  /** What the formula works on. Default: `linear`. `srgb` suits content that was made for encoded values. */
  readonly colorSpace?: 'linear' | 'srgb';
  /** Whether, in `replace` mode, an instance's own colours replace those of the regions. Default: only under the name `dye`. */
  readonly perInstance?: boolean;
}

/** What a region is dyed with, besides its own parameters. */
interface DyeContext {
  readonly index: I32;
  readonly gradient: F32;
  readonly curve: DyeCurve | undefined;
  readonly instanceColor: InstanceColor | undefined;
  /** From linear colour to the working space. */
  encode(this: void, color: Vec3): Vec3;
}

interface Mode<P extends Params> {
  readonly params: P;
  recolor(color: Vec3, region: ParamValues<P>, context: DyeContext): Vec3;
}

const asMode = <P extends Params>(mode: Mode<P>): Mode<None> => mode as unknown as Mode<None>;

const MODES = {
  replace: asMode({
    params: { color: param.color([1, 1, 1]) },
    recolor(color, region, { index, gradient, curve, instanceColor, encode }) {
      const own = instanceColor?.(index);
      const target = own === undefined ? region.color : mix(region.color, own.rgb, own.a);
      return dyeColor(color, encode(target), gradient, curve);
    },
  }),
  shift: asMode({
    params: {
      hue: param.float(0, { min: -1, max: 1 }),
      saturation: param.float(1, { min: 0, max: 4 }),
      value: param.float(1, { min: 0, max: 2 }),
    },
    recolor: (color, region, { gradient, curve }) => shiftColor(color, region, gradient, curve),
  }),
};

const unchanged = (color: Vec3): Vec3 => color;

const SPACES = {
  linear: { encode: unchanged, decode: unchanged },
  srgb: {
    encode: (color: Vec3): Vec3 => linearToSrgb({ color }),
    decode: (color: Vec3): Vec3 => srgbToLinear({ color }),
  },
};

/**
 * Recolours masked regions in order, each from the result of the last, in one rolled loop. Its simple form has no curve.
 * It runs in full precision: a curve can be a step, and a colour rounded to half could land on the wrong side of it.
 */
export function dye(options: DyeOptions = {}): Effect {
  checkKeys('`dye`', options, ['name', 'regions', 'mode', 'colorSpace', 'perInstance']);
  const { name = 'dye', regions = 6 } = options;
  checkInteger('`regions`', regions, 1, MAX_DYE_REGIONS);
  const mode = MODES[checkChoice('`mode`', options.mode ?? 'replace', ['replace', 'shift'])];
  const { encode, decode } = SPACES[checkChoice('`colorSpace`', options.colorSpace ?? 'linear', ['linear', 'srgb'])];
  const perInstance = checkChoice('`perInstance`', options.perInstance ?? name === 'dye', [true, false]);
  const regionMasks = Array.from({ length: regions }, (_, index) => `${name}${index}`);
  const region = param.group({ ...mode.params, ...CURVE_PARAMS });
  return effect(name, {
    params: { enabled: param.toggle(true), regions: param.list(region, { max: regions }) },
    masks: [...regionMasks, `${name}Gradient`],
    apply({ params, masks, surface, simple, instanceColor }) {
      uniformIf(params.enabled, () => {
        const coverage = array(regionMasks.map((mask) => masks[mask]!)).named('regionMasks');
        const shared = {
          gradient: masks[`${name}Gradient`]!,
          instanceColor: perInstance ? instanceColor : undefined,
          encode,
        };
        const cloth = variable(encode(surface.albedo), 'cloth');
        loop(params.regions.count, (index, { next }) => {
          const mask = coverage.at(index);
          when(mask < MASK_THRESHOLD, next);
          const settings = params.regions.at(index);
          const dyed = mode.recolor(cloth.value, settings, { ...shared, index, curve: simple ? undefined : settings });
          cloth.value = mix(cloth.value, dyed, mask);
        });
        surface.albedo = decode(cloth.value);
      });
    },
    check: (values) => values.regions.flatMap(findBackwardCurve),
  });
}

function findBackwardCurve(curve: DyeCurve<number>, index: number): ParameterFinding[] {
  const fall = checkDyeCurve(curve);
  if (!fall) return [];
  const stretch = `from ${fall.from.toFixed(2)} to ${fall.to.toFixed(2)}`;
  return [
    {
      parameter: `regions[${index}]`,
      message: `The curve runs backwards: it falls by ${fall.steps} of 255 as the cloth's value rises ${stretch}, which shows as a bright band in folds.`,
      fix: 'Lower `gamma`, or raise `midpoint` or `slope`, until the dark part lies under the light part between the edges.',
    },
  ];
}
