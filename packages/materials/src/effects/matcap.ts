import {
  checkChoice,
  checkKeys,
  checkTexture,
  cross,
  dot,
  effect,
  mix,
  param,
  texture2d,
  transpose,
  uniformIf,
  vec2,
  withNeutral,
  type Effect,
  type Mat4,
  type Texture2d,
  type Vec2,
  type Vec3,
} from '@mordant/dsl/public';
import { blend } from '../functions/blend.js';
import { safeNormalize } from '../functions/normals.js';
import { coverageOf, type CoveringEffectOptions } from './masked-effect.js';

/** The options of `matcap`. */
export interface MatcapOptions extends CoveringEffectOptions {
  /** A picture of a ball that fills it. Default: an sRGB texture with the effect's name. */
  readonly texture?: Texture2d | undefined;
  /** How the picture meets the lit colour: `multiply`, the default, `add`, or `normal`, which replaces it. */
  readonly blend?: 'multiply' | 'add' | 'normal' | undefined;
}

/** A little less than the picture's, so that the filter does not reach the background around the ball. */
const BALL_RADIUS = 0.495;

/**
 * Colours each pixel as a picture of a ball is coloured where the ball has the same normal (Sloan and others, "The Lit
 * Sphere", 2001). It needs the engine's `viewMatrix`.
 */
export function matcap(options: MatcapOptions = {}): Effect {
  checkKeys('`matcap`', options, ['name', 'mask', 'texture', 'blend']);
  checkTexture('`texture`', options.texture, 'color');
  const { name = 'matcap', mask } = options;
  const mode = checkChoice('`blend`', options.blend ?? 'multiply', ['multiply', 'add', 'normal']);
  const given = options.texture ?? texture2d(name, { colorSpace: 'srgb', wrap: 'clamp-to-edge' });
  const ball = mode === 'add' ? withNeutral(given, [0, 0, 0, 1]) : given;
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      color: param.color('#ffffff'),
      intensity: param.float(1, { min: 0, max: 64 }),
      opacity: param.float(1, { min: 0, max: 1 }),
    },
    masks: mask === undefined ? [] : [mask],
    finish({ params, masks, surface, view, lit, viewMatrix }) {
      uniformIf(params.enabled, () => {
        const texel = ball.sample(placeOnBall(surface.normal, view, viewMatrix())).rgb;
        const blended = blend[mode](lit.color, texel * (params.color * params.intensity));
        lit.color = mix(lit.color, blended, params.opacity * coverageOf(masks, mask));
      });
    },
  });
}

/** The ball faces along the ray to this pixel. With the camera's own axes it would warp towards the screen's edges. */
function placeOnBall(normal: Vec3, view: Vec3, viewMatrix: Mat4): Vec2 {
  const cameraUp = transpose(viewMatrix).at(1).xyz;
  const right = safeNormalize(cross(cameraUp, view)).named('ballRight');
  const down = cross(right, view).named('ballDown');
  return vec2(vec2(dot(normal, right), dot(normal, down)) * BALL_RADIUS + 0.5).named('ballUv');
}
