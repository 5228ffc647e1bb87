/** What every base of the library offers: a colour, a normal map, transparency, two sides and a shadow pass. */

import {
  checkChoice,
  checkKeys,
  checkTexture,
  discard,
  param,
  vec4,
  when,
  withNeutral,
  type F32,
  type Geometry,
  type None,
  type ParamValues,
  type PassContext,
  type PassDefinition,
  type Texture2d,
  type Vec3,
} from '@mordant/dsl/public';
import { bendNormal } from '../functions/normals.js';
import { neededParams } from '../needed-params.js';

/** How a base treats alpha. */
export type AlphaMode = 'opaque' | 'test' | 'blend';

/** The options of every base in the library. Whatever is left out costs nothing. */
export interface SurfaceOptions<Mode = AlphaMode> {
  /** Declare it with `colorSpace: 'srgb'`. */
  readonly baseColor?: Texture2d | undefined;
  /** A normal map in tangent space. It needs the mesh's tangents. */
  readonly normal?: Texture2d | undefined;
  /** Multiplies the colour and alpha by the mesh's. Default: false. */
  readonly vertexColor?: boolean | undefined;
  /** Default: `opaque`, which ignores alpha. `test` drops what is under `alphaCutoff`. */
  readonly alpha?: Mode | undefined;
  /** Default: false. */
  readonly doubleSided?: boolean | undefined;
  /** Adds a `shadow` pass, which writes only depth. Unless the base is opaque, it has the alpha test. Default: false. */
  readonly castsShadow?: boolean | undefined;
}

export const ALPHA_MODES = ['opaque', 'test', 'blend'] as const;

export function checkSurfaceOptions<Mode>(
  name: string,
  options: SurfaceOptions<Mode>,
  own: Readonly<Record<string, 'color' | 'data' | 'other'>>,
  modes: readonly Mode[],
): void {
  const kinds: typeof own = { baseColor: 'color', normal: 'data', ...own };
  const switches = ['vertexColor', 'doubleSided', 'castsShadow'] as const;
  checkKeys(`\`${name}\``, options, [...Object.keys(kinds), 'alpha', ...switches]);
  for (const [key, kind] of Object.entries(kinds))
    if (kind !== 'other') checkTexture(`\`${key}\``, Reflect.get(options, key), kind);
  for (const key of switches) checkChoice(`\`${key}\``, options[key] ?? false, [true, false]);
  if (options.alpha !== undefined) checkChoice('`alpha`', options.alpha, modes);
}

const SURFACE_PARAMS = {
  color: param.colorWithAlpha([1, 1, 1, 1]),
  normalStrength: param.float(1, { min: 0, max: 4 }),
  alphaCutoff: param.float(0.5, { min: 0, max: 1 }),
};

export type SurfaceParams = typeof SURFACE_PARAMS;

export function surfaceParams({ normal, alpha = 'opaque', castsShadow }: SurfaceOptions<string>): SurfaceParams {
  const alphaCutoff = alpha === 'blend' ? castsShadow : alpha !== 'opaque';
  return neededParams(SURFACE_PARAMS, { normalStrength: normal, alphaCutoff });
}

type Pixel = PassContext<SurfaceParams, None>;

export type SurfacePass = PassDefinition<SurfaceParams, None>;

export function paintedSurface(
  { baseColor, normal, vertexColor }: SurfaceOptions<unknown>,
  { params, geometry }: { params: ParamValues<SurfaceParams>; geometry: Geometry },
): { albedo: Vec3; alpha: F32; normal: Vec3 } {
  const texel = baseColor?.sample(geometry.uv) ?? vec4(1);
  const color = vec4(params.color * texel * (vertexColor ? geometry.color : 1)).named('color');
  const bump = normal && withNeutral(normal, [0.5, 0.5, 1, 1]).sample(geometry.uv);
  return {
    albedo: color.rgb,
    alpha: color.a,
    normal: bump ? bendNormal(geometry, bump.xyz, params.normalStrength) : geometry.normal,
  };
}

/** It comes after the effects, so that one which changes alpha cuts the shadow too. */
export function testAlpha({ surface, params }: Pick<Pixel, 'surface' | 'params'>): void {
  when(surface.alpha < params.alphaCutoff, discard);
}

export function depthOnly(pixel: Pixel, isTested: boolean): None {
  if (isTested) testAlpha(pixel);
  return {};
}

export function shadowPasses({ castsShadow, alpha = 'opaque' }: SurfaceOptions<string>): Record<string, SurfacePass> {
  const shadow: SurfacePass = {
    // A filter reads the texels beside its own, which on a slope are nearer to the light.
    state: { colorWrite: '', depthBias: { slope: 2 } },
    fragment: (pixel) => depthOnly(pixel, alpha !== 'opaque'),
  };
  return castsShadow ? { shadow } : {};
}

export function surfacePasses(
  options: SurfaceOptions,
  writesDepth = options.alpha !== 'blend',
): Record<string, SurfacePass> {
  const { alpha } = options;
  const main: SurfacePass = {
    state: { blend: alpha === 'blend' ? 'alpha' : 'none', depth: { write: writesDepth } },
    fragment(pixel) {
      if (alpha === 'test') testAlpha(pixel);
      return vec4(pixel.shade(), alpha === 'blend' ? pixel.surface.alpha : 1);
    },
  };
  return { main, ...shadowPasses(options) };
}
