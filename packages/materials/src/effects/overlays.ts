import {
  abs,
  checkChoice,
  checkInteger,
  checkKeys,
  checkList,
  effect,
  f32,
  max,
  mix,
  param,
  saturate,
  select,
  texture2d,
  uniformIf,
  vec3,
  type Bool,
  type ColorValue,
  type Effect,
  type F32,
  type None,
  type Params,
  type ParamValues,
  type SurfaceContext,
  type Texture2d,
  type Vec3,
  type Vec4,
} from '@mordant/dsl/public';
import { blend, type BlendMode } from '../functions/blend.js';
import { colorRamp, shiftHue, type ColorStops } from '../functions/color.js';
import { bendNormal, derivedFrame, reorientNormal } from '../functions/normals.js';
import { neededParams } from '../needed-params.js';
import {
  OVERLAY_SPACES,
  OVERLAY_WARPS,
  overlayCoordinates,
  TRANSFORM_PARAMS,
  type Coordinates,
  type Placement,
} from './overlay-coordinates.js';

/** The most layers that one `overlays` may have. */
export const MAX_OVERLAY_LAYERS = 6;
const MAX_RAMP_STOPS = 16;

/** What a layer's `mask` function sees: the surface with the layers before it. */
export type OverlayPixel = Omit<SurfaceContext<None, None>, 'params'>;

const WRAPS = { repeat: 'repeat', mirror: 'mirror-repeat', clamp: 'clamp-to-edge', hide: 'clamp-to-edge' } as const;
const TARGETS = ['albedo', 'roughness', 'emissive', 'normal'] as const;

/** `space` is `uv` by default and `warp` is `none`. A layer that `scrolls` needs the engine's `time`. */
export interface OverlayLayer extends Partial<Placement> {
  /** The name of its texture. Default: the layer's. */
  readonly texture?: string;
  /** Default: `albedo`. Roughness comes from the red channel. */
  readonly target?: (typeof TARGETS)[number];
  /** Default: `normal`, or `add` for emission. A normal is always reoriented. */
  readonly blend?: BlendMode;
  /** What lies outside 0 to 1. Default: `repeat`. */
  readonly outside?: keyof typeof WRAPS;
  /** The name of a painted mask, or a function that computes one. */
  readonly mask?: string | ((pixel: OverlayPixel) => F32);
  /** Adds the parameter `hue`, which costs a full HSV conversion. */
  readonly hueShift?: boolean;
  /** Looks the red channel up in these colours, which are the default of the parameter `ramp`. */
  readonly ramp?: readonly ColorValue[];
}

/** The options of `overlays`. */
export interface OverlayOptions {
  /** Default: `overlays`. */
  readonly name?: string;
  /** The layers, in blending order. Each has a group of parameters under its name. */
  readonly layers: { readonly [name: string]: OverlayLayer };
}

/** Up to six maps, each with its own transform, blended in order in one pass. */
export function overlays(options: OverlayOptions): Effect {
  checkKeys('`overlays`', options, ['name', 'layers'], ['layers']);
  checkKeys('`layers`', options.layers, Object.keys(options.layers ?? {}));
  const layers = Object.entries(options.layers).map(([name, layer]) => new Layer(name, layer));
  checkInteger('The number of layers', layers.length, 1, MAX_OVERLAY_LAYERS);
  return effect(options.name ?? 'overlays', {
    params: {
      enabled: param.toggle(true),
      layers: param.group(Object.fromEntries(layers.map(({ name, params }) => [name, param.group(params)]))),
    },
    masks: layers.flatMap(({ options: { mask } }) => (typeof mask === 'string' ? [mask] : [])),
    apply({ params, masks, ...pixel }) {
      uniformIf(params.enabled, () => {
        for (const layer of layers) layer.apply(params.layers[layer.name] as LayerValues, masks, pixel);
      });
    },
  });
}

const WEIGHT_PARAMS = {
  /** How much of each channel it changes. Roughness and normals take the first. */
  weight: param.vec3([1, 1, 1], { min: 0, max: 1 }),
  opacity: param.float(1, { min: 0, max: 1 }),
  /** Multiplies its colour, or the tilt of its normals. */
  gain: param.float(1, { min: 0, max: 64 }),
};

type LayerValues = ParamValues<typeof TRANSFORM_PARAMS & typeof WEIGHT_PARAMS> & {
  readonly hue: F32;
  readonly ramp: ColorStops;
};

class Layer {
  readonly params: Params;
  private readonly placement: Placement;
  private readonly target: (typeof TARGETS)[number];
  private readonly outside: keyof typeof WRAPS;
  private readonly texture: Texture2d;

  constructor(
    readonly name: string,
    readonly options: OverlayLayer,
  ) {
    checkLayer(name, options);
    const { space = 'uv', warp = 'none', scrolls = false, target = 'albedo', outside = 'repeat', ramp } = options;
    this.placement = { space, warp, scrolls };
    this.target = target;
    this.outside = outside;
    const isColor = (target === 'albedo' || target === 'emissive') && !ramp;
    this.texture = texture2d(options.texture ?? name, {
      colorSpace: isColor ? 'srgb' : 'linear',
      wrap: WRAPS[outside],
      neutral: [0, 0, 0, 0],
    });
    this.params = {
      ...neededParams(TRANSFORM_PARAMS, { scroll: scrolls, bulge: warp === 'radial' }),
      ...WEIGHT_PARAMS,
      ...(options.hueShift && { hue: param.float(0, { min: -1, max: 1 }) }),
      ...(ramp && { ramp: param.list(param.color([0, 0, 0]), { max: MAX_RAMP_STOPS, default: ramp }) }),
    };
  }

  apply(params: LayerValues, masks: Readonly<Record<string, F32>>, pixel: OverlayPixel): void {
    const repeats = this.outside === 'repeat' || this.outside === 'mirror';
    const place = overlayCoordinates(this.placement, params, pixel, repeats);
    const texel = this.sample(place).named(this.name);
    const { mask } = this.options;
    const masked = typeof mask === 'string' ? masks[mask]! : f32(mask ? mask(pixel) : 1);
    const shown = this.outside === 'hide' ? select(isInside(place), masked, 0) : masked;
    const weight = vec3(params.weight * params.opacity * (texel.a * shown)).named('weight');

    const { surface, geometry } = pixel;
    if (this.target === 'normal') {
      const frame = derivedFrame(geometry, place.across, place.down);
      // Where the layer is transparent its texel may be anything, so that fades to flat before it is used.
      const detail = bendNormal(geometry, mix(vec3(0.5, 0.5, 1), texel.xyz, weight.x), params.gain, frame);
      surface.normal = reorientNormal(geometry.normal, surface.normal, detail);
      return;
    }
    const mode = this.options.blend ?? (this.target === 'emissive' ? 'add' : 'normal');
    const blended = (below: Vec3): Vec3 => {
      const result = blend[mode](below, this.colorOf(texel.rgb, params));
      // The other modes expect values up to 1, and can turn brighter ones negative.
      return mix(below, ['normal', 'multiply', 'add'].includes(mode) ? result : max(result, 0), weight);
    };
    if (this.target === 'roughness') surface.roughness = saturate(blended(vec3(surface.roughness)).x);
    else surface[this.target] = blended(surface[this.target]);
  }

  private sample({ uv, across, down }: Coordinates): Vec4 {
    return this.placement.warp === 'polar' ? this.texture.sampleGrad(uv, across, down) : this.texture.sample(uv);
  }

  private colorOf(texel: Vec3, params: LayerValues): Vec3 {
    const ramped = this.options.ramp ? colorRamp(params.ramp, texel.r) : texel;
    return vec3((this.options.hueShift ? shiftHue(ramped, params.hue) : ramped) * params.gain);
  }
}

function isInside({ uv }: Coordinates): Bool {
  const { x, y } = abs(uv - 0.5);
  return max(x, y).le(0.5);
}

function checkLayer(name: string, layer: OverlayLayer): void {
  const choices = {
    space: OVERLAY_SPACES,
    warp: OVERLAY_WARPS,
    scrolls: [true, false],
    target: TARGETS,
    blend: Object.keys(blend),
    outside: Object.keys(WRAPS),
    hueShift: [true, false],
  };
  const keys = [...Object.keys(choices), 'texture', 'mask', 'ramp'];
  const forColors = ['blend', 'hueShift', 'ramp'];
  const isNormal = layer?.target === 'normal';
  checkKeys(`Layer \`${name}\``, layer, isNormal ? keys.filter((key) => !forColors.includes(key)) : keys);
  for (const [key, allowed] of Object.entries<readonly unknown[]>(choices)) {
    const given = layer[key as keyof OverlayLayer];
    if (given !== undefined) checkChoice(`\`${key}\``, given, allowed);
  }
  checkChoice('The type of `mask`', typeof layer.mask, ['undefined', 'string', 'function']);
  if (/^\d+$/.test(name))
    throw new RangeError(
      `Layer ${name} needs a letter in its name: JavaScript puts keys that are numbers out of order.`,
    );
  if (layer.ramp)
    checkInteger('The number of colours in `ramp`', checkList('`ramp`', layer.ramp).length, 2, MAX_RAMP_STOPS);
}
