/** The page's side of the tests: one renderer, and scenes to draw with it. It is the global `rig`. */

import { openBundle } from 'mordant/runtime';
import { createThreeRuntime } from 'mordant/three';
import * as three from 'three';
import { DisplayP3ColorSpace, DisplayP3ColorSpaceImpl } from 'three/addons/math/ColorSpaces.js';
import { canvasOf, floor, placed, quarters, solid, textureOf } from './props.js';

export { updateShader } from 'mordant/runtime';
export { GLTFExporter } from 'three/addons/exporters/GLTFExporter.js';
export { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
export { SunLight } from 'three/addons/lights/SunLight.js';
export * from './props.js';
export * from './showcase.js';
export { createThreeRuntime, three };

three.ColorManagement.define({ [DisplayP3ColorSpace]: DisplayP3ColorSpaceImpl });

export const SIZE = 128;
export const renderer = new three.WebGLRenderer({ stencil: true, alpha: true, premultipliedAlpha: false });
export const gl = renderer.getContext();

export const clock = { seconds: 0 };
export const errors = [];
export const bundles = {};
export let runtime;

export function addBundle(name, manifest, files) {
  bundles[name] = openBundle({ manifest, read: (file) => files[file] });
}

export async function reset() {
  errors.length = clock.seconds = 0;
  Object.assign(renderer, { toneMapping: three.NoToneMapping, toneMappingExposure: 1, clippingPlanes: [] });
  Object.assign(renderer.shadowMap, { enabled: true, type: three.PCFShadowMap });
  renderer.outputColorSpace = three.SRGBColorSpace;
  renderer.setSize(SIZE, SIZE, false);
  renderer.setClearColor(0x000000, 1);
  // The last runtime stays, since three.js frees a program with its last material, and linking is most of the cost.
  runtime = await createThreeRuntime(renderer, {
    time: () => clock.seconds,
    onError: ({ message }) => errors.push(message),
  });
}

export const create = (name, options) => runtime.createMaterial(bundles.main.shader(name), options);

/** Bytes of RGBA, top row first. */
export function draw({ scene, camera, target = null }) {
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl;
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  const bytes = new Uint8Array(width * height * 4);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  renderer.setRenderTarget(null);
  const error = gl.getError();
  if (error) throw new Error(`WebGL error 0x${error.toString(16)}.`);
  const rows = Array.from({ length: height }, (_, row) => bytes.subarray(row * width * 4, (row + 1) * width * 4));
  return btoa(
    rows
      .toReversed()
      .map((row) => String.fromCharCode(...row))
      .join(''),
  );
}

/** As `draw`, to the `canvas` or a `target`. A `viewport` is in the terms of three.js, from the bottom left. */
export function drawTo(destination, view, viewport = [0, 0, SIZE, SIZE]) {
  const target = destination === 'target' ? new three.WebGLRenderTarget(SIZE, SIZE) : null;
  if (target) target.viewport.set(...viewport);
  else renderer.setViewport(...viewport);
  return draw({ ...view, target });
}

/** The picture of `quarters`, in each way that three.js can hold it. */
export async function uprightTextures() {
  const [canvas, flipped] = [canvasOf(8, quarters), textureOf(8, quarters)];
  const { data } = canvas.getContext('2d').getImageData(0, 0, 8, 8);
  const [target, framebuffer] = [new three.WebGLRenderTarget(8, 8), new three.FramebufferTexture(8, 8)];
  const { scene, camera } = poster(new three.MeshBasicMaterial({ map: flipped }));
  renderer.setRenderTarget(target);
  renderer.render(scene, camera);
  renderer.copyFramebufferToTexture(framebuffer);
  renderer.setRenderTarget(null);
  return {
    flipped,
    unflipped: textureOf(8, quarters, { flipY: false }),
    bitmap: new three.CanvasTexture(await createImageBitmap(canvas)),
    data: Object.assign(new three.DataTexture(new Uint8Array(data), 8, 8), { needsUpdate: true }),
    target: target.texture,
    framebuffer,
  };
}

/** Makes materials of one kind from the options of `MeshStandardMaterial`. */
const MAKERS = {
  three: async (options) => new three.MeshStandardMaterial(options),
  async mordant({ color, roughness, metalness, opacity = 1, map, normalMap, alphaTest, transparent }) {
    const material = await create(normalMap ? 'bumpy' : alphaTest ? 'leaf' : transparent ? 'glass' : 'plain');
    const rgba = [...new three.Color(color).convertLinearToSRGB(), opacity];
    material.params.set({ pbr: { color: rgba, roughness, metallic: metalness } });
    if (map) material.setTexture('baseColor', map);
    if (normalMap) material.setTexture('normal', normalMap);
    return material;
  },
};

/** A glossy ball on a floor, in dim light. */
export async function stage(kind = 'mordant') {
  const make = (options) => MAKERS[kind]({ color: '#c8c0b0', roughness: 0.6, metalness: 0, ...options });
  const ball = placed(solid(new three.SphereGeometry(0.9, 48, 32), await make({ roughness: 0.4 })), 0, 1, 0);
  const ground = floor(await make({ color: '#90a0b0' }));
  const sun = placed(new three.DirectionalLight(0xffffff, 1), 2, 4, 2);
  const camera = placed(new three.PerspectiveCamera(45, 1, 0.5, 30), 0, 2.6, 4);
  camera.lookAt(0, 0.7, 0);
  return { scene: new three.Scene().add(ball, ground, sun), camera, ball, ground, sun, make, kind };
}

/** A square that fills the picture. As `gltf` or `loaded` it is a plain geometry, with `uv` from the top or the bottom. */
export function poster(material, kind = 'plane') {
  const plane = new three.PlaneGeometry(2, 2);
  const { uv } = plane.attributes;
  if (kind === 'gltf') for (let vertex = 0; vertex < uv.count; vertex++) uv.setY(vertex, 1 - uv.getY(vertex));
  const mesh = new three.Mesh(kind === 'plane' ? plane : new three.BufferGeometry().copy(plane), material);
  return { scene: new three.Scene().add(mesh), camera: new three.OrthographicCamera(-1, 1, 1, -1, -1, 1), mesh };
}

/** How often each of some methods of the context is called during `action`. */
export async function countCalls(names, action) {
  const counts = Object.fromEntries(names.map((name) => [name, 0]));
  for (const name of names)
    gl[name] = (...args) => (counts[name]++, WebGL2RenderingContext.prototype[name].apply(gl, args));
  await action();
  for (const name of names) delete gl[name];
  return counts;
}
