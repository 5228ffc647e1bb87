/** Random glTF models, with all that can stand in the way of merging and joining. `TEXCOORD_0.x` numbers each vertex. */

import {
  EXTMeshGPUInstancing,
  KHRMaterialsTransmission,
  KHRMaterialsVariants,
  KHRMaterialsVolume,
  KHRMeshQuantization,
  KHRNodeVisibility,
} from '@gltf-transform/extensions';
import * as fc from 'fast-check';
import { Euler, Quaternion, Vector3 } from 'three';
import { Model } from '../support/models.js';

/** The first value has most of the weight, so that things are often equal. */
const mostly = (usual, weight, ...others) =>
  fc.oneof(
    { arbitrary: fc.constant(usual), weight },
    ...others.map((other) => ({ arbitrary: fc.constant(other), weight: 1 })),
  );

const triple = (min, max) => fc.array(fc.integer({ min, max }), { minLength: 3, maxLength: 3 });

const material = fc.record({
  name: mostly('', 3, 'Skin', 'Robe'),
  kind: mostly('opaque', 12, 'MASK', 'BLEND', 'volume', 'masked volume', 'extras', 'single-sided'),
  image: mostly('', 2, undefined, 'Weave'),
});

const primitive = fc.record({
  material: fc.nat(),
  shape: mostly('sheet', 3, 'solid', 'both', 'strip'),
  kind: mostly(undefined, 20, 'tangents', 'no tangents', 'quantised', 'own attribute', 'variants'),
});

const node = fc.record({
  parent: mostly(-1, 6, 0, 0, 1),
  name: mostly('', 6, 'node', 'mesh'),
  kind: mostly(undefined, 24, 'animated', 'joint', 'skinned', 'morphed', 'instanced', 'hidden', 'extras', 'shared'),
  translation: fc.oneof({ arbitrary: triple(-3, 3), weight: 20 }, { arbitrary: fc.constant([1e6, 0, 0]), weight: 1 }),
  rotation: triple(-3, 3),
  scale: fc.constantFrom('1 1 1', '2 2 2', '1 3 0.5', '-1 -2 1', '-1 1 1', '2 -1 3', '-2 -2 -2', '1 1 -1', '1 0 1'),
  isAtOrigin: mostly(false, 3, true),
  primitives: fc.array(primitive, { minLength: 1, maxLength: 3 }),
});

export const models = fc.record({
  // What has no kind of its own takes the model's, since only two of a kind could join.
  usual: fc.record({
    primitive: mostly('tangents', 4, 'no tangents', 'no tangents', 'quantised', 'own attribute'),
    node: mostly('plain', 8, 'skinned', 'joint'),
  }),
  materials: fc.array(material, { minLength: 1, maxLength: 3 }),
  nodes: fc.array(node, { minLength: 2, maxLength: 9, size: 'max' }),
});

const CORNERS = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
  [2, 0.3, 0.1],
  [3, 0.1, 0.7],
  [2, 1.1, 0.3],
  [3, 1.3, 0.9],
];

/** The first four corners are a tetrahedron. */
export const isOfSolid = (vertex) => vertex % CORNERS.length < 4;

const SOLID = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3];
const SHEET = [4, 5, 6, 6, 5, 7];
const INDICES = { solid: SOLID, sheet: SHEET, both: [...SOLID, ...SHEET], strip: [4, 5, 6, 7] };

const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

class RandomModel extends Model {
  vertices = 0;

  constructor({ usual, materials, nodes }) {
    super();
    this.usual = usual;
    this.materials = materials.map((one) => this.materialFor(one));
    this.nodes = [];
    for (const one of nodes) this.nodes.push(this.nodeFor(one));
  }

  extension(kind) {
    return this.document.createExtension(kind);
  }

  materialFor({ name, kind, image }) {
    const made = this.material(name).setDoubleSided(kind !== 'single-sided');
    if (image !== undefined)
      made.setNormalTexture(this.document.createTexture(image).setImage(PIXEL).setMimeType('image/png'));
    if (kind === 'extras') made.setExtras({ id: this.document.getRoot().listMaterials().length });
    if (kind === 'BLEND') made.setAlphaMode('BLEND');
    if (/mask/i.test(kind)) made.setAlphaMode('MASK');
    if (!kind.endsWith('volume')) return made;
    return made
      .setExtension('KHR_materials_transmission', this.extension(KHRMaterialsTransmission).createTransmission())
      .setExtension('KHR_materials_volume', this.extension(KHRMaterialsVolume).createVolume().setThicknessFactor(1));
  }

  primitiveFor({ material: choice, shape, kind = this.usual.primitive }, holder) {
    const vertices = CORNERS.map((position) => {
      const number = this.vertices++;
      const normal = new Vector3(Math.sin(number), Math.cos(2 * number), 0.5).normalize();
      const tangent = [...new Vector3(1, 0.3, 0).cross(normal).normalize(), number % 3 ? 1 : -1];
      return { position, normal: [...normal], tangent, uv: [number, 0.5] };
    });
    const column = (key) => vertices.map((vertex) => vertex[key]);
    const made = this.primitive({ vertices, indices: INDICES[shape] }, this.materials[choice % this.materials.length]);
    if (shape === 'strip') made.setMode(5);
    if (kind !== 'no tangents') made.setAttribute('TANGENT', this.floats('VEC4', column('tangent')));
    if (kind === 'own attribute') made.setAttribute('_FLOW', this.floats('VEC3', column('normal')));
    if (kind === 'quantised') {
      this.extension(KHRMeshQuantization).setRequired(true);
      made.getAttribute('POSITION').setArray(Int16Array.from(CORNERS.flat(), (at) => 10 * at));
    }
    if (kind === 'variants') {
      const variants = this.extension(KHRMaterialsVariants);
      const mapping = variants.createMapping().setMaterial(this.materials.at(-1));
      mapping.addVariant(variants.createVariant(`Variant ${this.vertices}`));
      made.setExtension('KHR_materials_variants', variants.createMappingList().addMapping(mapping));
    }
    if (holder === 'morphed')
      made.addTarget(this.document.createPrimitiveTarget().setAttribute('POSITION', this.floats('VEC3', CORNERS)));
    if (holder === 'skinned') {
      const weights = CORNERS.map(() => [1, 0, 0, 0]);
      made.setAttribute('JOINTS_0', this.accessor('VEC4', new Uint8Array(4 * CORNERS.length)));
      made.setAttribute('WEIGHTS_0', this.floats('VEC4', weights));
    }
    return made;
  }

  nodeFor({ parent, name, kind = this.usual.node, translation, rotation, scale, isAtOrigin, primitives }) {
    const { document, nodes } = this;
    const made = this.node('', ...primitives.map((one) => this.primitiveFor(one, kind)));
    nodes[parent]?.addChild(made);
    if (name) (name === 'node' ? made : made.getMesh()).setName(`Part ${nodes.length}`);
    const turn = new Quaternion().setFromEuler(new Euler(...rotation)).toArray();
    if (!isAtOrigin) made.setTranslation(translation).setRotation(turn).setScale(scale.split(' ').map(Number));
    if (kind === 'extras') made.setExtras({ id: nodes.length });
    if (kind === 'shared') this.scene.addChild(document.createNode().setMesh(made.getMesh()));
    if (kind === 'skinned') made.setSkin((this.skin ??= this.rig()));
    if (kind === 'joint') (this.skin ??= this.rig()).addJoint(made);
    if (kind === 'animated') this.animate(made);
    if (kind === 'hidden')
      made.setExtension('KHR_node_visibility', this.extension(KHRNodeVisibility).createVisibility().setVisible(false));
    if (kind === 'instanced') {
      const copies = this.extension(EXTMeshGPUInstancing).createInstancedMesh();
      made.setExtension('EXT_mesh_gpu_instancing', copies.setAttribute('TRANSLATION', this.floats('VEC3', CORNERS)));
    }
    return made;
  }

  rig() {
    const joint = this.document.createNode('Hips');
    this.scene.addChild(joint);
    return this.document.createSkin().addJoint(joint);
  }

  animate(target) {
    const { document } = this;
    const sampler = document.createAnimationSampler();
    sampler.setInput(this.floats('SCALAR', [0])).setOutput(this.floats('VEC3', [1, 2, 3]));
    const channel = document.createAnimationChannel().setSampler(sampler).setTargetPath('translation');
    document.createAnimation().addSampler(sampler).addChannel(channel.setTargetNode(target));
  }
}

export const glbOf = (description) => new RandomModel(description).glb();
