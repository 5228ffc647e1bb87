import { cos, dot, effect, fract, param, sin, uniformIf, vec3, vec4, type Effect } from '@mordant/dsl/public';
import { safeNormalize } from '../functions/normals.js';
import { nameAndMask, type MaskedEffectOptions } from './masked-effect.js';

/** Moves masked vertices to and fro in a travelling wave, in every pass. It needs the engine's `time`. */
export function sway(options: MaskedEffectOptions = {}): Effect {
  const { name, mask } = nameAndMask('sway', options);
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      /** The farthest that a vertex moves, in world space. */
      reach: param.vec3([0.05, 0, 0], { min: -100, max: 100 }),
      /** In swings a second. */
      rate: param.float(0.5, { min: 0, max: 30 }),
      /** The way in which the wave travels, in waves for each unit of distance. */
      wave: param.vec3([0, -0.5, 0], { min: -100, max: 100 }),
    },
    masks: [mask],
    vertex({ params, masks, vertex, time }) {
      uniformIf(params.enabled, () => {
        const { position, normal, tangent } = vertex;
        const { reach, wave } = params;
        const phase = fract(time() * params.rate - dot(position, wave)).named('phase');
        const angle = phase * (2 * Math.PI);
        vertex.position = position + reach * (sin(angle) * masks[mask]!);
        // The Jacobian is the identity plus reach × slope. A tangent takes that, and a normal its cofactors.
        const slope = vec3(wave * (cos(angle) * (masks[mask]! * (-2 * Math.PI)))).named('slope');
        vertex.normal = safeNormalize(normal * (dot(reach, slope) + 1) - slope * dot(reach, normal));
        vertex.tangent = vec4(safeNormalize(tangent.xyz + reach * dot(slope, tangent.xyz)), tangent.w);
      });
    },
  });
}
