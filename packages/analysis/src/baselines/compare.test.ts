import * as dsl from 'mordant';
import { analyse, compareWithBaseline } from 'mordant/compiler';
import { bloom, glow, pbr, silk, toneMapping, unlit, vignette } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { screen } from '../../../../tests/support/shaders.js';

const { f32, material, param, texture2d, vec2, vec3, vec4 } = dsl;

const reportOf = (shaders, options) => analyse(shaders, { instrumented: true, costs: true, ...options });
const stored = (report) => JSON.parse(JSON.stringify(report));

/** The changes to the interface, with `!` after each break. */
function changesOf(before, after, options, oldOptions) {
  const [old, current] = [reportOf(before, oldOptions), reportOf(after, options)];
  expect([...old.diagnostics, ...current.diagnostics]).toEqual([]);
  const { changes, diagnostics } = compareWithBaseline(current, stored(old));
  const listed = changes.filter(({ summary }) => summary);
  expect(diagnostics.some(({ code }) => code === 'breaking-change')).toBe(listed.some(({ regression }) => regression));
  return listed.map(
    ({ variant, summary, regression }) => `${variant ? `${variant}: ` : ''}${summary}${regression ? ' !' : ''}`,
  );
}

describe('what the config pins', () => {
  const coat = material('coat', { base: pbr({ baseColor: texture2d('cloth', { colorSpace: 'srgb' }) }) });
  const onMetal = (pinned, vertexBuffers) => ({ slots: { msl: { pinned, vertexBuffers } } });
  const bound = (binding) => ({ bindings: { pinned: { Material: { group: 1, binding } } } });
  const CLOTH = onMetal({ textures: { cloth: 3 } });

  // prettier-ignore
  test.each([
    [CLOTH, onMetal({ textures: { cloth: 4 } }), ['slot of pin cloth on msl from 3 to 4 !']],
    [CLOTH, {}, ['pin cloth on msl is gone !']],
    [{}, CLOTH, ['pin cloth on msl is new']],
    [CLOTH, { ...CLOTH, targets: ['wgsl'] }, []],
    [onMetal({ textures: { other: 3 } }), {}, []],
    [onMetal({ buffers: { Material: 4 } }), onMetal({ buffers: { Material: 5 } }), ['slot of pin Material on msl from 4 to 5 !']],
    [onMetal({ samplers: { linearRepeat: 1 } }), onMetal({ samplers: { linearRepeat: 2 } }), ['slot of pin linearRepeat on msl from 1 to 2 !']],
    [onMetal({}, [30]), onMetal({}, [29]), ['slot of pin vertex buffer 0 on msl from 30 to 29 !']],
    [onMetal({}, [29]), onMetal({}, [29, 30]), ['pin vertex buffer 1 on msl is new']],
    [bound(7), bound(8), ['binding of pin Material from 7 to 8 !']],
    [bound(7), {}, ['pin Material is gone !']],
  ])('%j to %j', (before, after, changes) => expect(changesOf(coat, coat, after, before)).toEqual(changes));
});

describe("a shader's own platforms", () => {
  const on = (platforms) => dsl.fullscreen('flat', { platforms, fragment: () => vec4(1) });
  const WEB = { targets: ['glsl-es', 'wgsl'] };

  test.each([
    [undefined, ['gles3'], ['platform webgpu-compatibility is gone !']],
    [undefined, ['gles31', 'webgpu-compatibility'], ['platform gles3 is gone, since it needs gles31 !']],
    [undefined, ['gles3', 'webgpu-compatibility'], []],
    [['gles32'], ['gles31', 'webgpu'], []],
    [['gles32'], undefined, []],
  ])('%j to %j', (before, after, changes) => expect(changesOf(on(before), on(after), WEB, WEB)).toEqual(changes));

  test('are not lost in a run for fewer targets', () => {
    const shader = on(['gles3', 'webgpu']);
    expect(changesOf(shader, shader, { targets: ['wgsl'] }, WEB)).toEqual([]);
  });
});

describe('parameters', () => {
  const declaring = (params) => screen(() => vec4(1), params);
  const { color, float, group, int, list, uint } = param;
  const UNIT = { min: 0, max: 1 };

  // prettier-ignore
  test.each([
    [float(1), float(2), ['default of parameter a from 1 to 2']],
    [float(1, UNIT), float(1, { min: 0.5, max: 1 }), ['min of parameter a from 0 to 0.5 !']],
    [float(1), float(1, UNIT), ['min of parameter a from no bound to 0 !', 'max of parameter a from no bound to 1 !']],
    [float(1, UNIT), float(1), ['min of parameter a from 0 to no bound', 'max of parameter a from 1 to no bound']],
    [float(1, UNIT), int(1, UNIT), ['type of parameter a from f32 to i32 !']],
    [int(1, UNIT), float(1, UNIT), ['type of parameter a from i32 to f32']],
    [int(1, { max: 4 }), uint(1, { max: 4 }), ['type of parameter a from i32 to u32', 'min of parameter a from -2147483648 to 0 !']],
    [param.vec2([0, 0]), param.vec3([0, 0, 0]), ['type of parameter a from vec2<f32> to vec3<f32> !', 'default of parameter a from [0,0] to [0,0,0]']],
    [param.toggle(true), float(1), ['type of parameter a from toggle to f32 !', 'default of parameter a from true to 1']],
    [color('#fff'), color([1, 1, 1]), []],
    [color([1, 1, 1]), color([1, 1, 1], { colorSpace: 'linear' }), ['colorSpace of parameter a from srgb to linear !']],
    [color('#fff'), param.colorWithAlpha('#fff'), ['channels of parameter a from 3 to 4', 'default of parameter a from [1,1,1] to [1,1,1,1]']],
    [param.colorWithAlpha('#fff'), color('#fff'), ['channels of parameter a from 4 to 3 !', 'default of parameter a from [1,1,1,1] to [1,1,1]']],
    [list(float(0), { max: 4 }), list(float(0), { max: 3 }), ['max of parameter a from 4 to 3 !']],
    [list(float(0), { max: 4 }), list(float(0), { max: 5 }), ['max of parameter a from 4 to 5']],
    [list(group({ b: float(0), c: int(0) }), { max: 2 }), list(group({ b: float(0) }), { max: 2 }), ['parameter a[].c is gone !']],
    [group({ b: float(0), c: float(1) }), group({ c: float(1), b: float(0) }), []],
    [group({ b: float(0) }), group({ c: int(0) }), ['parameter a.c is new', 'parameter a.b is gone !']],
  ])('change %#', (before, after, changes) => {
    expect(changesOf(declaring({ a: before }), declaring({ a: after }))).toEqual(changes);
  });

  test('each that is gone is matched with the new one that is most like it', () => {
    const [before, after] = [
      { power: float(4), width: float(1) },
      { size: float(1), strength: float(4) },
    ];
    expect(changesOf(declaring(before), declaring(after)).slice(2)).toEqual([
      'parameter power is gone, probably renamed to strength !',
      'parameter width is gone, probably renamed to size !',
    ]);
  });
});

describe('textures', () => {
  const sampling = (options, name = 'map') => {
    const map = texture2d(name, { colorSpace: 'linear', ...options });
    return screen(({ uv }) => map.sample(uv));
  };

  test.each([
    [{}, { colorSpace: 'srgb' }, ['colorSpace of texture map from linear to srgb !']],
    [{ mipmap: 'none' }, {}, ['mipmap of texture map from none to linear !']],
    [{}, { mipmap: 'none' }, ['mipmap of texture map from linear to none']],
    [{ neutral: [0, 0, 0, 1] }, { neutral: [1, 0, 0, 1] }, ['neutral of texture map from [0,0,0,1] to [1,0,0,1]']],
  ])('from %j to %j', (before, after, changes) => {
    expect(changesOf(sampling(before), sampling(after))).toEqual(changes);
  });

  test('a new name or dimension breaks', () => {
    expect(changesOf(sampling({}), sampling({}, 'image'))).toContain(
      'texture map is gone, probably renamed to image !',
    );
    const cube = dsl.textureCube('map', { colorSpace: 'linear' });
    expect(
      changesOf(
        sampling({}),
        screen(({ uv }) => cube.sample(vec3(uv, 1))),
      ),
    ).toContain('type of texture map from 2d to cube !');
  });
});

describe('what a host fills', () => {
  const reading = (fields, binding = 0) => {
    const block = dsl.uniformBlock('Game', { group: 0, binding, fields });
    return screen(() => vec4(block.time));
  };
  const GAME = { wind: vec2, time: f32 };

  // prettier-ignore
  test.each([
    [reading({ ...GAME, rain: f32 }), ['member Game.rain is new']],
    [reading({ ...GAME, sun: vec3 }), ['bytes of block Game from 16 to 32 !', 'member Game.sun is new']],
    [reading({ time: f32, wind: vec2 }), ['offset of member Game.time from 8 to 0 !', 'offset of member Game.wind from 0 to 8 !']],
    [reading({ wind: dsl.ivec2, time: f32 }), ['type of member Game.wind from vec2<f32> to vec2<i32> !']],
    [reading(GAME, 3), ['binding of block Game from 0 to 3 !']],
    [screen(() => vec4(1)), ['block Game is gone !']],
  ])('block %#', (after, changes) => {
    expect(changesOf(reading(GAME), after)).toEqual(changes);
  });

  test('a new block breaks', () => {
    expect(
      changesOf(
        screen(() => vec4(1)),
        reading(GAME),
      ),
    ).toEqual(['block Game is new, and the host must supply it !']);
  });

  const drawing = (attributes, state = {}) =>
    dsl.program('mesh', {
      attributes,
      state,
      vertex: (given) => ({
        position: Object.keys(attributes).reduce((sum, name) => sum.add(given.attributes[name].x), vec4(0)),
      }),
      fragment: () => vec4(1),
    });

  test.each([
    [drawing({ at: vec3, uv: vec2, tint: vec4 }), ['attribute tint is new, and the host must supply it !']],
    [drawing({ at: vec3 }), ['attribute uv is gone']],
    [drawing({ at: vec4, uv: vec2 }), ['type of attribute at from vec3<f32> to vec4<f32> !']],
    [
      drawing({ uv: vec2, at: vec3 }),
      ['location of attribute uv from 1 to 0 !', 'location of attribute at from 0 to 1 !'],
    ],
    [drawing({ at: vec3, uv: vec2 }, { cull: 'none' }), ['cull of pass main from back to none']],
  ])('attributes and state %#', (after, changes) => {
    expect(changesOf(drawing({ at: vec3, uv: vec2 }), after)).toEqual(changes);
  });

  test("a kernel's storage and workgroup", () => {
    const kernel = (format, side) => {
      const image = dsl.storageTexture2d('image', { format });
      return dsl.compute('fill', {
        workgroupSize: [side, side],
        main: ({ globalId }) => image.store(dsl.ivec2(globalId.xy), vec4(1)),
      });
    };
    expect(changesOf(kernel('rgba8unorm', 8), kernel('rgba16float', 4))).toEqual([
      'workgroupSize of pass main from [8,8,1] to [4,4,1] !',
      'type of storage image from 2d rgba8unorm to 2d rgba16float !',
    ]);
  });

  test("a post chain's input, but not the passes and targets that the compiler plans", () => {
    const chain = (options) =>
      dsl.postChain('camera', { ...options, build: ({ scene }) => vignette(toneMapping(bloom(scene))) });
    expect(changesOf(chain({ fusion: 'none' }), chain({}))).toEqual(['default-fetch: variant default-fetch is gone']);
    expect(changesOf(chain({ format: 'rgba16float' }), chain({ format: 'rg11b10ufloat' }))).toEqual([
      'format of input scene from rgba16float to rg11b10ufloat !',
    ]);
  });
});

describe('a material', () => {
  const coat = (definition, name = 'coat') => material(name, { base: unlit(), ...definition });
  const red = { unlit: { color: '#f00' } };

  test('a preset may change, but not go', () => {
    expect(changesOf(coat({ presets: { red } }), coat({ presets: { red: { unlit: { color: '#e00' } } } }))).toEqual([
      'unlit.color of preset red from #f00 to #e00',
    ]);
    expect(changesOf(coat({ presets: { red } }), coat({ presets: { ruby: red } }))).toEqual([
      'preset ruby is new',
      'preset red is gone, probably renamed to ruby !',
    ]);
  });

  test('a tier or a shader may come, but not go', () => {
    const [one, two] = [coat({ tiers: { high: {} } }), coat({ tiers: { high: {}, low: {} } })];
    expect([changesOf(one, two), changesOf(two, one)]).toEqual([
      ['low: variant low is new'],
      ['low: variant low is gone !'],
    ]);
    expect(changesOf([one, coat({}, 'hat')], [one, coat({}, 'cap')])).toEqual([
      'shader cap is new',
      'shader hat is gone, probably renamed to cap !',
    ]);
  });

  test('a texture may leave one tier, since hosts can still set it', () => {
    const tiered = (low) => coat({ effects: [glow()], tiers: { high: {}, low } });
    expect(changesOf(tiered({}), tiered({ without: ['glow'] }))).toContain('low: texture masks0 is gone');
    expect(changesOf(tiered({}), tiered({ without: ['glow'] })).join()).not.toContain('!');
  });

  test('what all tiers share is said once', () => {
    const tiered = (effects) => coat({ base: pbr(), effects, tiers: { high: {}, low: {} } });
    expect(changesOf(tiered([silk()]), tiered([]))).toEqual([
      'parameter silk is gone !',
      'mask silk is gone !',
      'attribute uv is gone',
      'attribute tangent is gone',
      'texture masks0 is gone !',
    ]);
  });

  test('what fails to compile is not said to be gone', () => {
    const [good, broken] = [screen(() => vec4(1)), screen(({ uv }) => uv)];
    const { diagnostics } = compareWithBaseline(reportOf(broken), stored(reportOf(good)));
    expect(diagnostics).toEqual(reportOf(broken).diagnostics);
  });
});

describe('estimates', () => {
  const map = texture2d('map', { colorSpace: 'linear' });
  const churned = (start, steps) => Array.from({ length: steps }).reduce((sum) => sum.mul(sum.yzwx).add(0.5), start);
  /** Each step takes four operations. */
  const taking = (steps) => reportOf(screen(({ uv }) => churned(map.sample(uv), steps)));
  const passes = (before, after, from = {}) =>
    compareWithBaseline(taking(after), { ...stored(taking(before)), ...from }).ok;

  test('may rise by a tenth', () => {
    expect([passes(20, 22), passes(20, 23), passes(20, 2)]).toEqual([true, false, true]);
  });

  test('registers may too', () => {
    const holding = (registers) => {
      const report = stored(taking(1));
      report.shaders[0].variants[0].passes[0].stages.fragment.estimates.registers = registers;
      return report;
    };
    expect([22, 23].map((count) => compareWithBaseline(holding(count), holding(20)).ok)).toEqual([true, false]);
  });

  test.each([{ costModel: 'other' }, { mordantVersion: '9.0.0' }])(
    'from %j fail only past what we could cause',
    (from) => {
      expect([passes(20, 130, from), passes(20, 131, from)]).toEqual([true, false]);
      expect(compareWithBaseline(taking(1), { ...stored(taking(1)), ...from }).warnings).toMatchObject([
        { code: 'partial-baseline' },
      ]);
    },
  );

  test('are compared by the length of the code where a loop has no bound', () => {
    const looping = (steps) =>
      reportOf(
        screen(({ params, uv }) => {
          const total = dsl.variable(map.sample(uv));
          dsl.loop(params.any, () => total.set(churned(total.get(), steps)));
          return total.get();
        }),
      );
    expect(compareWithBaseline(looping(40), stored(looping(2))).diagnostics).toMatchObject([
      { code: 'regression', message: expect.stringContaining('length of main fragment') },
    ]);
  });
});
