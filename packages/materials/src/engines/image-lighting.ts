/** The textures of split-sum image lighting, baked on the CPU evaluator. */

import { checkKeys, type Bindings, type Table } from '@mordant/dsl/public';
import { environmentBakes, type EnvironmentOptions, type Sky } from '../bakes/environment.js';
import { splitSumTable } from '../bakes/split-sum.js';

/** The options of `bakeImageLighting`. */
export interface ImageLightingOptions
  extends Omit<EnvironmentOptions, 'params'>, Pick<Bindings, 'textures' | 'uniforms'> {}

/** The result of `bakeImageLighting`. */
export interface ImageLighting {
  /** The textures, under the default engine's names. Upload them as half floats. */
  readonly textures: Readonly<Record<'environmentDiffuse' | 'environmentSpecular' | 'splitSumTable', Table>>;
  /** The value for the member of `Frame` that has this name. */
  readonly environmentMaxLevel: number;
}

/** Prefilters a sky on the CPU, into the textures that the default engine reads under image lighting. */
export function bakeImageLighting(sky: Sky, options: ImageLightingOptions = {}): ImageLighting {
  checkKeys('`bakeImageLighting`', options, ['size', 'samples', 'textures', 'uniforms']);
  const { size, samples, ...bindings } = options;
  const { diffuse, specular, environmentMaxLevel } = environmentBakes(sky, { size, samples });
  const textures = {
    environmentDiffuse: diffuse.evaluate(bindings),
    environmentSpecular: specular.evaluate(bindings),
    splitSumTable: splitSumTable.evaluate(),
  };
  return { textures, environmentMaxLevel };
}
