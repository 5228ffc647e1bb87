import { cos, dot, effect, half, mix, param, radians, sin, uniformIf, vec3, type Effect } from '@mordant/dsl/public';
import { tangentFrame } from '../functions/normals.js';
import { nameAndMask, type MaskedEffectOptions } from './masked-effect.js';

/** Gives cloth the long, bright highlights of its threads, in its own colour. List it after the dye. */
export function silk(options: MaskedEffectOptions = {}): Effect {
  const { name, mask } = nameAndMask('silk', options);
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      roughness: param.float(0.55, { min: 0, max: 1 }),
      /** The share of the cloth's colour that its threads mirror, instead of scattering it evenly. */
      sheen: param.float(0.6, { min: 0, max: 1 }),
      /** The colour of the highlights: the cloth's own at 0, and white at 1. */
      whiteness: param.float(0.03, { min: 0, max: 1 }),
      sharpness: param.float(4, { min: 0, max: 16 }),
      /** In degrees, anticlockwise from the texture's rows. Highlights run across the threads. */
      threadAngle: param.float(0, { min: -180, max: 180 }),
    },
    masks: [mask],
    fields: { sheen: vec3, thread: vec3 },
    apply({ params, masks, surface, geometry }) {
      const { right, up } = tangentFrame(geometry);
      uniformIf(params.enabled, () => {
        const [coverage, angle] = [masks[mask]!, radians(params.threadAngle)];
        const woven = right * (cos(angle) * params.sharpness) + up * (sin(angle) * params.sharpness);
        // Threads follow the wrinkles of the normal map.
        const thread = vec3(woven - surface.normal * dot(surface.normal, woven)).named('thread');
        surface.thread = vec3(surface.thread + thread * coverage);
        surface.roughness = mix(surface.roughness, params.roughness, coverage);
        half(() => {
          const share = params.sheen.mul(coverage).named('share');
          surface.sheen = vec3(surface.sheen + mix(surface.albedo, 1, params.whiteness) * share);
          surface.albedo *= 1 - share;
        });
      });
    },
  });
}
