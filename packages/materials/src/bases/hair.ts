import {
  base,
  dot,
  f32,
  max,
  param,
  pow,
  saturate,
  select,
  vec2,
  vec4,
  withNeutral,
  type Base,
  type F32,
  type Geometry,
  type Texture2d,
  type Vec3,
} from '@mordant/dsl/public';
import { defaultEngine } from '../engines/default-engine.js';
import { halfway } from '../functions/brdf.js';
import { safeNormalize, tangentFrame } from '../functions/normals.js';
import { neededParams } from '../needed-params.js';
import {
  ALPHA_MODES,
  checkSurfaceOptions,
  depthOnly,
  paintedSurface,
  shadowPasses,
  surfaceParams,
  surfacePasses,
  type AlphaMode,
  type SurfaceOptions,
  type SurfacePass,
} from './surface-options.js';

/** The options of `hair`. By default it is double-sided, and `alpha` is `layered`: an opaque core with a blended fringe. */
export interface HairOptions extends SurfaceOptions<AlphaMode | 'layered'> {
  /** Red moves the highlights along each strand, and 0.5 leaves them. */
  readonly shift?: Texture2d | undefined;
  /** Red and green give the way from root to tip, encoded like a normal map. Default: straight down the texture. */
  readonly flow?: Texture2d | undefined;
}

/** A base for hair: Kajiya and Kay (1989), with the two highlights of Scheuermann's "Hair Rendering and Shading" (2004). */
export function hair(options: HairOptions = {}): Base {
  checkSurfaceOptions('hair', options, { shift: 'data', flow: 'data' }, ['layered', ...ALPHA_MODES]);
  const { alpha = 'layered', doubleSided = true } = options;
  const [shift, flow] = [options.shift, options.flow].map((map) => map && withNeutral(map, [0.5, 0, 0, 1]));
  return base('hair', {
    engine: defaultEngine(),
    doubleSided,
    params: {
      ...surfaceParams({ ...options, alpha }),
      // The first highlight is mirrored off the strand, and has the light's colour.
      primaryStrength: param.float(0.25, { min: 0, max: 8 }),
      primaryPower: param.float(160, { min: 1, max: 1024 }),
      primaryShift: param.float(-0.05, { min: -1, max: 1 }),
      // The second has been through it, and has the hair's, dye included.
      secondaryStrength: param.float(1.2, { min: 0, max: 8 }),
      secondaryPower: param.float(30, { min: 1, max: 1024 }),
      secondaryShift: param.float(0.15, { min: -1, max: 1 }),
      ...neededParams({ shiftStrength: param.float(0.4, { min: 0, max: 2 }) }, { shiftStrength: shift }),
    },
    surface: ({ params, geometry, uv }) => ({
      ...paintedSurface(options, { params, geometry }),
      // The tangent frame turns round on a back face, but a strand has its root at the same end.
      strand: strandDirection(geometry, flow) * (doubleSided ? select(geometry.frontFacing, 1, -1) : 1),
      strandShift: shift?.sample(uv).r.sub(0.5).mul(params.shiftStrength) ?? f32(0),
    }),
    direct({ params, surface, view, light }) {
      const { normal, albedo, strand, strandShift } = surface;
      const { sum, scale } = halfway(light.direction, view);
      const highlight = (offset: F32, power: F32): F32 => {
        const along = dot(safeNormalize(strand + normal * (strandShift + offset)), sum) * scale;
        return pow(1 - saturate(along * along), power * 0.5);
      };
      const primary = highlight(params.primaryShift, params.primaryPower).mul(params.primaryStrength).named('primary');
      const secondary = highlight(params.secondaryShift, params.secondaryPower)
        .mul(params.secondaryStrength)
        .named('secondary');
      const nDotL = dot(normal, light.direction);
      // Light gets a little way round and through a lock, but its highlights do not.
      const diffuse = saturate(nDotL * 0.75 + 0.25).named('diffuse');
      const shining = saturate(nDotL * 2);
      const reflected = albedo * (secondary * shining + diffuse) + primary * shining;
      return reflected * (light.color * (1 / Math.PI));
    },
    ambient: ({ surface, environment }) => surface.albedo * environment.diffuse(surface.normal) * surface.occlusion,
    passes:
      alpha === 'layered'
        ? { ...LAYERS, ...shadowPasses({ ...options, alpha }) }
        : surfacePasses({ ...options, alpha }),
  });
}

function strandDirection(geometry: Geometry, flow: Texture2d | undefined): Vec3 {
  const { right, up } = tangentFrame(geometry);
  const way = flow?.sample(geometry.uv).xy.mul(2).sub(1) ?? vec2(0, -1);
  return safeNormalize(right * way.x + up * way.y).named('strand');
}

/** Only the cheap first pass discards, so the core keeps early depth testing and lights each pixel once. */
const LAYERS: Record<string, SurfacePass> = {
  depth: { state: { colorWrite: '' }, fragment: (pixel) => depthOnly(pixel, true) },
  main: { state: { depth: { compare: 'equal', write: false } }, fragment: ({ shade }) => vec4(shade(), 1) },
  fringe: {
    state: { blend: 'alpha', depth: { compare: 'less' } },
    // It is opaque by the cutoff, where it meets the core.
    fragment: ({ params, surface, shade }) => vec4(shade(), saturate(surface.alpha / max(params.alphaCutoff, 1e-4))),
  },
};
