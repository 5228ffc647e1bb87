import { Matrix3, Vector2 } from 'three';
import { expect, test, vi } from 'vitest';
import { modelFrom } from './gltf.js';

vi.stubGlobal('createImageBitmap', async () => ({}));

const FLOATS = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, ...Array(8).fill(0.25), ...Array(8).fill(0.5));

/** Four corners, at which the first set of coordinates is 0.25 and the second 0.5. */
async function meshOf(material, mode = 5) {
  const accessor = (type, byteOffset) => ({ bufferView: 0, byteOffset, componentType: 5126, count: 4, type });
  const json = {
    asset: { version: '2.0' },
    extensionsRequired: ['KHR_texture_transform'],
    buffers: [{ uri: 'data.bin', byteLength: FLOATS.byteLength }],
    bufferViews: [{ buffer: 0, byteLength: FLOATS.byteLength }],
    accessors: [accessor('VEC3', 0), accessor('VEC2', 48), accessor('VEC2', 80)],
    images: [{ uri: 'map.png' }],
    textures: [{ source: 0 }],
    materials: [{}, material],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1, TEXCOORD_1: 2 }, material: 1, mode }] }],
    nodes: [{ mesh: 0 }],
    scenes: [{ nodes: [0] }],
  };
  const resources = { 'data.bin': new Uint8Array(FLOATS.buffer), 'map.png': new Uint8Array(8) };
  return (await modelFrom({ json, resources })).parts[0].mesh;
}

const transformed = (transform) => ({ index: 0, extensions: { KHR_texture_transform: transform } });
const firstCoordinates = ({ attributes }) => [attributes.uv, attributes.uv2].map((set) => [set[0], set[1]]);

test("a texture's transform and its set of coordinates apply", async () => {
  const normalTexture = transformed({ offset: [0.1, 0.2], rotation: 0.5, scale: [2, 3], texCoord: 1 });
  // The extension's translation times rotation times scale. `v` runs down, so its angle is the opposite of three.js's.
  const matrix = new Matrix3()
    .makeTranslation(0.1, 0.2)
    .multiply(new Matrix3().makeRotation(-0.5))
    .multiply(new Matrix3().makeScale(2, 3));
  const expected = [...new Vector2(0.5, 0.5).applyMatrix3(matrix)].map((value) => expect.closeTo(value, 5));
  const mesh = await meshOf({ normalTexture, occlusionTexture: { index: 0 } });
  expect(firstCoordinates(mesh)).toEqual([expected, [0.25, 0.25]]);
});

test('maps that one `uv` cannot serve are refused', async () => {
  const material = { name: 'Cloth', normalTexture: { index: 0 }, emissiveTexture: transformed({ scale: [2, 2] }) };
  await expect(meshOf(material)).rejects.toThrow('its material "Cloth" differ in their coordinates or transforms');
});

test('strips and fans are drawn', async () => {
  const indices = await Promise.all([5, 6].map(async (mode) => [...(await meshOf({}, mode)).indices]));
  expect(indices).toEqual([
    [0, 1, 2, 2, 1, 3],
    [0, 1, 2, 0, 2, 3],
  ]);
});
