/** A glTF as the preview shows it: its default scene in its rest pose, centred and scaled to the unit sphere. */

import {
  getBounds,
  Logger,
  Primitive,
  WebIO,
  type GLTF,
  type JSONDocument,
  type Node,
  type Texture,
} from '@gltf-transform/core';
import { loadImage, type TextureImage } from '@mordant/runtime';
import { mat3, mat4, vec3 } from 'wgpu-matrix';
import { placed, placementsOf, type Placement } from './gltf-coordinates.js';
import { modelOf, type Model, type Part } from './models.js';
import { normalsOf, tangentsOf } from './tangent-frames.js';

const io = new WebIO().setLogger(new Logger(Logger.Verbosity.ERROR));

/** A file that requires any other is refused by its name. These are read here, change nothing that is, or change only how a material looks. */
const HARMLESS_EXTENSION = /^KHR_(?:materials_|lights_|mesh_quantization$|texture_transform$)/;

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;

/** A `.glb`, or a `.gltf` among the files that it names. */
export async function documentFrom(main: File, files: readonly File[]): Promise<JSONDocument> {
  const bytesOf = async (file: File): Promise<Uint8Array<ArrayBuffer>> => new Uint8Array(await file.arrayBuffer());
  if (/\.glb$/i.test(main.name)) return io.binaryToJSON(await bytesOf(main));
  const json = JSON.parse(await main.text()) as JSONDocument['json'];
  const uris = [...(json.buffers ?? []), ...(json.images ?? [])].flatMap(({ uri }) =>
    uri && !uri.startsWith('data:') ? [uri] : [],
  );
  const resources = uris.map(async (uri) => {
    const file = files.find(({ name }) => name === decodeURIComponent(uri).split('/').at(-1));
    if (!file) throw new Error(`It needs ${uri}. Drop all its files together.`);
    return [uri, await bytesOf(file)];
  });
  return { json, resources: Object.fromEntries(await Promise.all(resources)) };
}

export async function modelFrom({ json, resources }: JSONDocument): Promise<Model> {
  const extensionsRequired = json.extensionsRequired?.filter((name) => !HARMLESS_EXTENSION.test(name));
  const root = (await io.readJSON({ json: { ...json, extensionsRequired }, resources })).getRoot();
  const scene = root.getDefaultScene() ?? root.listScenes()[0];
  const shown: [Node, Primitive][] = [];
  scene?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? [])
      if ([TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN].includes(primitive.getMode()) && primitive.getAttribute('POSITION'))
        shown.push([node, primitive]);
  });
  if (shown.length === 0) throw new Error('Its scene has no triangles.');
  const { min, max } = getBounds(scene!);
  const fit = mat4.translate(mat4.uniformScaling(2 / vec3.distance(min, max)), vec3.scale(vec3.add(min, max), -0.5));
  const decoded = new Map<Texture, Promise<ImageBitmap>>();
  const parts = shown.map(async ([node, primitive]) => ({
    mesh: meshOf(
      primitive,
      mat4.multiply(fit, node.getWorldMatrix()),
      json.materials?.[root.listMaterials().indexOf(primitive.getMaterial()!)],
    ),
    images: await imagesOf(primitive, decoded),
  }));
  return modelOf(await Promise.all(parts));
}

function trianglesOf(primitive: Primitive, count: number): Uint32Array {
  const [listed, mode] = [
    primitive.getIndices()?.getArray() ?? new Uint32Array(count).map((_, index) => index),
    primitive.getMode(),
  ];
  if (mode === TRIANGLES) return Uint32Array.from(listed);
  const cornersOf = (first: number): number[] =>
    mode === TRIANGLE_FAN ? [0, first + 1, first + 2] : [first + (first % 2), first + 1 - (first % 2), first + 2];
  const corners = Array.from({ length: listed.length - 2 }, (_, first) => cornersOf(first)).flat();
  return Uint32Array.from(corners, (corner) => listed[corner]!);
}

function meshOf(primitive: Primitive, matrix: Float32Array, material: GLTF.IMaterial | undefined): Part['mesh'] {
  const count = primitive.getAttribute('POSITION')!.getCount();
  // What an attribute lacks comes from `rest`, and `change` moves it into the world.
  const read = (
    semantic: string,
    rest: number[],
    change = (element: number[]): ArrayLike<number> => element,
  ): Float32Array => {
    const [accessor, data] = [primitive.getAttribute(semantic), new Float32Array(count * rest.length)];
    for (let index = 0; index < count; index++)
      data.set(change(accessor?.getElement(index, [...rest]) ?? rest), index * rest.length);
    return data;
  };
  const [linear, handedness] = [mat3.fromMat4(matrix), Math.sign(mat4.determinant(matrix))];
  const normalMatrix = mat3.transpose(mat3.inverse(linear));
  const indices = trianglesOf(primitive, count);
  // A mirror reverses the winding.
  if (handedness < 0) indices.reverse();
  const position = read('POSITION', [0, 0, 0], (point) => vec3.transformMat4(point, matrix));
  const placements = placementsOf(material);
  const coordinates = (placement: Placement): Float32Array =>
    read(`TEXCOORD_${placement.texCoord}`, [0, 0], (own) => placed(own, placement));
  const uv = coordinates(placements.uv);
  const normal = primitive.getAttribute('NORMAL')
    ? read('NORMAL', [0, 0, 1], (own) => vec3.normalize(vec3.transformMat3(own, normalMatrix)))
    : normalsOf(position, indices);
  const tangent = primitive.getAttribute('TANGENT')
    ? read('TANGENT', [1, 0, 0, 1], (own) => [...vec3.normalize(vec3.transformMat3(own, linear)), own[3]! * handedness])
    : tangentsOf({ position, normal, uv }, indices);
  const second = primitive.getAttribute('TEXCOORD_1') ? read('TEXCOORD_1', [0, 0]) : uv;
  const uv2 = placements.uv2 ? coordinates(placements.uv2) : second;
  // The studio has one joint, which stands still.
  const [joints, weights] = [read('', [0, 0, 0, 0]), read('', [1, 0, 0, 0])];
  return {
    attributes: { position, normal, tangent, uv, uv2, color: read('COLOR_0', [1, 1, 1, 1]), joints, weights },
    indices,
  };
}

async function imagesOf(
  primitive: Primitive,
  decoded: Map<Texture, Promise<ImageBitmap>>,
): Promise<Map<string, TextureImage>> {
  const material = primitive.getMaterial();
  const occlusion = material?.getOcclusionTexture();
  const textures = {
    baseColor: material?.getBaseColorTexture(),
    normal: material?.getNormalTexture(),
    emissive: material?.getEmissiveTexture(),
    occlusion,
    orm: material?.getMetallicRoughnessTexture(),
  };
  const images = new Map<string, TextureImage>();
  for (const [name, texture] of Object.entries(textures)) {
    const bytes = texture?.getImage();
    if (!texture || !bytes) continue;
    if (!decoded.has(texture)) decoded.set(texture, loadImage(new Blob([bytes])));
    const image = await decoded.get(texture)!;
    images.set(name, name === 'orm' && texture !== occlusion ? withoutOcclusion(image) : image);
  }
  return images;
}

const unoccluded = new WeakMap<ImageBitmap, ImageBitmap>();

/** In an image of roughness and metalness alone, red may be anything. It becomes 1. */
function withoutOcclusion(image: ImageBitmap): ImageBitmap {
  if (unoccluded.has(image)) return unoccluded.get(image)!;
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = canvas.getContext('2d')!;
  context.drawImage(image, 0, 0);
  Object.assign(context, { globalCompositeOperation: 'lighter', fillStyle: '#f00' }).fillRect(
    0,
    0,
    image.width,
    image.height,
  );
  return unoccluded.set(image, canvas.transferToImageBitmap()).get(image)!;
}
