/** glTF models for the tests of `mordant assets`. */

import { Document, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS, KHRMaterialsEmissiveStrength, KHRTextureTransform } from '@gltf-transform/extensions';
import sharp from 'sharp';

export const io = new NodeIO().registerExtensions(ALL_EXTENSIONS);

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A patch of vertices with a seam, as exporters leave one. `shape` gives a position and a normal. */
export function patch(shape, from = 0, to = 1, [across, down] = [16, 4]) {
  const vertices = times(down + 1, (row) =>
    times(across + 1, (column) => [column / across, from + ((to - from) * row) / down]),
  )
    .flat()
    .map((uv) => ({ uv, ...shape(...uv) }));
  const at = (row, column) => row * (across + 1) + column;
  const cell = (row, column) => [
    at(row, column),
    at(row + 1, column),
    at(row, column + 1),
    at(row, column + 1),
    at(row + 1, column),
    at(row + 1, column + 1),
  ];
  return { vertices, indices: times(down, (row) => times(across, (column) => cell(row, column))).flat(2) };
}

export function ball(u, v) {
  const [around, down] = [2 * Math.PI * u, Math.PI * v];
  const normal = [Math.sin(down) * Math.sin(around), Math.cos(down), Math.sin(down) * Math.cos(around)];
  return { position: normal, normal };
}

/** It faces the body, so from behind only its back shows. */
export const cape = (u, v) => ({ position: [1.4 * u - 0.7 + 0.5 * v, 0.6 - 1.9 * v, -1.1], normal: [0, 0, 1] });

export const together = (first, second) => ({
  vertices: [...first.vertices, ...second.vertices],
  indices: [...first.indices, ...second.indices.map((index) => index + first.vertices.length)],
});

export class Model {
  document = new Document();
  buffer = this.document.createBuffer();
  scene = this.document.createScene('Stage');

  accessor(type, array) {
    return this.document.createAccessor('', this.buffer).setType(type).setArray(array);
  }

  floats(type, rows) {
    return this.accessor(type, Float32Array.from(rows.flat()));
  }

  material(name) {
    return this.document.createMaterial(name).setDoubleSided(true).setMetallicFactor(0);
  }

  primitive({ vertices, indices }, material) {
    const attribute = (type, key) =>
      this.floats(
        type,
        vertices.map((vertex) => vertex[key]),
      );
    return this.document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(this.accessor('SCALAR', Uint16Array.from(indices)))
      .setAttribute('POSITION', attribute('VEC3', 'position'))
      .setAttribute('NORMAL', attribute('VEC3', 'normal'))
      .setAttribute('TEXCOORD_0', attribute('VEC2', 'uv'));
  }

  node(name, ...primitives) {
    const mesh = this.document.createMesh(name);
    for (const primitive of primitives) mesh.addPrimitive(primitive);
    const node = this.document.createNode(name).setMesh(mesh);
    this.scene.addChild(node);
    return node;
  }

  glb() {
    return io.writeBinary(this.document);
  }
}

const checks = () =>
  sharp(
    Uint8Array.from(times(64, (at) => ((at + (at >> 3)) % 2 ? [220, 60, 40] : [240, 220, 30 * (at >> 3)])).flat()),
    { raw: { width: 8, height: 8, channels: 3 } },
  )
    .png()
    .toBuffer();

/**
 * A closed body in three slots that are equal but for their names, each with its own copy of the image. A cape shares the
 * last slot. It is skinned, morphed and animated, and it has two buttons on nodes of their own.
 */
export async function character() {
  const model = new Model();
  const { document } = model;
  const [strength, transform] = [KHRMaterialsEmissiveStrength, KHRTextureTransform].map((kind) =>
    document.createExtension(kind),
  );
  const image = await checks();
  const slot = (name) => {
    const material = model.material(name).setExtras({ fabric: 'wool' }).setEmissiveFactor([0, 0, 0.02]);
    material.setBaseColorTexture(document.createTexture(`${name} colour`).setImage(image).setMimeType('image/png'));
    material
      .getBaseColorTextureInfo()
      .setExtension('KHR_texture_transform', transform.createTransform().setScale([2, 1]));
    return material.setExtension(
      'KHR_materials_emissive_strength',
      strength.createEmissiveStrength().setEmissiveStrength(2),
    );
  };
  const parts = [patch(ball, 0, 0.25), patch(ball, 0.25, 0.75), together(patch(ball, 0.75, 1), patch(cape))];
  const primitives = parts.map((part, index) => {
    const each = (make) => part.vertices.map(({ position }) => make(position));
    const bulge = document.createPrimitiveTarget('bulge').setAttribute(
      'POSITION',
      model.floats(
        'VEC3',
        each(([x]) => [0.3 * x, 0, 0]),
      ),
    );
    return model
      .primitive(part, slot(['Head', 'Torso', 'Legs'][index]))
      .setAttribute(
        'JOINTS_0',
        model.accessor('VEC4', Uint8Array.from(each(([, y]) => [Number(y > 0.5), 0, 0, 0]).flat())),
      )
      .setAttribute(
        'WEIGHTS_0',
        model.floats(
          'VEC4',
          each(() => [1, 0, 0, 0]),
        ),
      )
      .addTarget(bulge);
  });
  const [hips, neck] = ['Hips', 'Neck'].map((name) => document.createNode(name));
  model.scene.addChild(hips.addChild(neck.setTranslation([0.2, 0, 0])));
  const body = model
    .node('Body', ...primitives)
    .setExtras({ team: 'red' })
    .setSkin(document.createSkin('Rig').addJoint(hips).addJoint(neck));
  body.getMesh().setWeights([0.5]);

  const sampler = document
    .createAnimationSampler()
    .setInput(model.floats('SCALAR', [0, 1]))
    .setOutput(model.floats('SCALAR', [0, 1]));
  const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(body).setTargetPath('weights');
  document.createAnimation('Breathe').addSampler(sampler).addChannel(channel);
  for (const y of [0.3, -0.3]) {
    const brass = model.material('Brass').setBaseColorFactor([0.1, 0.3, 0.9, 1]);
    model
      .node('', model.primitive(patch(ball), brass))
      .setTranslation([0, y, 1])
      .setScale([0.2 - y / 5, 0.15, 0.15]);
  }
  return model;
}
