import { TARGETS } from '@mordant/targets';
import { compile } from 'mordant/compiler';
import { commercialMaster } from 'mordant/materials';
import { expect, test } from 'vitest';
import { imported } from '../../../tests/support/foreign.js';

/** MSL must drop its precision, WGSL must move its sample and split its sampler, and the others must do neither. */
const FOREIGN = imported(
  'tint.frag',
  `#version 300 es
precision mediump float;
uniform sampler2D map;
in vec2 uv;
out vec4 color;
void main() {
  vec4 tint = sin(vec4(uv, uv) * 3.0);
  color = tint * tint + tint;
  if (uv.x > 0.5) color *= texture(map, uv);
}`,
);

test.each([
  ['a foreign shader', FOREIGN],
  ['a material', commercialMaster({ tiers: { high: {} } })],
])("no target changes another's bundle or slots for %s", async (_, shader) => {
  const slotsIn = ({ report }, target) =>
    report.shaders[0].variants[0].passes[0].slots.find((slots) => slots.target === target);
  const together = await compile(shader, { targets: TARGETS, costs: true });
  expect(together.report.diagnostics).toEqual([]);
  for (const target of TARGETS) {
    const alone = await compile(shader, { targets: [target], costs: true });
    expect(together.bundles[target].files, target).toEqual(alone.bundles[target].files);
    expect(slotsIn(together, target), target).toEqual(slotsIn(alone, target));
  }
});

test('a foreign shader keeps `mediump` and its branch in GLSL ES, beside MSL and WGSL', async () => {
  const { bundles } = await compile(FOREIGN, { targets: ['msl', 'glsl-es', 'wgsl'] });
  const codeOf = (target) => {
    const { manifest, files } = bundles[target];
    return files.get(manifest.shaders[0].variants[0].passes[0].stages.fragment.file);
  };
  expect(codeOf('glsl-es')).toMatch(/mediump vec4/);
  expect(codeOf('glsl-es')).toMatch(/if \(.*\) \{[^}]*texture\(/);
  expect(codeOf('msl')).not.toContain('half');
  expect(codeOf('wgsl')).toMatch(/textureSample\([^]*\bif\b/);
});
