/** Skinned figures under all of a scene's features at once. This runs in the page. */

import * as three from 'three';
import { dress } from '../../../examples/three/app.js';
import { casting, figure, filteredSky, floor, placed, solid, SRGB, textureOf } from './props.js';

export const weave = () =>
  textureOf(
    256,
    (u, v) => (Math.sin(u * 36 * Math.PI) * Math.sin(v * 28 * Math.PI) > 0.55 ? [190, 182, 170] : [236, 230, 218]),
    SRGB,
  );

/** A beam overhead throws a band of shadow across whatever stands in the row. */
export function courtyard(renderer, aspect) {
  Object.assign(renderer, { toneMapping: three.ACESFilmicToneMapping, toneMappingExposure: 1.1 });
  renderer.shadowMap.enabled = true;
  const scene = Object.assign(new three.Scene(), { environment: filteredSky(renderer), environmentIntensity: 0.7 });
  scene.background = new three.Color('#b4bccb');
  scene.fog = new three.Fog(scene.background, 5.5, 13);
  const sun = casting(placed(new three.DirectionalLight('#fff0dc', 2.6), -4, 5, 3.2), { radius: 2 });
  sun.shadow.mapSize.setScalar(1024);
  const stone = new three.MeshStandardMaterial({ color: '#8a8478', roughness: 0.9 });
  const beam = placed(solid(new three.BoxGeometry(14, 0.1, 0.14), stone), -2, 4, 2.5);
  const camera = placed(new three.PerspectiveCamera(30, aspect, 0.5, 40), 0.25, 3.1, 5);
  camera.lookAt(0.25, 0.8, 0);
  return { scene: scene.add(sun, floor(stone, 60), beam), camera };
}

/** The manual's picture: three.js's own material, then Mordant's undyed, then the example app's. */
export async function showcase(renderer, robe) {
  const view = courtyard(renderer, 2);
  const standard = new three.MeshStandardMaterial({ map: weave(), roughness: 0.6 });
  const models = [-1.7, 0, 1.7].map((x) => placed(figure(standard, 0.3), x, 0, 0));
  const bands = (_, v) => (v < 0.41 ? [255, 0, 0] : v < 0.46 || v > 0.95 ? [0, 255, 0] : [0, 0, 255]);
  const masks = textureOf(256, bands);
  const runtime = await dress(renderer, robe, models[2], masks);
  // The example is for a glTF model, and this figure is one of three.js's own geometries.
  masks.flipY = true;
  models[1].material = await runtime.createMaterial(robe);
  models[1].material.setTexture('baseColor', standard.map);
  view.scene.add(...models);
  return view;
}
