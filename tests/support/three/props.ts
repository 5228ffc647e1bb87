/** Meshes and textures for the scenes. This runs in the page. */

import * as three from 'three';

/** `colorAt` gives bytes for a point from (0, 0) at the top left of the image to (1, 1). */
export function canvasOf(size, colorAt) {
  const canvas = Object.assign(document.createElement('canvas'), { width: size, height: size });
  const image = new ImageData(size, size);
  for (let index = 0; index < size * size; index++) {
    const [red, green, blue, alpha = 255] = colorAt(
      ((index % size) + 0.5) / size,
      (Math.floor(index / size) + 0.5) / size,
    );
    image.data.set([red, green, blue, alpha], index * 4);
  }
  canvas.getContext('2d').putImageData(image, 0, 0);
  return canvas;
}

export const textureOf = (size, colorAt, settings = {}) =>
  Object.assign(new three.CanvasTexture(canvasOf(size, colorAt)), settings);

/** No flip or turn leaves it the same. */
export const quarters = (u, v) =>
  [
    [200, 40, 40],
    [40, 200, 40],
    [40, 40, 200],
    [200, 200, 40],
  ][Number(u > 0.5) + 2 * Number(v > 0.5)];

export const SRGB = { colorSpace: three.SRGBColorSpace, wrapS: three.RepeatWrapping, wrapT: three.RepeatWrapping };

/** Blue above and brown below, with one warm side. */
export function sky() {
  const colorAt = (u, v) => (v > 0.5 ? [90, 70, 50] : u > 0.55 && u < 0.8 ? [255, 220, 160] : [70, 110, 190]);
  return textureOf(128, colorAt, { ...SRGB, mapping: three.EquirectangularReflectionMapping });
}

let filtered;

/** Filtering takes seconds without a GPU, so scenes share one result unless they test the filtering itself. */
export const filteredSky = (renderer) =>
  (filtered ??= new three.PMREMGenerator(renderer).fromEquirectangular(sky()).texture);

/** A fluted gown, two units tall, that bends at the waist. */
export function figure(material, bend = 0.5) {
  const profile = new three.SplineCurve(
    [
      [0.64, 0.02],
      [0.52, 0.45],
      [0.36, 0.92],
      [0.17, 1.22],
      [0.22, 1.42],
      [0.27, 1.62],
      [0.25, 1.76],
      [0.09, 1.85],
      [0.07, 1.98],
      [0.001, 2],
    ].map(([radius, height]) => new three.Vector2(radius, height)),
  );
  const geometry = new three.LatheGeometry(profile.getSpacedPoints(60), 72, Math.PI);
  const { position } = geometry.attributes;
  const [indices, weights] = [[], []];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, y, z] = [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
    const flute = 1 + 0.09 * Math.max(1.15 - y, 0) * Math.cos(9 * Math.atan2(x, z));
    position.setXYZ(vertex, x * flute, y, z * flute);
    const upper = three.MathUtils.smoothstep(y, 0.7, 1.5);
    indices.push(0, 1, 0, 0);
    weights.push(1 - upper, upper, 0, 0);
  }
  geometry.computeVertexNormals();
  geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(indices, 4));
  geometry.setAttribute('skinWeight', new three.Float32BufferAttribute(weights, 4));
  const [hips, chest] = [new three.Bone(), new three.Bone()];
  chest.position.y = 1.1;
  const mesh = new three.SkinnedMesh(geometry, material).add(hips.add(chest));
  // Bound away from the origin, so that the bind matrix matters.
  mesh.position.set(0.4, 0.2, 0);
  mesh.updateMatrixWorld();
  mesh.bind(new three.Skeleton([hips, chest]));
  mesh.position.set(0, 0, 0);
  chest.rotation.z = bend;
  return Object.assign(mesh, { castShadow: true, receiveShadow: true });
}

export const solid = (geometry, material) =>
  Object.assign(new three.Mesh(geometry, material), { castShadow: true, receiveShadow: true });

export function floor(material, size = 12) {
  const mesh = solid(new three.PlaneGeometry(size, size).rotateX(-Math.PI / 2), material);
  return Object.assign(mesh, { castShadow: false });
}

export function placed(object, x, y, z) {
  object.position.set(x, y, z);
  return object;
}

export function casting(light, settings = {}) {
  Object.assign(light.shadow, settings);
  return Object.assign(light, { castShadow: true });
}
