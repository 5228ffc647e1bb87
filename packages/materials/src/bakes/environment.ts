/** Prefilters a sky into the two cubes of split-sum image lighting. */

import {
  bake,
  checkChoice,
  checkInteger,
  checkKeys,
  dot,
  f32,
  max,
  min,
  reflect,
  saturate,
  uniformIf,
  variable,
  vec3,
  vec4,
  type Bake,
  type F32,
  type None,
  type Params,
  type ParamValues,
  type Vec3,
} from '@mordant/dsl/public';
import { environmentDiffuse, environmentSpecular } from '../engines/blocks.js';
import { around, facetAround, mean } from './sampling.js';

/** The linear radiance that comes from a direction. It may sample textures, at an explicit level. */
export type Sky<P extends Params = None> = (direction: Vec3, params: ParamValues<P>) => Vec3;

/** The options of `environmentBakes`. */
export interface EnvironmentOptions<P extends Params = None> {
  /** The side of the sharpest specular level: a power of two. Default: 64. */
  readonly size?: number | undefined;
  /** The number of samples for each texel. A sky with a small, bright sun needs more. Default: 128. */
  readonly samples?: number | undefined;
  /** The sky's parameters, such as the time of day. Both bakes have them. */
  readonly params?: P;
}

/** The bakes that fill the default engine's environment textures. */
export interface EnvironmentBakes {
  /** They have the names of the default engine's textures. */
  readonly diffuse: Bake<'cube'>;
  readonly specular: Bake<'cube'>;
  /** The value for the member of `Frame` that has this name. */
  readonly environmentMaxLevel: number;
}

type Radiance = (direction: Vec3) => Vec3;

/** Light for a roughness of 1 hardly changes with direction, but on fewer texels a side a cube shows its corners. */
const SMALLEST_SIDE = 4;
const DIFFUSE_SIDE = 8;

/** The level that holds a roughness of 1, in a specular cube of this side. */
export const environmentMaxLevelOf = (side: number): number => Math.max(Math.log2(side / SMALLEST_SIDE), 0);

/** Prefilters a sky into the diffuse and specular cubes of image lighting, as two bakes. */
export function environmentBakes<P extends Params = None>(
  sky: Sky<P>,
  options: EnvironmentOptions<P> = {},
): EnvironmentBakes {
  checkKeys('`environmentBakes`', options, ['size', 'samples', 'params']);
  checkChoice('The type of the sky', typeof sky, ['function']);
  const { size = 64, samples = 128, params } = options;
  checkChoice('`size`', size, [8, 16, 32, 64, 128, 256, 512]);
  checkInteger('`samples`', samples, 1, 65_536);
  const environmentMaxLevel = environmentMaxLevelOf(size);
  const radianceAt =
    (values: ParamValues<P>): Radiance =>
    (direction) =>
      sky(direction, values);
  const diffuse = bake(environmentDiffuse.name, {
    dimension: 'cube',
    width: DIFFUSE_SIDE,
    mipmaps: 'none',
    params,
    // Its texels are few and its lobe is wide, so it can afford more samples and needs them.
    texel: (texel) => vec4(matteLight(radianceAt(texel.params), texel.direction(), 4 * samples), 1),
  });
  const specular = bake(environmentSpecular.name, {
    dimension: 'cube',
    width: size,
    mipmaps: 'computed',
    params,
    texel({ params: values, direction, level }) {
      const [radiance, normal, light] = [radianceAt(values), direction(), variable(vec3(0))];
      const roughness = min(f32(level) / environmentMaxLevel, 1);
      uniformIf(
        level === 0,
        () => (light.value = radiance(normal)),
        () => (light.value = glossyLight(radiance, normal, roughness, samples)),
      );
      return vec4(light.value, 1);
    },
  });
  return { diffuse, specular, environmentMaxLevel };
}

const matteLight = (sky: Radiance, normal: Vec3, samples: number): Vec3 =>
  mean(samples, (point) => vec4(sky(around(normal, point.y, point.x)), 1)).rgb;

/** The first sum, which takes the eye to be on the normal. */
function glossyLight(sky: Radiance, normal: Vec3, roughness: F32, samples: number): Vec3 {
  const alpha = roughness * roughness;
  const weighted = mean(samples, (point) => {
    const light = reflect(-normal, facetAround(normal, f32(alpha * alpha), point));
    return vec4(vec4(sky(light), 1) * saturate(dot(normal, light)));
  });
  return vec3(weighted.rgb / max(weighted.a, 1e-12));
}
