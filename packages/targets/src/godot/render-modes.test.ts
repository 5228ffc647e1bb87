import { expect, test } from 'vitest';
import { godotLacksForPass, godotLayersOf, godotRenderModesOf } from './render-modes.js';

const OPAQUE = {
  cull: 'back',
  blend: null,
  colorWrite: 'rgba',
  depth: { compare: 'less-equal', write: true },
  depthBias: { constant: 0, slope: 0 },
  stencil: null,
  alphaToCoverage: false,
};

const pass = (name, state = {}) => ({ name, state: { ...OPAQUE, ...state } });
const FACE = { compare: 'equal', failOp: 'keep', depthFailOp: 'keep', passOp: 'keep' };
const stencil = (face, rest) => ({
  stencil: {
    front: { ...FACE, ...face },
    back: { ...FACE, ...face },
    reference: 1,
    readMask: 255,
    writeMask: 255,
    ...rest,
  },
});
const EQUAL = { depth: { compare: 'equal', write: false } };

test.each([
  [{}, undefined],
  [stencil({ passOp: 'replace' }), undefined],
  [
    { blend: { color: { operation: 'max', srcFactor: 'one', dstFactor: 'one' } } },
    'the blend `max` of `one` and `one`',
  ],
  [{ colorWrite: 'rg' }, 'a write to only some colour channels'],
  [EQUAL, 'the depth test `equal`'],
  [{ depthBias: { constant: 0, slope: 1 } }, 'a depth bias'],
  [{ alphaToCoverage: true }, 'alpha to coverage'],
  [stencil({ passOp: 'invert' }), 'the stencil operation `invert`'],
  [stencil({ failOp: 'zero' }), 'a write where the stencil test fails'],
  [stencil({}, { readMask: 1 }), 'stencil masks'],
  [stencil({}, { back: { ...FACE, compare: 'less' } }), 'a stencil test that differs between the faces'],
])('for %j Godot lacks %s', (state, lacked) => {
  const main = pass('main', state);
  expect(godotLacksForPass(main, [main])).toBe(lacked);
});

test('a pass that lays depth shares a material with the next, only if that tests for it on the same faces', () => {
  const [depth, core, shadow] = [pass('depth', { colorWrite: '' }), pass('main', EQUAL), pass('shadow')];
  expect(godotLayersOf([depth, shadow, core])).toEqual([{ pass: core, prepass: depth, state: OPAQUE }]);
  expect(godotLacksForPass(core, [depth, core])).toBeUndefined();
  const bothSides = pass('main', { ...EQUAL, cull: 'none' });
  expect(godotLacksForPass(bothSides, [depth, bothSides])).toBe('the depth test `equal`');
  expect(godotLayersOf([depth, pass('main')])).toHaveLength(2);
});

test('a transparent material writes depth, or has a pre-pass, only where its passes ask for it', () => {
  const depthModes = (write, hasShadow) =>
    godotRenderModesOf({ ...OPAQUE, depth: { compare: 'less', write } }, true, hasShadow).filter((mode) =>
      mode.startsWith('depth'),
    );
  expect(depthModes(false, false)).toEqual(['depth_draw_never']);
  expect(depthModes(true, false)).toEqual(['depth_draw_always']);
  expect(depthModes(false, true)).toEqual(['depth_draw_opaque', 'depth_prepass_alpha']);
});
