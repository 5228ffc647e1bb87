import {
  abs,
  atan,
  base,
  dot,
  f32,
  fwidth,
  max,
  mix,
  param,
  saturate,
  select,
  texture2d,
  vec2,
  vec3,
  vec4,
  withNeutral,
  type Base,
  type F32,
  type Light,
  type Texture2d,
  type Vec2,
  type Vec3,
} from '@mordant/dsl/public';
import { safeNormalize } from '../functions/normals.js';
import { ALPHA_MODES, checkSurfaceOptions } from './surface-options.js';
import { toon, type ToonOptions } from './toon.js';

/** The options of `animeFace`: those of `toon`, and its map. */
export interface AnimeFaceOptions extends ToonOptions {
  /**
   * Red is how far a light can go round to the face's `side` before the texel falls into shadow: 0 is straight ahead
   * and 1 straight behind. Where alpha is 0, `toon` shades. Default: a texture named `faceShadow`.
   */
  readonly shadowField?: Texture2d | undefined;
}

/**
 * `toon`, with the shadow on the face drawn by an artist for each angle of light, and merged into one distance field.
 * The map is for light from one side, and is mirrored for the other.
 */
export function animeFace(options: AnimeFaceOptions = {}): Base {
  checkSurfaceOptions('animeFace', options, { outline: 'other', shadowField: 'data' }, ALPHA_MODES);
  const { shadowField = texture2d('faceShadow'), ...toonOptions } = options;
  const field = withNeutral(shadowField, [0.5, 0.5, 0.5, 0]);
  return base('animeFace', {
    extends: toon(toonOptions),
    params: {
      /** The way in which the face looks, in the model's space, before skinning. */
      forward: param.vec3([0, 0, 1], { min: -1, max: 1 }),
      /** The side from which the map is lit, in the same space. */
      side: param.vec3([1, 0, 0], { min: -1, max: 1 }),
      /** The `u` of the middle of the face, about which the map is mirrored. */
      middle: param.float(0.5, { min: 0, max: 1 }),
      /** The width of the shadow's edge, in the map's units. It is never less than a pixel. */
      softness: param.float(0.005, { min: 0, max: 1 }),
      /** How dark the engine's cast shadows are on the face, where those of the nose and brow would spoil the drawing. */
      castShadow: param.float(1, { min: 0, max: 1 }),
    },
    varyings: { forward: vec3, side: vec3 },
    vertex({ params, varyings, vertexMatrix }) {
      varyings.forward = safeNormalize(vec4(vertexMatrix() * vec4(params.forward, 0)).xyz);
      varyings.side = safeNormalize(vec4(vertexMatrix() * vec4(params.side, 0)).xyz);
    },
    surface({ params, uv }) {
      // Both sides are read here, so that a further light costs no sample.
      const [texel, mirrored] = [field.sample(uv), field.sample(vec2(2 * params.middle - uv.x, uv.y))];
      const litUntil = vec2(texel.r, mirrored.r);
      return { litUntil, edgeWidth: max(fwidth(litUntil), max(params.softness, 1e-4)), drawn: texel.a };
    },
    direct({ params, varyings, surface, light, inherited }) {
      const across = dot(light.direction, varyings.side).named('across');
      // The last term gives a light that is straight above the head an angle.
      const angle = f32(atan(abs(across), dot(light.direction, varyings.forward) + 1e-4) / Math.PI).named('angle');
      const chosen = (sides: Vec2): F32 => select(across >= 0, sides.x, sides.y);
      const share = litShare(chosen(surface.litUntil), chosen(surface.edgeWidth), angle);
      const shaded = withShadowOf(light, f32(mix(1, params.castShadow, surface.drawn)));
      // A light along the normal gives the parent's brightest band, and one against it the darkest.
      const from = (direction: Vec3): Vec3 =>
        inherited({ light: { ...shaded, direction: mix(light.direction, direction, surface.drawn) } });
      return mix(from(vec3(-surface.normal)), from(surface.normal), share);
    },
  });
}

/** All is lit from straight ahead and nothing from straight behind, so nothing jumps where the map changes sides. */
const litShare = (litUntil: F32, width: F32, angle: F32): F32 =>
  saturate((litUntil - angle) / width + (1 - angle)).named('litShare');

function withShadowOf(light: Light, strength: F32): Light {
  if (!light.shadow) return light;
  const { color } = light.shadow;
  const visibility = f32(mix(1, light.shadow.visibility, strength));
  return { direction: light.direction, color: vec3(color * visibility), shadow: { color, visibility } };
}
