/** What a mesh asks of a material: its static options, its attributes and its blocks. */

import type { PassManifest } from '@mordant/format';
import * as three from 'three';
import { MAX_ACTIVE_MORPHS, type StaticOption } from '../contract.js';
import { is, nameOf, type Draw, type Host, type Report } from './draw.js';
import type { EngineBlock } from './engine-block.js';
import { morphsTangents } from './morph-tables.js';

const [model, normalMatrix, unbind] = [new three.Matrix4(), new three.Matrix3(), new three.Matrix3()];
const [axes, cofactor] = [
  [new three.Vector3(), new three.Vector3(), new three.Vector3()] as const,
  new three.Vector3(),
];

export function optionsOf({ mesh, geometry }: Draw): StaticOption[] {
  const options: StaticOption[] = [];
  // A shape at rest needs no morphing, so unused targets ask for no variant.
  if (geometry.morphAttributes.position && mesh.morphTargetInfluences?.some(Boolean)) options.push('morphing');
  if (is<three.SkinnedMesh>(mesh, 'isSkinnedMesh')) options.push('skinning');
  if (is<three.InstancedMesh>(mesh, 'isInstancedMesh')) options.push('instancing');
  return options;
}

/** A model that is scaled flat has no inverse, but its cofactors still give the normal of what is left. */
function setNormalMatrix(): void {
  if (model.determinant() !== 0) return void normalMatrix.getNormalMatrix(model);
  axes.forEach((axis, column) => axis.setFromMatrixColumn(model, column));
  for (const column of axes.keys())
    cofactor.crossVectors(axes[(column + 1) % 3]!, axes[(column + 2) % 3]!).toArray(normalMatrix.elements, 3 * column);
}

export function writeMesh(block: EngineBlock, { mesh, geometry }: Draw, uvTransform: three.Matrix3): void {
  model.copy(mesh.matrixWorld);
  setNormalMatrix();
  block.set('handedness', model.determinant() < 0 ? -1 : 1);
  if (is<three.SkinnedMesh>(mesh, 'isSkinnedMesh')) {
    model.multiply(mesh.bindMatrixInverse);
    normalMatrix.multiply(unbind.setFromMatrix4(mesh.bindMatrixInverse));
    block.set('bindMatrix', mesh.bindMatrix);
  }
  block.set('model', model);
  block.set('normalMatrix', normalMatrix);
  block.set('uvTransform', uvTransform);
  block.set('receivesShadow', mesh.receiveShadow);
  block.set('hasSecondUv', geometry.hasAttribute('uv1'));
}

export function writeMorphs(block: EngineBlock, { mesh, geometry }: Draw, report: Report): void {
  let [count, sum] = [0, 0];
  mesh.morphTargetInfluences?.forEach((weight, layer) => {
    if (weight === 0) return;
    if (count === MAX_ACTIVE_MORPHS)
      return report(`Only the first ${MAX_ACTIVE_MORPHS} active morph targets of ${nameOf(mesh)} are shown.`);
    block.set('targets.layer', layer, count);
    block.set('targets.weight', weight, count++);
    sum += weight;
  });
  const { normal, color } = geometry.morphAttributes;
  block.set('count', count);
  block.set('ownWeight', geometry.morphTargetsRelative ? 1 : 1 - sum);
  block.set('hasNormals', normal !== undefined);
  block.set('hasTangents', morphsTangents(geometry));
  // The renderer's texture has a position, a normal and a colour for each vertex, up to the last that is morphed.
  block.set('texelsPerVertex', color || morphsTangents(geometry) ? 3 : normal ? 2 : 1);
}

const REMEDIES: Readonly<Record<string, string>> = {
  normal: 'Call geometry.computeVertexNormals().',
  tangent: 'Export the model with tangents, or compute them.',
};

/** Gives the attributes that a geometry lacks a constant value, and reports what will not show. */
export function supplyAttributes({ gl, report }: Host, { mesh, geometry }: Draw, pass: PassManifest): void {
  for (const { name, location } of pass.attributes) {
    if (geometry.hasAttribute(name)) continue;
    const value = name === 'color' ? 1 : 0;
    gl.vertexAttrib4f(location, value, value, value, 1);
    if (REMEDIES[name]) report(`The material of ${nameOf(mesh)} needs the attribute ${name}. ${REMEDIES[name]}`);
  }
}
