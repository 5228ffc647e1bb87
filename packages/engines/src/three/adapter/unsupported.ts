/** Settings that would be ignored, and so give a wrong picture without a word. */

import type { VariantManifest } from '@mordant/format';
import * as three from 'three';
import { is, nameOf, type Draw, type Host } from './draw.js';
import type { MordantMaterial } from './material.js';

const FROM_SHADER = [
  'side',
  'opacity',
  'alphaTest',
  'alphaHash',
  'alphaToCoverage',
  'blending',
  'colorWrite',
  'depthTest',
  'depthWrite',
  'depthFunc',
  'polygonOffset',
  'stencilWrite',
  'vertexColors',
] as const;

const DEFAULTS = new three.Material();

export function reportIgnoredSettings({ renderer, report }: Host, material: three.Material): void {
  for (const key of FROM_SHADER)
    if (material[key] !== DEFAULTS[key])
      report(`Setting ${key} on ${material.name} has no effect. Its shader's base and parameters decide that.`);
  if (renderer.clippingPlanes.length > 0 || (renderer.localClippingEnabled && material.clippingPlanes?.length))
    report(`Clipping planes do not cut ${material.name}. Use an effect that discards.`);
}

/** A shader chooses the coordinates of each sample, whatever the texture's `channel`. */
export function reportIgnoredChannels(
  { report }: Host,
  { state, name }: MordantMaterial,
  variant: VariantManifest,
): void {
  for (const [key, { channel }] of state.textures) {
    if (channel === 0 || (channel === 1 && readsAttribute(variant, 'uv1'))) continue;
    report(`The texture ${key} is for uv${channel}, which ${name} does not read.`);
  }
}

export function reportLostColors({ report }: Host, { mesh, geometry }: Draw, variant: VariantManifest): void {
  if (is<three.InstancedMesh>(mesh, 'isInstancedMesh') && mesh.instanceColor && !readsAttribute(variant, 'color'))
    report(`The instance colours of ${nameOf(mesh)} show only if its base has \`vertexColor: true\`.`);
  if (geometry.morphAttributes.color && readsAttribute(variant, 'color'))
    report(`The colours of ${nameOf(mesh)} are not morphed.`);
}

const readsAttribute = ({ passes }: VariantManifest, wanted: string): boolean =>
  passes.some(({ attributes }) => attributes.some(({ name }) => name === wanted));

/** Why a mesh cannot be drawn at all, if so. */
export function obstacleTo({ renderer }: Host, { mesh }: Draw): string | undefined {
  if (!mesh.isMesh || is<three.BatchedMesh>(mesh, 'isBatchedMesh'))
    return `Mordant's materials are for a Mesh, SkinnedMesh or InstancedMesh, so ${nameOf(mesh)} is not drawn.`;
  if (is<three.InstancedMesh>(mesh, 'isInstancedMesh') && mesh.morphTexture)
    return `Instances cannot each have their own morph weights, so ${nameOf(mesh)} is not drawn.`;
  if (renderer.capabilities.logarithmicDepthBuffer || renderer.state.buffers.depth.getReversed())
    return "Mordant's materials are not drawn with a logarithmic or reversed depth buffer.";
  return undefined;
}

/** The neutral colour cannot stand in for a bake. A texture that has been set, and is still loading, is not missing. */
export function missingBake({ state, name }: MordantMaterial, { passes }: VariantManifest): string | undefined {
  const missing = passes.flatMap(({ textures }) => textures).find((texture) => state.lacksBake(texture.name))?.name;
  if (missing === undefined) return undefined;
  return `${name} is not drawn until it has the bake ${missing}. Make that with \`mordant bake\`, and give it to \`setTexture\`.`;
}
