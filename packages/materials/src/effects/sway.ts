import { dot, effect, fract, param, sin, uniformIf, type Effect } from '@mordant/dsl';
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
        const phase = fract(time().mul(params.rate).sub(dot(vertex.position, params.wave))).named('phase');
        vertex.position = vertex.position.add(params.reach.mul(sin(phase.mul(2 * Math.PI)).mul(masks[mask]!)));
      });
    },
  });
}
