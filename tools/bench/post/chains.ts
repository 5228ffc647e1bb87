/** The chains of the bandwidth table, and a scene for them. */

import { fract, fullscreen, length, smoothstep, vec2, vec3, vec4, type PostChainShader } from 'mordant';
import { naive, tuned } from '../../../examples/bloom.js';

/** Rows of lamps that are brighter than white, on a ramp. No mirror image of it is the same. */
export const LAMPS = fullscreen('lamps', {
  fragment({ uv }) {
    const fromLamp = length(fract(uv.mul(vec2(4, 6))).sub(0.4));
    const lamp = smoothstep(0.06, 0.12, fromLamp).oneMinus();
    return vec4(vec3(uv.mul(0.2), 0.05).add(vec3(12, 7, uv.x.mul(12)).mul(lamp.mul(uv.y))), 1);
  },
});

type Fusion = PostChainShader['chain']['fusion'];

/** The same chain at another setting, with no budget to stop it. */
export function withFusion(shader: PostChainShader, fusion: Fusion): PostChainShader {
  const { chain } = shader;
  const graphs = new Map([...chain.graphs].map(([tier, graph]) => [tier, { ...graph, budget: { busShare: 1 } }]));
  return { ...shader, name: `${shader.name}-${fusion}`, chain: { ...chain, fusion, graphs } };
}

export const CHAINS = [naive, withFusion(tuned, 'none'), withFusion(tuned, 'pixel'), tuned];
