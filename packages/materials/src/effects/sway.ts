import { cos, dot, effect, fract, param, sin, uniformIf, vec4, type Effect } from '@mordant/dsl/public';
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
        const phase = fract(time().mul(params.rate).sub(dot(position, wave))).named('phase');
        const angle = phase.mul(2 * Math.PI);
        vertex.position = position.add(reach.mul(sin(angle).mul(masks[mask]!)));
        // The Jacobian is the identity plus reach × slope. A tangent takes that, and a normal its cofactors.
        const slope = wave.mul(cos(angle).mul(masks[mask]!.mul(-2 * Math.PI))).named('slope');
        vertex.normal = safeNormalize(normal.mul(dot(reach, slope).add(1)).sub(slope.mul(dot(reach, normal))));
        vertex.tangent = vec4(safeNormalize(tangent.xyz.add(reach.mul(dot(slope, tangent.xyz)))), tangent.w);
      });
    },
  });
}
