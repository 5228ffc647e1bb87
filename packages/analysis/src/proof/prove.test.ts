import {
  base,
  discard,
  dot,
  effect,
  engine,
  f32,
  fn,
  loop,
  material,
  param,
  reflect,
  texture2d,
  textureCube,
  uniformBlock,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
} from 'mordant';
import { commercialMaster, defaultEngine, pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../../compiler/src/compile.js';

const [image, other] = [texture2d('image'), texture2d('other')];
const enabled = param.toggle(true);

const glow = (surface, color) => void (surface.emissive = surface.emissive.add(color.rgb));
const ordinary = (name, apply, rest = {}) => effect(name, { params: { enabled }, apply, ...rest });
const parasitic = (name, apply, rest = {}) => ordinary(name, apply, { parasitic: true, ...rest });

const always =
  (texture = image) =>
  ({ surface, uv }) =>
    glow(surface, texture.sample(uv));
const switched = (apply) => (context) => uniformIf(context.params.enabled, () => apply(context));

function prove(effects, rest = {}) {
  const { ok, shaders, diagnostics } = analyse(material('test', { base: pbr(), effects, ...rest }), {
    instrumented: true,
  });
  const verdicts = shaders[0].variants.map(({ proofs }) =>
    Object.fromEntries(proofs.map((proof) => [proof.effect, proof.holds])),
  );
  const text = diagnostics
    .flatMap(({ message, notes = [] }) => [message, ...notes.map((note) => note.message)])
    .join('\n');
  return { ok, verdicts, text, diagnostics, variant: shaders[0].variants[0] };
}

function expectFailure({ ok, verdicts, text, diagnostics }, pattern, expected = [{ shine: false }]) {
  expect({ ok, verdicts }).toEqual({ ok: false, verdicts: expected });
  expect(text).toMatch(pattern);
  expect(diagnostics.map(({ code }) => code)).toEqual(diagnostics.map(() => 'not-parasitic'));
}

function expectProof({ text, verdicts }, expected = { shine: true }) {
  expect({ text, verdicts }).toEqual({ text: '', verdicts: [expected] });
}

/** Samples under a per-pixel test on the surface, which other effects can change. */
const gated = (test) =>
  ordinary('owner', ({ surface, uv, geometry }) =>
    when(test(surface, geometry), () => glow(surface, image.sampleLevel(uv, 0))),
  );

describe('a claim fails for', () => {
  test('a new texture', () => {
    expectFailure(
      prove([ordinary('owner', always()), parasitic('shine', switched(always(other)))]),
      /samples `other`[^]*when shine.enabled is on/,
    );
  });

  test('the same texture at other coordinates', () => {
    const shine = parasitic('shine', ({ surface, uv }) => glow(surface, image.sample(uv.mul(2))));
    expectFailure(prove([ordinary('owner', always()), shine]), /different coordinates/);
  });

  test('other coordinates, even if the old sample dies and the count stays the same', () => {
    const shine = parasitic('shine', ({ surface, uv }) => void (surface.emissive = image.sample(uv.mul(2)).rgb));
    const result = prove([ordinary('owner', always()), shine]);
    expectFailure(result, /different coordinates/);
    expect(result.variant.samples).toEqual({ min: 1, max: 1 });
  });

  test('a sample that its owner takes only under its own switch', () => {
    const owner = ordinary('owner', switched(always()));
    expectFailure(
      prove([owner, parasitic('shine', switched(always()))]),
      /when shine.enabled is on and owner.enabled is off/,
    );
    expectFailure(prove([owner, parasitic('shine', always())]), /when owner.enabled is off/);
    expectFailure(prove([parasitic('shine', always()), owner]), /when owner.enabled is off/);
  });

  test('a sample that was dead without the effect', () => {
    const owner = ordinary('owner', ({ uv }) => void image.sample(uv));
    expectFailure(prove([owner, parasitic('shine', always())]), /samples `image`/);
  });

  test('a mask whose owner asks for it and never uses it', () => {
    const shine = parasitic('shine', ({ surface, masks }) => glow(surface, vec3(masks.silk)), { masks: ['silk'] });
    expectFailure(
      prove([ordinary('owner', () => {}, { masks: ['silk'] }), shine]),
      /`masks0` is dead code without the effect/,
    );
  });

  test('a dead sample that it reaches through the surface', () => {
    const plain = base('plain', { engine: defaultEngine(), surface: ({ uv }) => ({ roughness: image.sample(uv).r }) });
    expectFailure(
      prove([parasitic('shine', ({ surface }) => glow(surface, vec3(surface.roughness)))], { base: plain }),
      /is dead code without the effect/,
    );
  });

  test('coordinates that change in a loop', () => {
    const shine = parasitic('shine', ({ surface, uv }) => {
      const where = variable(uv);
      loop(3, () => {
        glow(surface, image.sample(where.get()));
        where.set(where.get().add(0.1));
      });
    });
    expectFailure(prove([ordinary('owner', always()), shine]), /different coordinates/);
  });

  test("a sample that it takes through one of the engine's hooks, while one of the engine's own dies", () => {
    const palette = texture2d('palette');
    for (const [read, reason] of [
      [palette, /no ordinary part of the material samples `palette`/],
      [image, /different coordinates/],
    ]) {
      const own = engine('own', {
        attributes: { position: vec3, uv: vec2 },
        vertex: ({ attributes }) => ({ ...attributes, normal: vec3(0, 0, 1), tangent: vec4(1) }),
        project: ({ position }) => vec4(position, 1),
        view: () => vec3(0, 0, 1),
        instanceColors: () => () => read.sample(vec2(0.5)),
        light: ({ geometry: { uv }, surface }) => image.sample(uv).rgb.add(surface.albedo.mul(image.sample(uv.yx).rgb)),
      });
      const shine = parasitic('shine', ({ surface, instanceColor }) => {
        surface.emissive = instanceColor(0).rgb;
        surface.albedo = vec3(0);
      });
      expectFailure(prove([shine], { engine: own }), reason);
    }
  });

  test('another texture that it makes an ordinary effect read, through JavaScript', () => {
    const chosen = new WeakMap();
    const shine = parasitic('shine', ({ surface }) => void chosen.set(surface, other));
    const host = ordinary('host', (context) => always(chosen.get(context.surface))(context));
    expectFailure(prove([shine, host]), /samples `other`/);
  });

  test('state that it leaves for the next recording, in modules that no loader has instrumented', () => {
    let isWanted = false;
    const shine = parasitic('shine', () => void (isWanted = true));
    const host = ordinary('host', (context) => isWanted && always()(context));
    const { ok, diagnostics } = analyse(material('test', { base: pbr(), effects: [shine, host] }));
    expect([ok, ...diagnostics.map(({ code }) => code)]).toEqual([false, 'impure-callback']);
  });

  test('a tier that drops the owner', () => {
    const owner = ordinary('owner', always());
    const result = prove([owner, parasitic('shine', always())], { tiers: { high: {}, low: { without: [owner] } } });
    expectFailure(result, /variant `low`/, [{ shine: true }, { shine: false }]);
  });

  test("a tier that drops its mask's owner, although the texture is still sampled", () => {
    const reading = (mask) => [({ surface, masks }) => glow(surface, vec3(masks[mask])), { masks: [mask] }];
    const effects = [
      ordinary('dye', ...reading('dye')),
      ordinary('silk', ...reading('silk')),
      parasitic('shine', ...reading('silk')),
    ];
    expectFailure(
      prove(effects, { tiers: { high: {}, low: { without: ['silk'] } } }),
      /tier `low` asks for its mask `silk`/,
      [{ shine: true }, { shine: false }],
    );
  });

  test('two parasitic effects that lean on each other', () => {
    expectFailure(prove([parasitic('shine', always()), parasitic('gleam', always())]), /`shine`[^]*`gleam`/, [
      { shine: false, gleam: false },
    ]);
  });

  test('two that are free alone and wake a sample together', () => {
    const plain = base('plain', { engine: defaultEngine(), surface: ({ uv }) => ({ roughness: image.sample(uv).r }) });
    const copy = parasitic('copy', ({ surface }) => void (surface.metallic = surface.roughness));
    const show = parasitic('show', ({ surface }) => glow(surface, vec3(surface.metallic)));
    expectFailure(prove([copy, show], { base: plain }), /but together/, [{ copy: false, show: false }]);
  });

  test('a dead sample that becomes live in the shadow pass', () => {
    const caster = base('caster', {
      engine: defaultEngine(),
      surface: () => ({}),
      passes: {
        shadow: {
          fragment({ surface }) {
            when(surface.alpha.lt(0.5), discard);
            return {};
          },
        },
      },
    });
    const shine = parasitic('shine', ({ surface, uv }) => void (surface.alpha = image.sample(uv).a));
    const result = prove([ordinary('owner', always()), shine], { base: caster });
    expectFailure(result, /pass `shadow`/);
    expect(result.diagnostics).toHaveLength(1);
  });

  test('a sample in the vertex stage of what the owner samples for each pixel', () => {
    const vertex = (context) => void (context.vertex.position = image.sampleLevel(context.vertex.uv, 0).xyz);
    expectFailure(prove([ordinary('owner', always()), parasitic('shine', undefined, { vertex })]), /vertex stage/);
  });

  test("a change to what decides whether another's sample runs", () => {
    const shine = parasitic(
      'shine',
      switched(({ surface }) => (surface.roughness = 1)),
    );
    expectFailure(prove([shine, gated((surface) => surface.roughness.gt(0.5))]), /may run more often/);
  });

  test('the same change, made by moving the vertices', () => {
    const shine = parasitic('shine', undefined, {
      vertex: ({ vertex }) => void (vertex.position = vertex.position.add(1)),
    });
    expectFailure(prove([shine, gated((_, geometry) => geometry.position.y.gt(0))]), /may run more often/);
  });

  test('a change to how many iterations a sampling loop takes', () => {
    const owner = ordinary('owner', ({ surface, uv }) =>
      loop(8, (i, { exit }) => {
        glow(surface, image.sampleLevel(uv.add(f32(i)), 0));
        when(surface.emissive.r.gt(surface.roughness), exit);
      }),
    );
    expectFailure(
      prove([parasitic('shine', ({ surface }) => void (surface.roughness = 9)), owner]),
      /may run more often/,
    );
  });

  test('fewer discards before a sample', () => {
    const owner = ordinary('owner', ({ surface, uv }) => {
      when(surface.alpha.lt(0.5), discard);
      glow(surface, image.sampleLevel(uv, 0));
    });
    expectFailure(
      prove([parasitic('shine', ({ surface }) => void (surface.alpha = surface.alpha.mul(2))), owner]),
      /may run more often/,
    );
  });

  test('splitting two samples that had merged', () => {
    const atRoughness = ({ surface }) => glow(surface, image.sample(vec2(surface.roughness)));
    const shine = parasitic('shine', ({ surface }) => void (surface.roughness = surface.roughness.mul(2)));
    expectFailure(prove([ordinary('first', atRoughness), shine, ordinary('second', atRoughness)]), /no longer merges/);
  });

  test("its owner's switch, inside a per-pixel branch that the sample moves out of", () => {
    const owner = ordinary('owner', (context) => when(context.uv.x.gt(0.5), () => switched(always())(context)));
    expectFailure(prove([owner, parasitic('shine', always())]), /when owner.enabled is off/);
  });

  test('a uniform block that was dead without the effect', () => {
    const weather = uniformBlock('Weather', { group: 3, binding: 0, fields: { wet: f32 } });
    const plain = base('plain', { engine: defaultEngine(), surface: () => ({ roughness: weather.wet }) });
    const shine = parasitic('shine', ({ surface }) => glow(surface, vec3(surface.roughness)));
    expectFailure(prove([shine], { base: plain }), /`Weather` needs a binding/);
  });

  test('a uniform block of its own, or a texture that it only measures', () => {
    const wind = uniformBlock('Wind', { group: 3, binding: 0, fields: { gust: vec3 } });
    expectFailure(prove([parasitic('shine', ({ surface }) => glow(surface, wind.gust))]), /`Wind` needs a binding/);
    expectFailure(
      prove([parasitic('shine', ({ surface }) => glow(surface, vec3(image.size(), 0)))]),
      /`image` needs a binding/,
    );
  });
});

describe('a claim holds for', () => {
  test('a sample under a switch that its owner always takes, and names that owner', () => {
    const result = prove([ordinary('owner', always()), parasitic('shine', switched(always()))]);
    expectProof(result);
    expect(result.variant.proofs[0].witnesses).toMatchObject([
      { texture: 'image', owner: 'owner', pass: 'main', stage: 'fragment' },
    ]);
  });

  test('the parasitic effect listed before its owner', () => {
    const scaled = ({ surface, uv }) => glow(surface, image.sample(uv.mul(3)));
    const result = prove([parasitic('shine', switched(scaled)), ordinary('owner', scaled)]);
    expectProof(result);
    expect(result.variant).toMatchObject({
      samples: { min: 1, max: 1 },
      proofs: [{ witnesses: [{ owner: 'owner' }] }],
    });
  });

  test('one that bends the normal under image lighting', () => {
    const sky = textureCube('sky');
    const lit = engine('lit', {
      attributes: { position: vec3, normal: vec3, uv: vec2 },
      textures: [sky],
      vertex: ({ attributes }) => ({ ...attributes, tangent: vec4(1) }),
      project: ({ position }) => vec4(position, 1),
      view: () => vec3(0, 0, 1),
      light: ({ ambient }) =>
        ambient({
          diffuse: (normal) => sky.sampleLevel(normal, 5).rgb,
          specular: (direction) => sky.sample(direction).rgb,
        }),
    });
    const shine = parasitic(
      'shine',
      switched(({ surface, view }) => (surface.normal = reflect(surface.normal, view))),
    );
    const result = prove([shine], { engine: lit });
    expectProof(result);
    expect(result.variant).toMatchObject({ materialTextures: 0, samples: { min: 2, max: 2 } });
  });

  test('a sample inside a function, and one in a loop whose coordinates stay the same', () => {
    const tap = fn('tap', { params: { at: vec2 }, returns: vec4, body: ({ at }) => image.sample(at) });
    const shine = parasitic('shine', ({ surface, uv }) => loop(3, () => glow(surface, tap({ at: uv }))));
    expectProof(prove([ordinary('owner', ({ surface, uv }) => glow(surface, tap({ at: uv }))), shine]));
  });

  test("parameters that shift the block's layout under another's switch and loop", () => {
    const owner = effect('owner', {
      params: { enabled, taps: param.list(param.vec2([0, 0]), { max: 4 }) },
      apply: switched(({ params, surface, uv }) =>
        loop(params.taps.count, (i) => glow(surface, image.sample(uv.add(params.taps.at(i))))),
      ),
    });
    const shine = effect('shine', {
      parasitic: true,
      params: { color: param.vec4([1, 1, 1, 1]) },
      apply: ({ params, surface }) => glow(surface, params.color),
    });
    const result = prove([shine, owner]);
    expectProof(result);
    expect(result.variant.samples).toEqual({ min: 0, max: 4 });
  });

  test('a change to the surface that a guard read earlier, or does not read', () => {
    const darken = parasitic(
      'shine',
      switched(({ surface }) => (surface.albedo = surface.albedo.mul(0.5))),
    );
    const scale = ordinary('scale', ({ surface }) => loop(2, () => (surface.albedo = surface.albedo.mul(1.5))));
    expectProof(prove([scale, gated((surface) => dot(surface.albedo, vec3(1)).gt(1)), darken]));
    expectProof(prove([darken, gated((surface) => surface.roughness.gt(0.5))]));
  });

  test('one that discards, so that samples run less often', () => {
    expectProof(
      prove([
        parasitic('shine', ({ uv }) => when(uv.x.gt(0.5), discard)),
        gated((surface) => surface.roughness.gt(0.5)),
      ]),
    );
  });

  test('one that discards beside a cut-out, when both are delayed', () => {
    const cutting =
      (axis) =>
      ({ uv }) =>
        when(uv[axis].lt(0.2), discard);
    const late = ordinary('late', ({ surface, uv }) => glow(surface, other.sampleLevel(uv, 0)));
    expectProof(
      prove([ordinary('cutout', cutting('x')), parasitic('shine', cutting('y')), ordinary('owner', always()), late]),
    );
  });

  test("one that computes a guard's test first, with its operands the other way round", () => {
    const shine = parasitic('shine', ({ surface, view }) => glow(surface, vec3(dot(surface.normal, view))));
    expectProof(prove([shine, gated((surface, { view }) => dot(view, surface.normal).gt(0.5))]));
  });

  test("one that wakes a block of the engine's", () => {
    const flat = base('flat', { engine: defaultEngine(), surface: () => ({}) });
    expectProof(prove([parasitic('shine', ({ surface, view }) => glow(surface, view))], { base: flat }));
  });

  test('two that share one owner', () => {
    expectProof(
      prove([parasitic('gleam', always()), ordinary('owner', always()), parasitic('shine', switched(always()))]),
      { gleam: true, shine: true },
    );
  });

  test("the master material's Shine, by silk's mask", () => {
    expect(analyse(commercialMaster()).shaders[0].variants[0].proofs).toMatchObject([
      { effect: 'shine', holds: true, witnesses: [{ texture: 'masks1', mask: 'silk', channel: 'a', owner: 'silk' }] },
    ]);
  });
});

test('a false claim does not take a true one with it', () => {
  const effects = [ordinary('owner', always()), parasitic('shine', always()), parasitic('greedy', always(other))];
  expectFailure(prove(effects), /`greedy`/, [{ shine: true, greedy: false }]);
});
