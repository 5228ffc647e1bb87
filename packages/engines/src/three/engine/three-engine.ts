import { checkChoice, checkInteger, checkKeys, engine, vec4, type Engine } from '@mordant/dsl';
import { directionOf } from '@mordant/materials';
import { MAX_SHADOWS, STATIC_OPTIONS } from '../contract.js';
import { camera, draw, rowsOf, view } from './blocks.js';
import { ATTRIBUTES, DEFORMATION_TEXTURES, modelMatrix, placeVertex } from './deformation.js';
import { addLights, LIGHTING_TEXTURES, surroundings } from './lights.js';
import { finish } from './output.js';
import { BEHIND_TEXTURES, sceneColorAt, sceneDepthAt } from './scene.js';
import { cubeShadowMap, flatShadowMap, shadeAt, type ShadowMap } from './shadows.js';

/** The options of `threeEngine`. Each shadow that a material can receive takes a texture. There may be four in all. */
export interface ThreeEngineOptions {
  /** From directional and spot lights. Default: 2. */
  readonly shadows?: number;
  /** From point lights. Default: 1, or 0 if `shadows` leaves no room. */
  readonly pointShadows?: number;
  /** Offers `sceneColor` and `sceneDepth`. Where a material in view reads one, the opaque objects are drawn once more. */
  readonly scene?: boolean;
}

/** The engine of a three.js scene. Its static options are `morphing`, `skinning` and `instancing`. */
export function threeEngine(options: ThreeEngineOptions = {}): Engine {
  checkKeys('`threeEngine`', options, ['shadows', 'pointShadows', 'scene']);
  const maps = shadowMapsFor(options);
  const scene = checkChoice('`scene`', options.scene ?? false, [true, false]);
  return engine('three.js', {
    replaceable: true,
    attributes: ATTRIBUTES,
    options: STATIC_OPTIONS,
    textures: [
      ...LIGHTING_TEXTURES,
      ...maps.map(({ texture }) => texture),
      ...DEFORMATION_TEXTURES,
      ...(scene ? BEHIND_TEXTURES : []),
    ],
    time: () => view.time,
    viewport: () => view.viewport,
    viewportOrigin: () => view.viewportOrigin,
    modelMatrix,
    viewMatrix: () => camera.viewMatrix,
    ...(scene && { sceneColor: ({ uv }) => sceneColorAt(uv), sceneDepth: ({ uv }) => sceneDepthAt(uv) }),
    rowOrder: { maps: draw.uvStartsAtBottom, images: rowsOf },
    vertex: placeVertex,
    project: ({ position }) => view.viewProjection * vec4(position, 1),
    view: ({ position }) => directionOf(view.eye.xyz - position * view.eye.w),
    light: ({ geometry, surface, direct, ambient }) =>
      addLights(ambient(surroundings(surface.normal)), geometry, shadeAt(geometry, maps), direct),
    output: ({ color, geometry }) => finish(color, geometry.position),
  });
}

function shadowMapsFor(options: ThreeEngineOptions): ShadowMap[] {
  const flat = checkInteger('`shadows`', options.shadows ?? 2, 0, MAX_SHADOWS);
  const room = MAX_SHADOWS - flat;
  const cube = checkInteger(
    `With ${flat} \`shadows\`, \`pointShadows\``,
    options.pointShadows ?? Math.min(room, 1),
    0,
    room,
  );
  return [
    ...Array.from({ length: flat }, (_, index) => flatShadowMap(index)),
    ...Array.from({ length: cube }, (_, index) => cubeShadowMap(index)),
  ];
}
