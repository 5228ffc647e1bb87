import { readFileSync } from 'node:fs';
import * as dsl from 'mordant';
import { analyse } from 'mordant/compiler';
import { describe, expect, test } from 'vitest';
import { screen } from '../../../../tests/support/shaders.js';

const { abs, dot, f32, fn, fract, half, length, loop, max, mod, normalize, param, pow, saturate, select } = dsl;
const { sin, smoothstep, sqrt, struct, texture2d, uniformIf, variable, vec3, vec4, when } = dsl;

const PARAMS = {
  free: param.float(1),
  share: param.float(0.5, { min: 0, max: 1 }),
  size: param.float(2, { min: 1, max: 1000 }),
};
const map = texture2d('map');
const readLines = (file) => readFileSync(file, 'utf8').split('\n');

/** `valueOf` receives the parameters, the coordinates, and `x`, which may be anything. */
function reportOf(valueOf, lints = {}) {
  const shader = screen(({ params, uv }) => vec4(0).add(valueOf({ ...params, uv, x: uv.x.mul(params.free) })), PARAMS);
  return analyse(shader, { guarded: true, lint: true, readLines, lints: { 'unread-parameter': 'off', ...lints } });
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

const CASES = {
  'negative-base': {
    faulty: [({ x }) => pow(x, 2.2), ({ uv }) => sqrt(map.sample(uv).r.sub(0.5)), ({ free }) => pow(free, 2.2)],
    correct: [
      ({ x }) => pow(saturate(x).oneMinus(), 2.2),
      ({ x }) => sqrt(x.mul(x).add(abs(x))),
      ({ uv, share }) => pow(map.sample(uv).r.mul(share), 2.2),
      ({ x }) => select(x.gt(0), sqrt(x), 0),
      ({ x }) => (pow(x, 2.2), x),
    ],
  },
  'zero-divisor': {
    faulty: [
      ({ x, share }) => x.div(share),
      ({ x, uv }) => mod(x, map.sample(uv).r),
      ({ x, share }) => ratio({ pair: Pair({ top: x, bottom: share }) }),
      ({ x, size }) => x.div(after(size, (held) => loop(8, () => held.set(held.get().sub(1))))),
    ],
    correct: [
      ({ x, size }) => x.div(size),
      ({ x, share }) => x.div(max(share, 1e-4)),
      ({ x, size }) => ratio({ pair: Pair({ top: x, bottom: size }) }),
      ({ x, free }) => after(x, (held) => uniformIf(free.ne(0), () => held.set(x.div(free)))),
      ({ x }) => x.div(after(f32(1), (held) => loop(8, () => held.set(held.get().add(abs(x)))))),
    ],
  },
  'zero-length': {
    faulty: [({ uv }) => normalize(map.sample(uv).rgb).x, ({ uv }) => normalize(uv.sub(0.5)).x],
    correct: [
      ({ uv }) => normalize(vec3(uv, 1)).x,
      ({ uv }) => select(length(uv).gt(0), normalize(uv).x, 0),
      ({ uv }) => select(dot(uv, uv).lt(1e-8), 0, normalize(uv).x),
    ],
  },
  'reversed-edges': {
    faulty: [({ x, share }) => smoothstep(share, 0.5, x), ({ x, free }) => smoothstep(1, free, x)],
    correct: [
      ({ x, share, size }) => smoothstep(share, size.add(1), x),
      ({ x, free, size }) => smoothstep(free.sub(size), free.add(size), x),
      ({ x, free, share }) => smoothstep(free, max(share, free.add(1e-4)), x),
    ],
  },
  'half-coordinates': {
    faulty: [({ uv }) => map.sample(half(() => uv.mul(3))).r],
    correct: [({ uv }) => half(() => map.sample(uv).r.mul(3))],
  },
  'half-range': {
    faulty: [({ uv, size }) => half(() => map.sample(uv).r.mul(size).mul(size).mul(2))],
    correct: [({ uv, size }) => half(() => map.sample(uv).r.mul(size).mul(60))],
  },
  'fract-seam': {
    faulty: [({ uv }) => map.sample(fract(uv.mul(4))).r, ({ uv }) => map.sample(mod(uv, 0.5).add(0.25)).r],
    correct: [
      ({ uv }) => map.sampleLevel(fract(uv.mul(4)), 0).r,
      ({ uv }) => texture2d('flat', { mipmap: 'none' }).sample(fract(uv.mul(4))).r,
      ({ uv, free }) => map.sample(uv.add(fract(free))).r,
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
