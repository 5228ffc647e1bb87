import {
  base,
  checkChoice,
  dot,
  f32,
  floor,
  half,
  inversesqrt,
  max,
  min,
  mix,
  param,
  pow,
  saturate,
  vec3,
  vec4,
  type Base,
  type F32,
  type I32,
  type None,
  type PassDefinition,
  type Vec4,
  type VertexContext,
  type Vec3,
} from '@mordant/dsl/public';
import { defaultEngine } from '../engines/default-engine.js';
import { neededParams } from '../needed-params.js';
import {
  ALPHA_MODES,
  checkSurfaceOptions,
  paintedSurface,
  surfaceParams,
  surfacePasses,
  testAlpha,
  type SurfaceOptions,
  type SurfaceParams,
} from './surface-options.js';

/** The options of `toon`. */
export interface ToonOptions extends SurfaceOptions {
  /** What `outlineWidth` is measured in: world units, the default, or pixels. With `none` there is no outline pass. */
  readonly outline?: 'world' | 'screen' | 'none' | undefined;
}

const toonParams = (isOnScreen: boolean) => ({
  bands: param.int(3, { min: 1, max: 6 }),
  /** Tints the albedo in the darkest band. */
  shadowColor: param.color('#6e6496'),
  rimColor: param.color('#ffffff'),
  rimStrength: param.float(0.3, { min: 0, max: 8 }),
  rimPower: param.float(3, { min: 1, max: 8 }),
  outlineColor: param.color('#1a1420'),
  outlineWidth: param.float(isOnScreen ? 2 : 0.01, { min: 0, max: 64 }),
});

type ToonParams = SurfaceParams & ReturnType<typeof toonParams>;

/** Light in flat bands, with a rim and an outline. */
export function toon(options: ToonOptions = {}): Base {
  checkSurfaceOptions('toon', options, { outline: 'other' }, ALPHA_MODES);
  const outline = checkChoice('`outline`', options.outline ?? 'world', ['world', 'screen', 'none']);
  const isOutlined = outline !== 'none';
  return base('toon', {
    engine: defaultEngine(),
    doubleSided: options.doubleSided ?? false,
    params: {
      ...surfaceParams(options),
      ...neededParams(toonParams(outline === 'screen'), { outlineColor: isOutlined, outlineWidth: isOutlined }),
    },
    surface: (pixel) => paintedSurface(options, pixel),
    direct({ params, surface, light }) {
      // A cast shadow falls into the bands too, and so has the shadow colour instead of black.
      const { color, visibility } = light.shadow ?? { color: light.color, visibility: 1 };
      const halfLambert = saturate(dot(surface.normal, light.direction).mul(0.5).add(0.5));
      const level = bandLevel(halfLambert.mul(visibility), params.bands);
      return half(() => surface.albedo.mul(mix(params.shadowColor, 1, level))).mul(color.mul(1 / Math.PI));
    },
    // Light that followed the normal would shade the bands.
    ambient: ({ surface, environment }) =>
      surface.albedo.mul(environment.diffuse(vec3(0, 1, 0))).mul(surface.occlusion),
    unlit({ params, surface, view }) {
      const rim = pow(saturate(dot(surface.normal, view)).oneMinus(), params.rimPower).named('rim');
      return params.rimColor.mul(params.rimStrength).mul(rim);
    },
    // Depth is what keeps the outline's back faces behind the surface, so a blended one writes it too.
    passes: isOutlined ? { ...surfacePasses(options, true), outline: outlinePass(options) } : surfacePasses(options),
  });
}

/** From 0 in the darkest band to 1 in the brightest. Counted from the top, a single band is fully lit. */
function bandLevel(light: F32, bands: I32): F32 {
  const top = f32(bands.sub(1));
  const band = min(floor(light.mul(f32(bands))), top).named('band');
  return top.sub(band).div(max(top, 1)).oneMinus().named('level');
}

/** Back faces, pushed out along the normal. */
function outlinePass({ outline, alpha = 'opaque' }: ToonOptions): PassDefinition<ToonParams, None> {
  return {
    state: { cull: 'front', depth: { compare: 'less' }, blend: alpha === 'blend' ? 'alpha' : 'none' },
    position(context) {
      const { params, vertex, project } = context;
      if (outline === 'screen') return pushedOnScreen(context);
      return project(vertex.position.add(vertex.normal.mul(params.outlineWidth)));
    },
    fragment(pixel) {
      if (alpha === 'test') testAlpha(pixel);
      return vec4(pixel.output(pixel.params.outlineColor), alpha === 'blend' ? pixel.surface.alpha : 1);
    },
  };
}

function pushedOnScreen({
  params,
  vertex,
  project,
  viewport,
}: VertexContext<ToonParams> & { project(this: void, position: Vec3): Vec4 }): Vec4 {
  const [here, ahead] = [project(vertex.position), project(vertex.position.add(vertex.normal))];
  // The quotient rule, but for its positive divisor: the way in which the point moves on the screen, in pixels.
  const way = ahead.xy.mul(here.w).sub(here.xy.mul(ahead.w)).mul(viewport()).named('way');
  const pixels = way.mul(inversesqrt(max(dot(way, way), 1e-12)).mul(params.outlineWidth));
  return vec4(here.xy.add(pixels.mul(here.w.mul(2)).div(viewport())), here.zw);
}
