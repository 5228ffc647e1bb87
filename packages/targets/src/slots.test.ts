import { program, texture2d, uniformBlock, param, vec2, vec4 } from 'mordant';
import { analyse, compile } from 'mordant/compiler';
import { expect, test } from 'vitest';
import { faultsOf } from '../../../tests/support/shaders.js';

const range = (count) => Array.from({ length: count }, (_, index) => index);

function shaderWith({ textures = 2, slot } = {}) {
  const scene = uniformBlock('Scene', { group: 0, binding: 0, slot, fields: { offset: vec4 } });
  return program('test', {
    params: { scale: param.float(1) },
    attributes: { at: vec4 },
    vertex: ({ attributes, params }) => ({ position: attributes.at.mul(params.scale).add(scene.offset) }),
    fragment: () => range(textures).reduce((sum, index) => sum.add(texture2d(`t${index}`).sample(vec2(0))), vec4(0)),
  });
}

async function passOn(target, rules, shader = shaderWith()) {
  const { report, bundles } = await compile(shader, { targets: [target], ...rules });
  expect(report.diagnostics).toEqual([]);
  const [pass] = bundles[target].manifest.shaders[0].variants[0].passes;
  const bound = [...pass.blocks, ...pass.textures, ...pass.samplers];
  const by = (valueOf) => Object.fromEntries(bound.map((binding) => [binding.name, valueOf(binding)]));
  return {
    pass,
    slots: by(({ slot }) => slot),
    bindings: by(({ group, binding }) => [group, binding]),
    code: Object.values(pass.stages)
      .map(({ file }) => bundles[target].files.get(file))
      .join('\n'),
  };
}

test('placement on Metal routes around reserved and pinned slots, in the manifest and in the code', async () => {
  const msl = {
    reserved: { textures: [0, 2], samplers: [0], buffers: [0] },
    pinned: { textures: { t1: 7, absent: 1 } },
  };
  const { slots, code } = await passOn('msl', { slots: { msl } });
  expect(slots).toEqual({ Scene: 1, Material: 2, t0: 3, t1: 7, linearRepeat: 1 });
  expect(code).toMatch(/t0 \[\[texture\(3\)\]\][^]*t1 \[\[texture\(7\)\]\][^]*\[\[sampler\(1\)\]\]/);
});

test('and around vertex buffers, which by default take the highest free slot', async () => {
  expect((await passOn('msl', { slots: { msl: { reserved: { buffers: [30] } } } })).pass.vertexBufferSlot).toBe(29);
  const { pass, slots } = await passOn('msl', { slots: { msl: { vertexBuffers: [0, 1] } } });
  expect([pass.vertexBufferSlot, slots.Scene, slots.Material]).toEqual([0, 2, 3]);
});

test("GL's units and binding points have rules of their own", async () => {
  const slots = { 'glsl-es': { reserved: { textures: [0] }, pinned: { buffers: { Material: 0 } } } };
  expect((await passOn('glsl-es', { slots })).slots).toMatchObject({ t0: 1, t1: 2, Material: 0, Scene: 1 });
});

test('so do the bindings of WebGPU and Vulkan', async () => {
  const bindings = { reserved: [{ group: 1, binding: 0 }], pinned: { t1: { group: 3, binding: 9 } } };
  const placed = await passOn('wgsl', { bindings });
  expect(placed.bindings).toEqual({ Scene: [0, 0], Material: [1, 1], t0: [1, 2], t1: [3, 9], linearRepeat: [1, 3] });
  expect(placed.code).toMatch(/@group\(3\) @binding\(9\)\s+var t1/);
});

test("reserved slots come out of Metal's 31", () => {
  const rules = { targets: ['msl'], slots: { msl: { reserved: { textures: [0, 15, 30] } } } };
  expect(faultsOf(() => shaderWith({ textures: 28 }), rules)).toEqual([]);
  expect(faultsOf(() => shaderWith({ textures: 29 }), rules)).toMatchObject([
    { code: 'platform-limit', message: expect.stringContaining('needs 32 textures in one stage, with the slots') },
  ]);
});

test.each([
  [{ slots: { msl: { pinned: { textures: { t0: 31 } } } } }, 'has only 31'],
  [{ slots: { msl: { pinned: { buffers: { Scene: 4 } } } } }, 'the config pins it to 4'],
  [{ slots: { msl: { pinned: { buffers: { Material: 3 } } } } }, 'the config pins `Material` there'],
  [{ slots: { msl: { vertexBuffers: [3] } } }, 'holds vertex data'],
  [{ bindings: { pinned: { t0: { group: 0, binding: 0 } } } }, 'the config pins `t0`'],
])('%j cannot be kept, and is an error', (rules, message) => {
  expect(faultsOf(() => shaderWith({ slot: 3 }), rules)).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('a pin or a budget that names nothing is a warning', () => {
  const rules = { slots: { msl: { pinned: { textures: { t0: 5, tO: 6 } } } }, budgets: { lwo: { samples: 1 } } };
  expect(analyse(shaderWith(), rules).warnings.map(({ message }) => message)).toEqual([
    'The config has a budget for the tier `lwo`, which none of these shaders has.',
    'The config has a pin among the textures for `tO`, which none of these shaders has.',
  ]);
});
