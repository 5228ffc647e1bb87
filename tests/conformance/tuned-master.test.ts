import { commercialMaster as master } from 'mordant/materials';
import { parseSpirv, validate, writeWgsl } from 'naga-wasm';
import { expect, onTestFinished, test } from 'vitest';
import { commercialMaster } from '../../examples/commercial-master.js';
import { compileTuned, tunedBlock } from '../../tools/bench/master/tuned.js';
import { machineCodeOf } from '../../tools/isa-stats/machine-code.js';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { findDifference } from '../../tools/conformance/rigs.js';
import { prepareScene } from '../../tools/conformance/scene.js';
import { Project } from '../support/project.js';
import { codeOf } from '../support/shaders.js';
import { studioScene } from '../support/studio.js';

const values = (enabled) => ({
  pbr: { color: [0.9, 0.8, 1], roughness: 0.9, metallic: 0.7, normalStrength: 1.5 },
  dye: {
    enabled,
    regions: [0, 1, 2, 3, 4, 5].map((index) => ({ color: [index / 6, 0.7, 1 - index / 7], gamma: 1 + index / 10 })),
  },
  silk: { enabled, threadAngle: 30 },
  shine: { enabled, color: [1, 0.9, 0.5] },
  glow: { enabled, color: [1, 0.5, 0], intensity: 0.2, pulseDepth: 0.6 },
  flow: { enabled, color: [0, 0.5, 1], intensity: 0.3, tiling: [1, 2] },
});

test.each([true, false])(
  "the benchmark's hand-tuned GLSL draws the master's picture (effects on: %s)",
  async (enabled) => {
    const { complete } = master({ presets: { complete: values(enabled) } }).presets;
    const scene = studioScene(commercialMaster, { params: complete, values: { time: 2.7 } });
    const ours = await prepareScene(scene, 'wgsl');

    const module = parseSpirv(new Uint32Array(compileTuned(new Project().folder).buffer));
    const [draw] = ours.draws;
    const Material = tunedBlock(complete, 2.7);
    const blocks = draw.pass.blocks.map((block) =>
      block.owner === 'material' ? { ...block, byteLength: Material.length } : block,
    );
    const code = { ...draw.code, fragment: writeWgsl(module, validate(module)) };
    const tuned = { ...draw, code, pass: { ...draw.pass, blocks }, blocks: { ...draw.blocks, Material } };
    const rig = await BrowserRig.launch();
    onTestFinished(() => rig.close());
    const [expected, drawn] = [await rig.drawOnWebGpu(ours), await rig.drawOnWebGpu({ ...ours, draws: [tuned] })];
    expect(new Set(expected).size).toBeGreaterThan(100);
    expect(findDifference(drawn, expected, scene, { error: 1.01 / 255 })).toBeUndefined();
  },
);

test('the master takes at most 1.1 times its instructions', async () => {
  const [ours, tuned] = [await codeOf(commercialMaster, 'spirv'), compileTuned(new Project().folder)].map(
    machineCodeOf,
  );
  expect(ours.instructions / tuned.instructions).toBeLessThanOrEqual(1.1);
});
