/** `assets optimize` against what a renderer is given. The arithmetic here is three.js's, and shares nothing with the command. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { validateBytes } from 'gltf-validator';
import { Matrix3, Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { optimizeModel, tryOptimizing } from '../../packages/assets/src/index.js';
import { io } from '../support/models.js';
import { Project } from '../support/project.js';
import { glbOf, isOfSolid, models } from './models.js';
import { NO_TIME_LIMIT, settingsFor } from './settings.js';

const numberOf = (primitive, vertex) => primitive.getAttribute('TEXCOORD_0').getElement(vertex, [])[0];

function cornersOf(primitive) {
  const [a, b, c, d] = primitive.getIndices().getArray();
  const list = primitive.getMode() === 5 ? [a, b, c, c, b, d] : [...primitive.getIndices().getArray()];
  return Array.from({ length: list.length / 3 }, (_, index) => list.slice(3 * index, 3 * index + 3));
}

/** Every attribute of a vertex. Those with a place or a direction are in the world. */
function vertexOf(node, primitive, vertex) {
  const world = worldOf(node);
  const spatial = {
    POSITION: (vector) => vector.applyMatrix4(world),
    NORMAL: (vector) => vector.applyNormalMatrix(new Matrix3().getNormalMatrix(world)),
    TANGENT: (vector) => vector.transformDirection(world),
  };
  return [primitive, ...primitive.listTargets()].flatMap((holder) =>
    holder
      .listSemantics()
      .toSorted()
      .flatMap((semantic) => {
        const values = holder.getAttribute(semantic).getElement(vertex, []);
        const vector = holder === primitive && spatial[semantic]?.(new Vector3(...values));
        return vector ? [...vector, ...values.slice(3)] : values;
      }),
  );
}

/** A scale of 0 would leave no normals to compare, so it counts as no transform. `stateOf` holds such a node's primitives in place. */
function worldOf(node) {
  if (!node) return new Matrix4();
  const parent = worldOf(node.getParentNode());
  return node.getScale().includes(0) ? parent : parent.multiply(new Matrix4().fromArray(node.getMatrix()));
}

const isMirrored = (node) => worldOf(node).determinant() < 0;

/** What a game or an animation can reach the node by. */
const hasHandle = (node, joinNamed) =>
  node.listParents().some(({ propertyType }) => ['AnimationChannel', 'Skin'].includes(propertyType)) ||
  node.listExtensions().length + Object.keys(node.getExtras()).length > 0 ||
  (!joinNamed && node.getName() + node.getMesh().getName() !== '');

const isSorted = (material) => material.getAlphaMode() === 'BLEND' || material.getExtension('KHR_materials_volume');

const lookOf = (material, joinNamed) => [
  joinNamed || [material.getName(), material.getNormalTexture()?.getName()],
  material.getNormalTexture()?.getImage().length,
  material.getAlphaMode(),
  material.getExtras(),
  material.getExtension('KHR_materials_volume')?.getThicknessFactor(),
];

/** How far the node's scale is from uniform. */
const shapeOf = (node) => node.getScale().map((scale) => (scale / node.getScale()[0]) ** 2);

/** All but its vertices that decides how a primitive is drawn, and who can move or hide it. */
function stateOf(node, primitive, nodes, joinNamed) {
  const material = primitive.getMaterial();
  const variants = primitive.getExtension('KHR_materials_variants')?.listMappings();
  const hasSorted = node
    .getMesh()
    .listPrimitives()
    .some((one) => isSorted(one.getMaterial()) || one.getExtension('KHR_materials_variants'));
  const needsOwnSpace = node.getScale().includes(0) || node.getSkin() || primitive.getAttribute('_FLOW');
  return JSON.stringify({
    look: lookOf(material, joinNamed),
    variants: variants?.map((one) => [one.listVariants()[0].getName(), lookOf(one.getMaterial(), joinNamed)]),
    semantics: primitive.listSemantics().toSorted(),
    parent: nodes.indexOf(node.getParentNode()),
    node: hasHandle(node, joinNamed) || hasSorted || primitive.listTargets().length > 0 ? nodes.indexOf(node) : -1,
    // An engine sorts by the bounds of the draw.
    sortedAs: isSorted(material) ? [numberOf(primitive, 0), primitive.getIndices().getCount()] : [],
    isMirrored: isMirrored(node),
    isSkinned: Boolean(node.getSkin()),
    space: needsOwnSpace ? node.getMatrix().map((number) => number.toFixed(6)) : [],
    // An engine makes tangents from the angles in the mesh's space.
    shape: material.getNormalTexture() && !primitive.getAttribute('TANGENT') ? shapeOf(node) : [],
  });
}

/** The triangles in the order of their vertices' numbers, the draws, and each name and extra. */
async function contentOf(bytes, joinNamed) {
  const root = (await io.readBinary(bytes)).getRoot();
  const nodes = root.listNodes();
  const draws = nodes.flatMap((node) => (node.getMesh()?.listPrimitives() ?? []).map((one) => [node, one]));
  const triangles = draws.flatMap(([node, primitive]) => {
    const state = stateOf(node, primitive, nodes, joinNamed);
    return cornersOf(primitive).map((corners) => ({
      id: corners.map((vertex) => numberOf(primitive, vertex)),
      node: nodes.indexOf(node),
      primitive,
      state,
      isDoubleSided: primitive.getMaterial().getDoubleSided(),
      numbers: corners.flatMap((vertex) => vertexOf(node, primitive, vertex)),
    }));
  });
  const labels = Object.entries({
    node: nodes,
    mesh: root.listMeshes(),
    material: root.listMaterials(),
    image: root.listTextures(),
  }).flatMap(([kind, items]) =>
    items.flatMap((item) => [
      ...(item.getName() && (!joinNamed || kind === 'node') ? [`${kind} ${item.getName()}`] : []),
      ...Object.entries(item.getExtras()).map((entry) => `${kind} ${entry}`),
    ]),
  );
  triangles.sort((a, b) => String(a.id).localeCompare(String(b.id)));
  return { nodes, triangles, draws: draws.length, labels: new Set(labels) };
}

/** A float32 has about seven digits, and a join may spend three of them. */
const TOLERANCE = 1e-3;

function compare(before, after, { splitSides }) {
  const essence = ({ triangles }) => triangles.map(({ id, state }) => `${id} ${state}`);
  expect(essence(after)).toEqual(essence(before));
  expect(after.labels).toEqual(before.labels);
  expect(after.draws).toBeLessThanOrEqual((splitSides ? 2 : 1) * before.draws);
  const faults = before.triangles.filter((old, index) => {
    const { numbers, isDoubleSided } = after.triangles[index];
    const mayLoseBack = splitSides && old.isDoubleSided && isOfSolid(old.id[0]);
    return (
      (isDoubleSided !== old.isDoubleSided && !mayLoseBack) ||
      !old.numbers.every((number, at) => Math.abs(number - numbers[at]) < TOLERANCE)
    );
  });
  expect(faults.map(({ id }) => id)).toEqual([]);
}

/** Which transformations show in the result. */
function* changesIn(before, after, { merges }) {
  for (const { kind, from, into } of merges) yield `merged ${from === into ? 'equal' : 'renamed'} ${kind}s`;
  if (after.draws > before.draws) yield 'added a draw';
  for (const [index, old] of before.triangles.entries()) {
    const now = after.triangles[index];
    const [from, to] = [old, now].map(({ node }) => before.nodes[node]);
    if (old.isDoubleSided !== now.isDoubleSided) yield 'dropped a back';
    if (from === to) {
      const hasGrown = cornersOf(now.primitive).length > cornersOf(old.primitive).length;
      if (hasGrown && from.getSkin()) yield 'joined skinned';
      if (hasGrown && old.primitive.listTargets().length > 0) yield 'joined morphed';
      continue;
    }
    if (from.getName()) yield 'moved from a named node';
    if (isMirrored(from)) yield 'moved between mirrors';
    if (!old.primitive.getAttribute('TANGENT')) continue;
    if (String(from.getRotation()) !== String(to.getRotation())) yield 'turned tangents';
    if (String(shapeOf(from)) !== String(shapeOf(to))) yield 'stretched tangents';
  }
}

/** A random skin's joints may lack a common root, so a model can come with errors. */
async function errorsIn(bytes) {
  const { messages } = (await validateBytes(bytes, { maxIssues: 0 })).issues;
  return new Set(messages.filter(({ severity }) => severity === 0).map(({ code }) => code));
}

const ALWAYS = [
  'merged equal images',
  'merged equal textures',
  'merged equal materials',
  'joined skinned',
  'joined morphed',
  'moved between mirrors',
  'turned tangents',
  'stretched tangents',
];
const NAMED = ['merged renamed images', 'merged renamed materials', 'moved from a named node'];
const SIDES = ['dropped a back', 'added a draw'];

test.each([
  [{}, ALWAYS],
  [{ joinNamed: true }, [...ALWAYS, ...NAMED]],
  [{ splitSides: true }, [...ALWAYS, ...SIDES]],
  [{ joinNamed: true, splitSides: true }, [...ALWAYS, ...NAMED, ...SIDES]],
])('with %j, a model keeps its triangles and names', NO_TIME_LIMIT, async (permissions, expected) => {
  const file = join(new Project({}).folder, 'in.glb');
  const [counts, settings] = [{}, settingsFor(150)];
  const property = fc.asyncProperty(models, async (description) => {
    const original = await glbOf(description);
    writeFileSync(file, original);
    const result = await optimizeModel(file, 'out.glb', permissions);
    const written = result.files.get('out.glb');
    const [before, after] = [
      await contentOf(original, permissions.joinNamed),
      await contentOf(written, permissions.joinNamed),
    ];
    compare(before, after, permissions);
    expect([result.before.drawCalls, result.after.drawCalls]).toEqual([before.draws, after.draws]);
    expect(await tryOptimizing(file, permissions)).toEqual(result.after);
    expect(await errorsIn(written)).toEqual(await errorsIn(original));
    for (const change of new Set(changesIn(before, after, result))) counts[change] = (counts[change] ?? 0) + 1;
  });
  await fc.assert(property, settings);
  expect(Object.keys(counts).toSorted()).toEqual(expected.toSorted());
  expect(expected.filter((change) => counts[change] < settings.numRuns / 50)).toEqual([]);
});
