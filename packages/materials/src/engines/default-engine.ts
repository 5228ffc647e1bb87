import {
  checkChoice,
  checkKeys,
  clamp,
  distance,
  engine,
  exp,
  i32,
  ivec2,
  max,
  mix,
  vec2,
  vec4,
  type Engine,
  type EngineDefinition,
  type Vec3,
} from '@mordant/dsl/public';
import { splitSumTable } from '../bakes/split-sum.js';
import { linearToSrgb } from '../functions/color.js';
import { directionOf } from '../functions/normals.js';
import { toneMap, type ToneMapping } from '../functions/tone-mapping.js';
import {
  camera,
  environmentDiffuse,
  environmentSpecular,
  frame,
  INSTANCE_COLORS,
  instances,
  morphTargets,
  sceneColorMap,
  sceneDepthMap,
  shadowMap,
} from './blocks.js';
import { ATTRIBUTES, modelMatrix, placeVertex, STATIC_OPTIONS } from './deformation.js';
import { linearDepth } from './linear-depth.js';
import { addLights, EVEN_LIGHT, IMAGE_LIGHT, shadowedSun, sun } from './lights.js';

/** Each feature is off, and costs nothing, unless it is asked for. */
export interface DefaultEngineOptions {
  /** A filtered shadow map for the directional light. */
  readonly shadows?: boolean;
  readonly pointLights?: boolean;
  /** Takes the light from all around from images, in place of one even colour. `bakeImageLighting` makes them. */
  readonly imageLighting?: boolean;
  readonly fog?: boolean;
  /** Offers `sceneColor` and `sceneDepth`, from textures in which the host has drawn what is behind. */
  readonly scene?: boolean;
  /** Default: none, for a frame that is tone-mapped later or stays under 1. */
  readonly toneMapping?: ToneMapping | 'none';
  /** `srgb`, the default, suits a canvas or a plain 8-bit target. `linear` suits a float target or an sRGB format. */
  readonly output?: 'srgb' | 'linear';
}

const FEATURES = ['shadows', 'pointLights', 'imageLighting', 'fog', 'scene'] as const;
const TONE_MAPPINGS = ['none', ...(Object.keys(toneMap) as ToneMapping[])] as const;

const SCENE: Pick<EngineDefinition<never, never>, 'sceneColor' | 'sceneDepth'> = {
  sceneColor: ({ uv }) => sceneColorMap.sampleLevel(uv, 0).rgb,
  sceneDepth: ({ uv }) =>
    linearDepth(sceneDepthMap.fetch(ivec2(uv * vec2(sceneDepthMap.size()))), uv, camera.inverseProjection),
};

/** A forward renderer on glTF's vertex attributes. Its static options are for morphing, skinning and instancing. */
export function defaultEngine(options: DefaultEngineOptions = {}): Engine {
  checkKeys('`defaultEngine`', options, [...FEATURES, 'toneMapping', 'output']);
  for (const feature of FEATURES) checkChoice(`\`${feature}\``, options[feature] ?? false, [true, false]);
  const { shadows, pointLights, imageLighting, fog, scene } = options;
  const toneMapping = checkChoice('`toneMapping`', options.toneMapping ?? 'none', TONE_MAPPINGS);
  const encoding = checkChoice('`output`', options.output ?? 'srgb', ['srgb', 'linear']);
  return engine('default engine', {
    attributes: ATTRIBUTES,
    options: STATIC_OPTIONS,
    replaceable: true,
    textures: [
      ...(shadows ? [shadowMap] : []),
      ...(imageLighting ? [environmentDiffuse, environmentSpecular, splitSumTable.texture] : []),
      morphTargets,
      ...(scene ? [sceneColorMap, sceneDepthMap] : []),
    ],
    time: () => frame.time,
    viewport: () => frame.viewport,
    modelMatrix,
    viewMatrix: () => camera.viewMatrix,
    ...(scene && SCENE),
    vertex: (inputs) => ({
      ...placeVertex(inputs),
      varyings: { firstColor: i32(inputs.instanceIndex) * INSTANCE_COLORS },
    }),
    instanceColors({ options: variantOptions, varyings }) {
      if (!variantOptions.includes('instancing')) return undefined;
      return (slot) => instances.colors.at(varyings.firstColor + clamp(i32(slot), 0, INSTANCE_COLORS - 1));
    },
    project: ({ position }) => frame.viewProjection * vec4(position, 1),
    view: ({ position }) => directionOf(frame.cameraPosition - position),
    light({ geometry, direct, ambient }) {
      const directional = shadows ? shadowedSun(geometry) : sun();
      const surrounding = ambient(imageLighting ? IMAGE_LIGHT : EVEN_LIGHT);
      return pointLights
        ? addLights(surrounding, directional, geometry.position, direct)
        : surrounding + direct(directional);
    },
    output({ color, geometry }) {
      const seen = fog ? fogged(color, geometry.position) : color;
      const mapped = toneMapping === 'none' ? seen : toneMap[toneMapping](seen);
      return encoding === 'srgb' ? linearToSrgb({ color: mapped }) : mapped;
    },
  });
}

function fogged(color: Vec3, position: Vec3): Vec3 {
  const depth = max(distance(frame.cameraPosition, position) - frame.fogStart, 0);
  return mix(frame.fogColor, color, exp(-(depth * frame.fogDensity))).named('fogged');
}
