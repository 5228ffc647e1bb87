import type { ShaderTypes } from '../compiled-shader.js';
import type { Material, PreparedPass } from './material.js';

/** The one pass that a draw is limited to, if any. A kernel would never draw, and a chain's steps would share one target. */
export function passToDraw<Types extends ShaderTypes, Texture, Pass extends PreparedPass>(
  material: Material<Types, Texture, Pass>,
  name: Types['passes'] | undefined,
): Pass | undefined {
  const { manifest } = material;
  if (manifest.kind === 'compute') throw new Error(`${manifest.name} is a kernel, which draws nothing.`);
  if (name !== undefined) return material.pass(name);
  if (manifest.kind === 'post') throw new Error(`${manifest.name} is a post chain. Draw it with \`run\`.`);
  return undefined;
}
