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
  vec2,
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
      const halfLambert = saturate(dot(surface.normal, light.direction) * 0.5 + 0.5);
      const level = bandLevel(f32(halfLambert * visibility), params.bands);
      return half(() => surface.albedo * mix(params.shadowColor, 1, level)) * (color * (1 / Math.PI));
    },
    // Light that followed the normal would shade the bands.
    ambient: ({ surface, environment }) => surface.albedo * environment.diffuse(vec3(0, 1, 0)) * surface.occlusion,
    unlit({ params, surface, view }) {
      const rim = pow(1 - saturate(dot(surface.normal, view)), params.rimPower).named('rim');
      return params.rimColor * params.rimStrength * rim;
    },
    // Depth is what keeps the outline's back faces behind the surface, so a blended one writes it too.
    passes: isOutlined ? { ...surfacePasses(options, true), outline: outlinePass(options) } : surfacePasses(options),
  });
}

/** From 0 in the darkest band to 1 in the brightest. Counted from the top, a single band is fully lit. */
function bandLevel(light: F32, bands: I32): F32 {
  const top = f32(bands - 1);
  const band = min(floor(light * f32(bands)), top).named('band');
  return f32(1 - (top - band) / max(top, 1)).named('level');
}

/** Back faces, pushed out along the normal. */
function outlinePass({ outline, alpha = 'opaque' }: ToonOptions): PassDefinition<ToonParams, None> {
  return {
    state: { cull: 'front', depth: { compare: 'less' }, blend: alpha === 'blend' ? 'alpha' : 'none' },
    position(context) {
      const { params, vertex, project } = context;
      if (outline === 'screen') return pushedOnScreen(context);
      return project(vertex.position + vertex.normal * params.outlineWidth);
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
  const [here, ahead] = [project(vertex.position), project(vec3(vertex.position + vertex.normal))];
  // The quotient rule, but for its positive divisor: the way in which the point moves on the screen, in pixels.
  const way = vec2((ahead.xy * here.w - here.xy * ahead.w) * viewport()).named('way');
  const pixels = way * (inversesqrt(max(dot(way, way), 1e-12)) * params.outlineWidth);
  return vec4(here.xy + (pixels * (here.w * 2)) / viewport(), here.zw);
}
