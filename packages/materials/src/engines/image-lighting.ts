/** The textures of split-sum image lighting, integrated on the CPU evaluator. */

import {
  abs,
  array,
  checkChoice,
  checkInteger,
  checkKeys,
  cos,
  cross,
  dot,
  f32,
  fract,
  loop,
  max,
  normalize,
  reflect,
  saturate,
  select,
  sin,
  sqrt,
  tabulate,
  variable,
  vec2,
  vec3,
  vec4,
  type Bindings,
  type F32,
  type Table,
  type Texel,
  type Vec2,
  type Vec3,
  type Vec4,
} from '@mordant/dsl';
import { grazing, smithDivisor } from '../functions/brdf.js';

/** The linear radiance that comes from a direction. It may sample textures, at an explicit level. */
export type Sky = (direction: Vec3) => Vec3;

export interface ImageLightingOptions extends Pick<Bindings, 'textures' | 'uniforms'> {
  /** The side of the sharpest specular level: a power of two. Default: 64. */
  readonly size?: number;
  /** For each texel. A sky with a small, bright sun needs more. Default: 128. */
  readonly samples?: number;
}

export interface ImageLighting {
  /** By the default engine's names. Upload them as half floats. */
  readonly textures: Readonly<Record<'environmentDiffuse' | 'environmentSpecular' | 'splitSumTable', Table>>;
  /** For the member of `Frame`. */
  readonly environmentMaxLevel: number;
}

/** Light for a roughness of 1 hardly changes with direction, but on fewer texels a side a cube shows its corners. */
const SMALLEST_SIDE = 4;
const DIFFUSE_SIDE = 8;
const TABLE_SIDE = 32;
const TABLE_SAMPLES = 1024;

export function bakeImageLighting(sky: Sky, options: ImageLightingOptions = {}): ImageLighting {
  checkKeys('`bakeImageLighting`', options, ['size', 'samples', 'textures', 'uniforms']);
  checkChoice('The type of the sky', typeof sky, ['function']);
  const { size = 64, samples = 128, ...bindings } = options;
  checkChoice('`size`', size, [8, 16, 32, 64, 128, 256, 512]);
  checkInteger('`samples`', samples, 1, 65_536);
  const cube = (width: number, lightFrom: (direction: Vec3) => Vec3): Table =>
    tabulate({ width, layers: 6 }, (texel) => vec4(lightFrom(cubeDirection(texel)), 1), bindings);

  const environmentMaxLevel = Math.log2(size / SMALLEST_SIDE);
  const [sharpest, ...blurred] = Array.from({ length: Math.log2(size) + 1 }, (_, level) => {
    const roughness = Math.min(level / environmentMaxLevel, 1);
    return cube(size >> level, level === 0 ? sky : (direction) => glossyLight(sky, direction, roughness, samples));
  });
  const textures = {
    // Its texels are few and its lobe is wide, so it can afford more samples and needs them.
    environmentDiffuse: cube(DIFFUSE_SIDE, (normal) => matteLight(sky, normal, 4 * samples)),
    environmentSpecular: { ...sharpest!, mipmaps: blurred.map(({ data }) => data) },
    splitSumTable: tabulate({ width: TABLE_SIDE }, ({ uv }) => vec4(splitSum(uv.x, uv.y), 0, 1)),
  };
  return { textures, environmentMaxLevel };
}

/** The faces are in the order +X, -X, +Y, -Y, +Z, -Z, and turned as every target turns them. */
function cubeDirection({ uv, layer }: Texel): Vec3 {
  const { x: right, y: down } = uv.mul(2).sub(1);
  const [left, up] = [right.neg(), down.neg()];
  const faces = [
    vec3(1, up, left),
    vec3(-1, up, right),
    vec3(right, 1, down),
    vec3(right, -1, up),
    vec3(right, up, 1),
    vec3(left, up, -1),
  ];
  return normalize(array(faces).at(layer));
}

/** The mean over points that a Fibonacci lattice spreads evenly on the unit square. */
function mean(count: number, valueAt: (point: Vec2) => Vec4): Vec4 {
  const sum = variable(vec4(0));
  loop(count, (index) => {
    const point = vec2(fract(f32(index).mul((Math.sqrt(5) - 1) / 2)), f32(index).add(0.5).div(count));
    sum.set(sum.get().add(valueAt(point)));
  });
  return sum.get().div(count);
}

/** The direction that leans from `axis` by the angle with this squared cosine, a number of `turns` around it. */
function around(axis: Vec3, cosineSquared: F32, turns: F32): Vec3 {
  const first = normalize(cross(select(abs(axis.y).lt(0.9), vec3(0, 1, 0), vec3(1, 0, 0)), axis));
  const angle = turns.mul(2 * Math.PI);
  const sideways = first.mul(cos(angle)).add(cross(axis, first).mul(sin(angle)));
  return axis.mul(sqrt(cosineSquared)).add(sideways.mul(sqrt(saturate(cosineSquared.oneMinus()))));
}

/** A microfacet's normal, as likely as GGX makes it. */
function facetAround(normal: Vec3, alpha2: F32, point: Vec2): Vec3 {
  return around(normal, point.y.oneMinus().div(alpha2.sub(1).mul(point.y).add(1)), point.x);
}

const matteLight = (sky: Sky, normal: Vec3, samples: number): Vec3 =>
  mean(samples, (point) => vec4(sky(around(normal, point.y, point.x)), 1)).rgb;

/** The first sum, which takes the eye to be on the normal. */
function glossyLight(sky: Sky, normal: Vec3, roughness: number, samples: number): Vec3 {
  const weighted = mean(samples, (point) => {
    const light = reflect(normal.neg(), facetAround(normal, f32(roughness ** 4), point));
    return vec4(sky(light), 1).mul(saturate(dot(normal, light)));
  });
  return weighted.rgb.div(max(weighted.a, 1e-12));
}

/** The second sum: what the specular BRDF reflects of even light, as a scale and a bias of its colour. */
function splitSum(nDotV: F32, roughness: F32): Vec2 {
  const view = vec3(sqrt(nDotV.mul(nDotV).oneMinus()), 0, nDotV);
  const alpha = roughness.mul(roughness);
  const alpha2 = alpha.mul(alpha);
  return mean(TABLE_SAMPLES, (point) => {
    const facet = facetAround(vec3(0, 0, 1), alpha2, point);
    const vDotH = saturate(dot(view, facet));
    const nDotL = saturate(reflect(view.neg(), facet).z);
    const weight = nDotL
      .mul(vDotH)
      .mul(2)
      .div(smithDivisor(nDotL, nDotV, alpha2).mul(facet.z));
    const edge = grazing(vDotH);
    return vec4(edge.oneMinus(), edge, 0, 0).mul(weight);
  }).xy;
}
