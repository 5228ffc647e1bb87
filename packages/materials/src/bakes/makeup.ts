/** Tinted layers over a base colour: baked into one texture, or blended for each pixel. */

import {
  bake,
  checkChoice,
  checkInteger,
  checkKeys,
  checkTexture,
  effect,
  mix,
  param,
  saturate,
  texture2d,
  vec4,
  type Bake,
  type BakeDefinition,
  type ColorValue,
  type Effect,
  type ParamValues,
  type Texture2d,
  type Vec3,
  type Vec4,
} from '@mordant/dsl/public';
import { blend, type BlendMode } from '../functions/blend.js';

/** One layer of makeup. */
export interface MakeupLayer {
  /** Default: `normal`. */
  readonly blend?: BlendMode;
  /** The default of its tint. Default: white. */
  readonly color?: ColorValue;
  /** The default of its opacity. Default: 1. */
  readonly opacity?: number;
}

/** Layers from the bottom up. Each has a texture of its own name, whose colour is tinted and whose alpha is its mask. */
export type MakeupLayers = Readonly<Record<string, MakeupLayer>>;

/** The options of `bakedMakeup`. */
export interface MakeupOptions {
  /** The bare skin. Declare it with `colorSpace: 'srgb'`. */
  readonly baseColor: Texture2d;
  readonly layers: MakeupLayers;
  /** The side of the result. Default: 1024. */
  readonly size?: number;
  readonly budget?: BakeDefinition<never, '2d'>['budget'];
}

/** The most layers that makeup may have. */
export const MAX_MAKEUP_LAYERS = 13;

const layerParams = ({ color = [1, 1, 1], opacity = 1 }: MakeupLayer) =>
  param.group({ color: param.color(color), opacity: param.float(opacity, { min: 0, max: 1 }) });

type MakeupParams = Record<string, ReturnType<typeof layerParams>>;

interface Stack {
  readonly params: MakeupParams;
  over(this: void, skin: Vec3, values: ParamValues<MakeupParams>, read: (texture: Texture2d) => Vec4): Vec3;
}

function stackOf(layers: MakeupLayers): Stack {
  checkKeys('`layers`', layers, Object.keys(layers));
  checkInteger('The number of layers', Object.keys(layers).length, 1, MAX_MAKEUP_LAYERS);
  const stack = Object.entries(layers).map(([name, layer]) => {
    checkKeys(`Layer \`${name}\``, layer, ['blend', 'color', 'opacity']);
    const mode = checkChoice('`blend`', layer.blend ?? 'normal', Object.keys(blend) as BlendMode[]);
    const texture = texture2d(name, { colorSpace: 'srgb', neutral: [1, 1, 1, 0] });
    return { name, mode, texture, params: layerParams(layer) };
  });
  return {
    params: Object.fromEntries(stack.map(({ name, params }) => [name, params])),
    // Eight bits clamp the baked result, so the live one is clamped too.
    over: (skin, values, read) =>
      saturate(
        stack.reduce((below, { name, mode, texture }) => {
          const [painted, { color, opacity }] = [read(texture), values[name]!];
          return mix(below, blend[mode](below, painted.rgb * color), painted.a * opacity).named(name);
        }, skin),
      ),
  };
}

/** Bakes layers of makeup over skin. Give its `texture` to a base as `baseColor`, and the layers cost nothing to draw. */
export function bakedMakeup(name: string, options: MakeupOptions): Bake<'2d'> {
  checkKeys('`bakedMakeup`', options, ['baseColor', 'layers', 'size', 'budget'], ['baseColor', 'layers']);
  const { baseColor, layers, size = 1024, budget } = options;
  checkTexture('`baseColor`', baseColor, 'color');
  const { params, over } = stackOf(layers);
  return bake(name, {
    width: checkInteger('`size`', size, 1, 4096),
    format: 'rgba8unorm-srgb',
    params,
    budget,
    texel({ params: values, read }) {
      const skin = read(baseColor);
      return vec4(over(skin.rgb, values, read), skin.a);
    },
  });
}

/** Blends layers of makeup over the surface's colour, at one sample a layer for each pixel. */
export function liveMakeup(options: Pick<MakeupOptions, 'layers'>): Effect {
  checkKeys('`liveMakeup`', options, ['layers'], ['layers']);
  const { params, over } = stackOf(options.layers);
  return effect('makeup', {
    params,
    apply({ params: values, surface, uv }) {
      surface.albedo = over(surface.albedo, values, (texture) => texture.sample(uv));
    },
  });
}
