import { readFileSync } from 'node:fs';
import * as dsl from 'mordant';
import { analyse } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { screen } from '../../../../tests/support/shaders.js';

const { abs, dot, f32, fn, fract, half, length, loop, max, mod, normalize, param, pow, saturate, select } = dsl;
const { clamp, dFdx, dFdy, exp, floor, inversesqrt, mix, vec2 } = dsl;
const { sin, smoothstep, sqrt, struct, texture2d, uniformIf, variable, vec3, vec4, when } = dsl;

const PARAMS = {
  free: param.float(1),
  share: param.float(0.5, { min: 0, max: 1 }),
  size: param.float(2, { min: 1, max: 1000 }),
  count: param.int(2, { min: 0, max: 4 }),
};
const map = texture2d('map');
const readLines = (file) => readFileSync(file, 'utf8').split('\n');

/** `valueOf` receives the parameters, the coordinates, and `x`, which may be anything. */
function reportOf(valueOf, lints = {}) {
  const shader = screen(({ params, uv }) => vec4(0).add(valueOf({ ...params, uv, x: uv.x.mul(params.free) })), PARAMS);
  return analyse(shader, { instrumented: true, lint: true, readLines, lints: { 'unread-parameter': 'off', ...lints } });
}

function codesOf(valueOf) {
  const { diagnostics, warnings } = reportOf(valueOf);
  expect(diagnostics).toEqual([]);
  return warnings.map(({ code }) => code);
}

const after = (start, body) => {
  const held = variable(start);
  body(held);
  return held.get();
};

const Pair = struct('Pair', { top: f32, bottom: f32 });
const ratio = fn('ratio', { params: { pair: Pair }, returns: f32, body: ({ pair }) => pair.top.div(pair.bottom) });

const rootOf = fn('rootOf', { params: { value: f32 }, returns: f32, body: ({ value }) => sqrt(value) });
const mapping = (name, body) => fn(name, { params: { uv: vec2 }, returns: vec2, body });
const tiled = mapping('tiled', ({ uv }) => fract(uv.mul(4)));
const rough = mapping('rough', ({ uv }) => half(() => uv.mul(4)));
const host = dsl.uniformBlock('Host', { group: 0, binding: 0, fields: { reach: f32, eye: vec3 } });

const CASES = {
  'negative-base': {
    faulty: [
      ({ x }) => pow(x, 2.2),
      ({ uv }) => sqrt(map.sample(uv).r.sub(0.5)),
      ({ free }) => pow(free, 2.2),
      ({ x }) => inversesqrt(abs(x).add(1).neg()),
      ({ x }) => select(x.gt(-1), sqrt(x.mul(2)), 0),
      ({ x }) => rootOf({ value: x }),
      ({ x, free }) => sqrt(free.mul(x).mul(x)),
    ],
    correct: [
      ({ x }) => pow(saturate(x).oneMinus(), 2.2),
      ({ x }) => sqrt(x.mul(x).add(abs(x))),
      ({ uv, share }) => pow(map.sample(uv).r.mul(share), 2.2),
      ({ x }) => select(x.gt(0), sqrt(x), 0),
      ({ x }) => (pow(x, 2.2), x),
      ({ x }) => select(x.le(0.04045), x.div(12.92), pow(x.add(0.055).div(1.055), 2.4)),
      ({ x, free }) => select(x.gt(free), sqrt(x.sub(free)), 0),
      ({ x }) => sqrt(select(x.lt(0), 0, x)),
      ({ x }) => select(x.gt(0), rootOf({ value: x }), 0),
      ({ x, share }) =>
        sqrt(
          share
            .mul(x)
            .mul(x)
            .add(x.sub(floor(x))),
        ),
      ({ uv }) => pow(uv.x.mul(uv.x.oneMinus()), 0.25),
    ],
  },
  'outside-domain': {
    faulty: [
      ({ x, uv }) => dsl.acos(dot(normalize(vec3(uv, 1)), normalize(vec3(x, 1, 1)))),
      ({ x }) => dsl.asin(x),
      ({ share }) => dsl.log2(share),
      ({ x }) => dsl.log(x),
      ({ share }) => dsl.atanh(share),
      ({ share }) => dsl.acosh(share),
    ],
    correct: [
      ({ x }) => dsl.acos(clamp(x, -1, 1)),
      ({ x }) => dsl.asin(sin(x)),
      ({ size }) => dsl.log2(size),
      ({ x }) => select(x.gt(0), dsl.log(x), 0),
      ({ share }) => dsl.atanh(share.mul(0.9)),
      ({ size }) => dsl.acosh(size),
    ],
  },
  'zero-divisor': {
    faulty: [
      ({ share, free }) => pow(share, free),
      ({ x, share }) => x.div(share),
      ({ x, uv }) => mod(x, map.sample(uv).r),
      ({ x, share }) => ratio({ pair: Pair({ top: x, bottom: share }) }),
      ({ x, size }) => x.div(after(size, (held) => loop(8, () => held.set(held.get().sub(1))))),
      ({ uv }) => pow(map.sample(uv).r, -1.5),
      ({ x, free }) => select(x.ge(free), x.div(x.sub(free)), 0),
      ({ x, count }) => x.div(f32(count)),
    ],
    correct: [
      ({ x, size }) => x.div(size),
      ({ x, share }) => x.div(max(share, 1e-4)),
      ({ x, free }) => x.div(max(free, x.add(1e-4)).sub(x)),
      ({ x, size }) => ratio({ pair: Pair({ top: x, bottom: size }) }),
      ({ x, free }) => after(x, (held) => uniformIf(free.ne(0), () => held.set(x.div(free)))),
      ({ x }) => x.div(after(f32(1), (held) => loop(8, () => held.set(held.get().add(abs(x)))))),
      ({ x }) => f32(1).div(select(abs(x).lt(1e-4), 1e-4, x)),
      ({ x, free }) => select(x.ne(free), x.div(x.sub(free)), 0),
      ({ x, count }) => after(x, (held) => loop(count, () => held.set(held.get().add(x.div(f32(count)))))),
    ],
  },
  'zero-length': {
    faulty: [({ uv }) => normalize(map.sample(uv).rgb).x, ({ uv }) => normalize(uv.sub(0.5)).x],
    correct: [
      ({ x }) => normalize(host.eye.sub(vec3(x, x.mul(2), 0))).x,

      ({ uv }) => normalize(vec3(uv, 1)).x,
      ({ uv }) => select(length(uv).gt(0), normalize(uv).x, 0),
      ({ uv }) => select(dot(uv, uv).lt(1e-8), 0, normalize(uv).x),
    ],
  },
  'reversed-edges': {
    faulty: [
      ({ x, share }) => smoothstep(share, 0.5, x),
      ({ x, free }) => smoothstep(1, free, x),
      ({ x }) => smoothstep(1, 0, x),
      ({ x, free }) => smoothstep(free, free.mul(2), x),
      ({ x, size }) => smoothstep(size, size.mul(0.9), x),
    ],
    correct: [
      ({ x, share, size }) => smoothstep(share, size.add(1), x),
      ({ x, free, size }) => smoothstep(free.sub(size), free.add(size), x),
      ({ x, free, share }) => smoothstep(free, max(share, free.add(1e-4)), x),
      ({ x, size }) => smoothstep(size.mul(0.5), size.mul(0.8), x),
      ({ x, free }) => smoothstep(free.sub(0.2), free.sub(0.1), x),
      ({ x, free, share }) => select(free.lt(share), smoothstep(free, share, x), 0),
      ({ x, free }) => select(free.gt(0), smoothstep(0, free, x), 0),
      ({ x }) => smoothstep(0, host.reach, x),
    ],
  },
  'half-coordinates': {
    faulty: [({ uv }) => map.sample(half(() => uv.mul(3))).r, ({ uv }) => map.sample(rough({ uv })).r],
    correct: [
      ({ uv }) => half(() => map.sample(uv).r.mul(3)),
      ({ uv }) =>
        map.sampleLevel(
          uv,
          half(() => uv.x.mul(3)),
        ).r,
    ],
  },
  'half-range': {
    faulty: [
      ({ uv, size }) => half(() => map.sample(uv).r.mul(size).mul(size).mul(2)),
      ({ uv }) => half(() => exp(map.sample(uv).r.mul(40))),
      ({ uv, size }) => half(() => exp(map.sample(uv).r.mul(size))),
      ({ uv, size }) => half(() => length(map.sample(uv).rgb.mul(size))),
    ],
    correct: [
      ({ uv, size }) => half(() => map.sample(uv).r.mul(size).mul(60)),
      ({ x }) => half(() => exp(x)),
      ({ uv }) => half(() => length(map.sample(uv).rgb.mul(100))),
    ],
  },
  'fract-seam': {
    faulty: [
      ({ uv }) => map.sample(fract(uv.mul(4))).r,
      ({ uv }) => map.sample(mod(uv, 0.5).add(0.25)).r,
      ({ uv }) => map.sample(tiled({ uv })).r,
      ({ uv }) => map.sample(mix(vec2(0.25), vec2(0.5), clamp(fract(uv), 0.01, 0.99))).r,
      ({ uv, free }) => map.sample(select(free.gt(0), fract(uv), uv)).r,
      ({ uv }) => map.sample(uv.sub(floor(uv))).r,
      ({ uv }) => map.sampleGrad(fract(uv), dFdx(fract(uv)), dFdy(fract(uv))).r,
    ],
    correct: [
      ({ uv }) => map.sampleLevel(fract(uv.mul(4)), 0).r,
      ({ uv }) => texture2d('flat', { mipmap: 'none' }).sample(fract(uv.mul(4))).r,
      ({ uv, free }) => map.sample(uv.add(fract(free))).r,
      ({ uv }) => map.sampleGrad(fract(uv), dFdx(uv), dFdy(uv)).r,
      ({ uv }) => map.sample(dsl.min(fract(uv), fract(uv).oneMinus())).r,
    ],
  },
  'small-when': {
    faulty: [({ x }) => after(x, (held) => when(x.gt(0.5), () => held.set(x.mul(3))))],
    correct: [
      ({ x }) => after(x, (held) => when(x.gt(0.5), () => held.set(sin(sin(sin(sin(sin(x)))))))),
      ({ x, uv }) => after(x, (held) => when(x.gt(0.5), () => held.set(map.sampleLevel(uv, 0).r))),
      ({ x }) => (when(x.gt(0.5), dsl.discard), x),
    ],
  },
};

describe.each(Object.entries(CASES))('%s', (code, { faulty, correct }) => {
  const titled = (cases) => cases.map((valueOf) => [String(valueOf).replace(/\s+/g, ' '), valueOf]);
  test.each(titled(faulty))('is found in %s', (_, valueOf) => expect(codesOf(valueOf)).toEqual([code]));
  test.each(titled(correct))('is quiet on %s', (_, valueOf) => expect(codesOf(valueOf)).toEqual([]));
});

const lineOf = ({ position }) => readLines(position.file)[position.line - 1].trim();

test('functions that double at each level are judged without being written out', () => {
  let nested = rootOf;
  for (let level = 0; level < 25; level++) {
    const inner = nested;
    const body = ({ value }) => inner({ value }).add(inner({ value: value.add(1) }));
    nested = fn(`level${level}`, { params: { value: f32 }, returns: f32, body });
  }
  expect(codesOf(({ x }) => nested({ value: x }))).toEqual(['negative-base']);
});

test('a finding is at the line of the operation', () => {
  const { warnings } = reportOf(({ x }) => {
    const wave = sin(x);
    const sharp = pow(wave, 3.5);
    return sharp.mul(2);
  });
  expect(warnings.map(lineOf)).toEqual(['const sharp = pow(wave, 3.5);']);
});

test('a comment on that line, or just above it, silences the lints that it names and no others', () => {
  const { warnings } = reportOf(({ x }) => {
    const a = pow(x, 1.5); // mordant-ignore negative-base: the host keeps it positive.
    const b = pow(x, 2.5);
    // mordant-ignore zero-divisor, negative-base
    const c = pow(x, 3.5).div(x);
    const d = pow(x, 4.5); // mordant-ignore zero-divisor
    return vec4(a, b, c, d);
  });
  expect(warnings.map((warning) => lineOf(warning).slice(0, 7))).toEqual(['const b', 'const d']);
});

test('the config turns one off, or into an error', () => {
  const levels = ['off', 'error'].map((level) => reportOf(({ x }) => sqrt(x), { 'negative-base': level }));
  expect(levels).toMatchObject([
    { ok: true, warnings: [] },
    { ok: false, warnings: [], diagnostics: [{ code: 'negative-base' }] },
  ]);
});

test('a parameter that no variant reads is found where it is declared', () => {
  const params = {
    used: param.float(1),
    layers: param.list(param.group({ weight: param.float(1), spare: param.float(1) }), { max: 2 }),
    // mordant-ignore unread-parameter: the host's animation reads it.
    speed: param.float(1),
  };
  const shader = screen((inputs) => vec4(inputs.params.used.add(inputs.params.layers.at(1).weight)), params);
  const { warnings } = analyse(shader, { lint: true, readLines });
  expect(warnings).toMatchObject([{ code: 'unread-parameter', message: expect.stringContaining('`layers[].spare`') }]);
  expect(lineOf(warnings[0])).toMatch(/^layers:/);
});
