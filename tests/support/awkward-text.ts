/** A shader whose user-made text would be markup, or a terminal's command, if a report let it through. */

export const MARKUP = '<img src=x onerror=alert(1)> | [link](x) **bold** @team \u001B[31m';

export const AWKWARD_SHADER = `
import { effect, material, param } from 'mordant';
import { unlit } from 'mordant/materials';

const noisy = effect('a_name_${'that_is_far_too_long_'.repeat(2)}', {
  params: { amount: param.float(1) },
  apply({ params, surface }) { surface.albedo = surface.albedo.mul(params.amount); },
  check: () => [{ parameter: 'amount', message: ${JSON.stringify(MARKUP)}, fix: '</li></ul><script>alert(2)</script>' }],
});

export default material('a_material_${'with_a_long_name_'.repeat(2)}', { base: unlit(), effects: [noisy] });
`;
