import { mapStages } from '@mordant/ir';
import { declareSampler } from '../../../packages/targets/src/msl/samplers.js';
import type { PreparedDraw } from '../scene.js';

/**
 * Stands in for a GPU after A8, on which the host may bind a comparison sampler, as SPIRV-Cross's code and a foreign
 * shader's expect. Our header takes only constant ones, so each moves from the parameters into the code.
 */
export function withComparisonsInCode(draw: PreparedDraw): PreparedDraw {
  const comparisons = draw.pass.samplers.filter(({ state }) => state.compare);
  const code = mapStages(draw.code, (given) => {
    let text = given as string;
    for (const { slot, state } of comparisons) {
      const [parameter, name] = new RegExp(`,\\s*sampler (\\w+) \\[\\[sampler\\(${slot}\\)\\]\\]`).exec(text) ?? [];
      if (parameter)
        text = text.replace(parameter, '').replace(/^(?=vertex |fragment )/m, `${declareSampler(name!, state)}\n`);
    }
    return text;
  }) as PreparedDraw['code'];
  return { ...draw, code, pass: { ...draw.pass, samplers: draw.pass.samplers.filter(({ state }) => !state.compare) } };
}
