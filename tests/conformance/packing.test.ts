import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import * as dsl from 'mordant';
import { render } from 'mordant/compiler';
import { commercialMaster } from 'mordant/materials';
import { runPackingProgram, SCALAR_OPERATIONS } from '@mordant/format';
import { pack } from 'mordant/runtime';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TOTAL_OPERATIONS } from '../../packages/evaluator/src/codegen/total-operations.js';
import { encodePackingFile } from '../../packages/format/src/packing-file.js';
import { isShader } from '../../packages/ir/src/index.js';
import { ALL_BUILDS, buildProgram, calls, HOST_SOURCE, runHost } from '../../tools/conformance/packing/host.js';
import { runProgram } from '../../tools/conformance/programs.js';
import { settingsFor } from '../random/settings.js';
import {
  callsSetting,
  combinations,
  EDGES,
  fileOf,
  OVERLOADS,
  programApplying,
  randomPrograms,
  randomValues,
  resealed,
} from '../support/packing.js';
import { example, ROOT } from '../support/project.js';
import { bundleOf, screen } from '../support/shaders.js';

const { f32, loop, param, select, variable, vec4 } = dsl;

const folder = mkdtempSync(join(tmpdir(), 'mordant-packing-'));

// Each host is built once, before any shader is, and serves every bundle below.
beforeAll(() => Promise.all(ALL_BUILDS.map((build) => buildProgram(HOST_SOURCE, build, join(folder, build)))));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (script, build = 'sanitized C99') => runHost(join(folder, build), script);
const statusesOf = async (script) => (await run(script)).map(({ status }) => status);
const hex = (block) => Buffer.from(block).toString('hex');

async function blocksOf(programs, build) {
  const script = programs.flatMap((program) => [calls.open(fileOf(program)), calls.pack()]);
  return (await run(script, build)).filter((_, index) => index % 2 === 1).map(({ block }) => block);
}

/** The manifest goes through JSON, as it does on its way to a host. */
async function bundled(shader) {
  const { manifest } = await bundleOf(shader, 'msl');
  return { manifest: JSON.parse(JSON.stringify(manifest)), file: encodePackingFile(manifest.shaders[0]) };
}

/** Sets the values once and packs every variant. Returns the statuses that came up. */
async function expectAgreement({ manifest, file }, settings, build) {
  const [{ name, variants }] = manifest.shaders;
  const packs = variants.map((variant) => calls.pack(variant.name));
  const script = settings.flatMap((values) => [calls.open(file), ...callsSetting(values), ...packs]);
  const replies = await run(script, build);
  expect(replies.filter((_, index) => packs.includes(script[index])).map(({ block }) => hex(block))).toEqual(
    settings.flatMap((values) => variants.map((variant) => hex(pack(manifest, name, values, variant.name)))),
  );
  return new Set(replies.map(({ status }) => status));
}

const tiered = commercialMaster({ tiers: { high: {}, low: { without: ['dye'] } } });

const everyKind = screen(
  ({ params }) => {
    const total = variable(params.tint.add(params.turn.mul(vec4(params.glow, f32(params.seed)))));
    loop(params.stops.count, (i) => {
      const { at, look } = params.stops.at(i);
      total.set(total.get().add(vec4(look.color, select(look.on, at, params.scale))));
    });
    return total.get().mul(f32(params.steps));
  },
  {
    scale: param.float(0.05, { min: 0, max: 0.1 }),
    steps: param.int(2, { min: -3, max: 9 }),
    seed: param.uint(2 ** 32 - 1),
    tint: param.colorWithAlpha('#c0305080'),
    glow: param.color([2, 0, 0], { colorSpace: 'linear' }),
    stops: param.list(
      param.group({ at: param.float(1), look: param.group({ on: param.toggle(true), color: param.color('#fff') }) }),
      { max: 3, default: [{ at: 0.25 }] },
    ),
    turn: param.mat4(),
  },
);

describe.each(ALL_BUILDS)('%s has the same bytes as TypeScript', (build) => {
  test.each(OVERLOADS)('for $op of $scalar on edge values', async (overload) => {
    const cases = combinations(overload.operands.map((scalar) => EDGES[scalar]));
    const program = programApplying(overload, cases);
    const [actual] = (await blocksOf([program], build)).map((block) => new Uint32Array(block));
    const expected = new Uint32Array(runPackingProgram(program, []));
    expect(cases.filter((_, index) => actual[index] !== expected[index])).toEqual([]);
  });

  test.each([true, false])('for random programs, typed: %s', async (typed) => {
    const programs = fc.sample(randomPrograms({ typed }), settingsFor(500));
    const blocks = await blocksOf(programs, build);
    expect(blocks.map(hex)).toEqual(programs.map((program) => hex(runPackingProgram(program, []))));
  });

  test('for every example, for tiers that share values, and for every kind of parameter', async () => {
    const files = globSync(['examples/*.ts', '!**/*.test.ts'], { cwd: ROOT, absolute: true });
    const modules = await Promise.all(files.map((file) => import(file)));
    const shaders = modules.flatMap(Object.values).filter(isShader);
    expect(shaders.map(({ name }) => name)).toContain('commercialMaster');
    for (const shader of [...shaders, tiered, everyKind]) {
      const settings = [{}, ...fc.sample(randomValues(shader.parameters), settingsFor(50))];
      const statuses = await expectAgreement(await bundled(shader), settings, build);
      expect(statuses, shader.name).toEqual(new Set(['ok']));
    }
  });

  test('for a material that was rebuilt with another layout', async () => {
    const hem = dsl.effect('hem', {
      params: { color: param.color('#123') },
      apply({ params, surface }) {
        surface.emissive = surface.emissive.add(params.color);
      },
    });
    const before = await bundled(commercialMaster());
    const after = await bundled(commercialMaster({ dye: { regions: 2 }, effects: [hem] }));
    const regions = [{ color: [1, 0.5, 0] }, { gamma: 2 }, { slope: 3 }];
    const values = { dye: { regions }, shine: { enabled: false } };
    const sizeOf = ({ manifest }) => pack(manifest, 'commercialMaster').byteLength;
    expect(sizeOf(after)).not.toBe(sizeOf(before));
    expect(await expectAgreement(before, [values], build)).toEqual(new Set(['ok']));
    const fewer = { ...values, dye: { regions: regions.slice(0, 2) } };
    expect(await expectAgreement(after, [fewer], build)).toEqual(new Set(['ok']));
    expect(() => pack(after.manifest, 'commercialMaster', values)).toThrow('dye.regions must be a list of at most 2');
    const replies = await run([calls.open(after.file), ...callsSetting(values)], build);
    expect(replies.map(({ status }) => status)).toContain('list too long');
  });
});

describe('the evaluator', () => {
  const DSL_NAMES = { atan2: 'atan', toF32: 'f32', toI32: 'i32', toU32: 'u32' };
  const ARRAYS = { bool: Uint32Array, i32: Int32Array, u32: Uint32Array, f32: Float32Array };
  const SHADER_OVERLOADS = OVERLOADS.filter(({ op }) => op !== 'srgbToLinear');

  function shaderFunction({ op, operands, result }) {
    const free = dsl[DSL_NAMES[op] ?? op];
    return dsl.fn('apply', {
      params: Object.fromEntries(operands.map((scalar, index) => ['abc'[index], dsl[scalar]])),
      returns: dsl[result],
      body(args) {
        const [first, ...rest] = Object.values(args);
        return free ? free(first, ...rest) : first[op](...rest);
      },
    });
  }

  test.each(SHADER_OVERLOADS)('computes what C does for $op of $scalar', async (overload) => {
    const { operands, result } = overload;
    const edges = operands.map((scalar) => fc.constantFrom(...EDGES[scalar].filter(Number.isFinite)));
    // The compiler keeps undefined operands from these steps, and the evaluator gives them what the compiled code does.
    // That includes -0, which `atan2` and `pow` take for 0. The next test covers both kinds, through whole programs.
    const isGuarded = (values) =>
      (['atan2', 'pow'].includes(overload.op) && values.some((value) => Object.is(value, -0))) ||
      (overload.op in TOTAL_OPERATIONS && Number.isNaN(SCALAR_OPERATIONS[overload.op][overload.scalar](...values)));
    const cases = fc.sample(
      fc.tuple(...edges).filter((values) => !isGuarded(values)),
      settingsFor(40),
    );
    const apply = shaderFunction(overload);
    const expected = cases.map((values) => {
      const args = values.map((value, index) => ['abc'[index], operands[index] === 'bool' ? value === 1 : value]);
      return Number(dsl.evaluate(apply, Object.fromEntries(args)));
    });
    const [block] = await blocksOf([programApplying(overload, cases)]);
    // The evaluator marks an undefined integer with NaN, which an array of integers stores as 0, as hosts do.
    expect([...new ARRAYS[result](block)]).toEqual([...ARRAYS[result].from(expected)]);
  });

  test.each([
    ['pow', (a, b) => dsl.pow(a, b)],
    ['div', (a, b) => f32(dsl.i32(a).div(dsl.i32(b)))],
    ['clamp', (a, b) => dsl.clamp(f32(1), a, b)],
    ['atan2', (a, b) => dsl.atan(a, b)],
    ['smoothstep', (a, b) => dsl.smoothstep(a, b, f32(1))],
  ])('computes what a packing program does for %s, where its step is undefined too', async (_, apply) => {
    // The sines make it worth moving to the host.
    const colorOf = (a, b) => vec4(apply(a, b), dsl.sin(a), dsl.sin(b), 1);
    const shader = screen(({ params }) => colorOf(params.a, params.b), { a: param.float(0), b: param.float(0) });
    const { steps } = (await bundled(shader)).manifest.shaders[0].variants[0].packing;
    expect(steps.filter(({ op }) => !['cell', 'sin'].includes(op))).not.toEqual([]);
    const asked = dsl.fn('asked', { params: { a: f32, b: f32 }, returns: f32, body: ({ a, b }) => apply(a, b) });
    for (const [a, b] of combinations([
      [-2, -0, 0, 3],
      [-1, -0, 0, 3],
    ]))
      expect(render(shader, { width: 1, params: { a, b } }).pixels[0] + 0, `${a}, ${b}`).toBe(
        dsl.evaluate(asked, { a, b }) + 0,
      );
  });
});

describe('setting parameters in C', () => {
  let bundle;
  beforeAll(async () => (bundle = await bundled(everyKind)));

  async function expectOutcome(script, status, values) {
    const replies = await run([calls.open(bundle.file), ...script, calls.pack()]);
    expect(replies.at(-2).status).toBe(status);
    expect(hex(replies.at(-1).block)).toBe(hex(pack(bundle.manifest, 'test', values)));
  }

  test.each([
    ['number', 'scal', 0, 'unknown name'],
    ['number', 'scales', 0, 'unknown name'],
    ['number', 'stops[].at', 0, 'unknown name'],
    ['number', 'stops[-1].at', 0, 'unknown name'],
    ['number', 'stops[0', 0, 'unknown name'],
    ['number', 'stops[0].look', 0, 'unknown name'],
    ['number', 'stops', 1, 'wrong type'],
    ['number', 'stops[0].look.on', 1, 'wrong type'],
    ['number', 'turn', 1, 'wrong type'],
    ['toggle', 'steps', true, 'wrong type'],
    ['length', 'steps', 1, 'wrong type'],
    ['floats', 'glow', [1, 1], 'wrong type'],
    ['floats', 'turn', Array(17).fill(0), 'wrong type'],
    ['number', 'scale', 0.11, 'out of range'],
    ['number', 'steps', -4, 'out of range'],
    ['number', 'steps', 1.5, 'out of range'],
    ['number', 'seed', 2 ** 32, 'out of range'],
    ['number', 'stops[2].at', NaN, 'out of range'],
    ['number', 'stops[2].at', 1e39, 'out of range'],
    ['floats', 'tint', [0, 0, 255], 'out of range'],
    ['floats', 'glow', [0, 0, Infinity], 'out of range'],
    ['number', 'stops[3].at', 0, 'list too long'],
    ['number', `stops[${2n ** 64n}].at`, 0, 'list too long'],
    ['length', 'stops', 4, 'list too long'],
  ])('%s %s %j is reported as %s, and changes nothing', (setter, name, value, status) =>
    expectOutcome([calls[setter](name, value)], status, {}),
  );

  test('a bound that has been through a float is in range', () =>
    expectOutcome([calls.floats('scale', [0.1])], 'ok', { scale: 0.1 }));

  test('setting an element lengthens its list', () =>
    expectOutcome([calls.number('stops[2].at', 5)], 'ok', { stops: [{ at: 0.25 }, {}, { at: 5 }] }));

  test('a list that shrinks forgets its tail', () =>
    expectOutcome([calls.number('stops[1].at', 5), calls.length('stops', 1), calls.length('stops', 3)], 'ok', {
      stops: [{ at: 0.25 }, {}, {}],
    }));

  test('values are refused once their shader has opened another file', async () => {
    const [program, second] = [join(folder, 'stale'), (await bundled(tiered)).file];
    writeFileSync(
      `${program}.c`,
      `#define MORDANT_PACK_IMPLEMENTATION
#include "mordant_pack.h"
#include <stdio.h>
static const uint8_t first[] = {${bundle.file.join()}}, second[] = {${second.join()}};
static double cells[4096], scratch[4096], block[4096];
int main(void) {
  MordantShader shader;
  MordantValues values;
  mordant_open(&shader, first, sizeof first);
  mordant_init_values(&values, &shader, cells, 4096);
  mordant_open(&shader, second, sizeof second);
  for (int again = 0; again < 2; again++) {
    puts(mordant_status_text(mordant_set_toggle(&values, "shine.enabled", false)));
    puts(mordant_status_text(mordant_pack(&values, NULL, scratch, 4096, block, sizeof block)));
    mordant_init_values(&values, &shader, cells, 4096);
  }
  return 0;
}
`,
    );
    await buildProgram(`${program}.c`, 'sanitized C99', program);
    expect(String(await runProgram(program, []))).toBe('stale values\nstale values\nok\nok\n');
  });

  test('an unknown variant and too little memory are refused', async () => {
    const packs = [calls.pack('low'), calls.pack('default', { scratch: 1 }), calls.pack('default', { block: 1 })];
    expect(await statusesOf([calls.open(bundle.file), ...packs])).toEqual([
      'ok',
      'unknown variant',
      'too small',
      'too small',
    ]);
    expect(await statusesOf([calls.open(bundle.file, 'short'), calls.number('scale', 0), calls.pack()])).toEqual([
      'too small',
      'unknown name',
      'unknown variant',
    ]);
  });
});

describe('a corrupt file, under sanitizers', () => {
  const CONSTANT = { op: 'constant', value: 1 };
  const ADD = { op: 'add', scalar: 'f32', operands: [0, 0] };
  const WRITE = { offset: 12, scalar: 'f32', step: 1 };
  const SOUND = { byteLength: 16, steps: [CONSTANT, ADD], writes: [WRITE] };

  test.each([
    ...[18, 2 ** 24 + 4].map((byteLength) => ({ byteLength })),
    ...[
      { op: 'cell', cell: 0 },
      { op: 'constant', value: NaN },
      { ...ADD, scalar: 'bool' },
      ...[[0], [0, 0, 0], [0, 1]].map((operands) => ({ ...ADD, operands })),
    ].map((step) => ({ steps: [CONSTANT, step] })),
    ...[{ offset: 16 }, { offset: 2 }, { scalar: 'bool' }, { step: 2 }].map((fault) => ({
      writes: [{ ...WRITE, ...fault }],
    })),
  ])('both hosts refuse %j', async (fault) => {
    const program = { ...SOUND, ...fault };
    expect(() => runPackingProgram(program, [])).toThrow('corrupt');
    expect(await statusesOf([SOUND, program].map((each) => calls.open(fileOf(each))))).toEqual(['ok', 'corrupt']);
  });

  test('both hosts accept just the scalars and operand counts that the compiler has', async () => {
    const ops = ['srgbToLinear', ...Object.keys(SCALAR_OPERATIONS)];
    const steps = combinations([ops, Object.keys(EDGES), [0, 1, 2, 3, 4]]).map(([op, scalar, count]) => ({
      op,
      scalar,
      operands: Array(count).fill(0),
    }));
    const programs = steps.map((step) => ({ ...SOUND, steps: [CONSTANT, step] }));
    const statuses = await statusesOf(programs.map((program) => calls.open(fileOf(program))));
    const runs = (program) => {
      try {
        return runPackingProgram(program, []).byteLength > 0;
      } catch {
        return false;
      }
    };
    const signatures = (items) =>
      new Set(items.map(({ op, scalar, operands }) => [op, scalar, operands.length].join()));
    expect(signatures(steps.filter((_, index) => statuses[index] === 'ok'))).toEqual(signatures(OVERLOADS));
    expect(signatures(steps.filter((_, index) => runs(programs[index])))).toEqual(signatures(OVERLOADS));
  });

  let file;
  beforeAll(() => {
    const [program] = fc.sample(randomPrograms({ typed: true }), { seed: 1, numRuns: 1 });
    const steps = [...program.steps, { op: 'cell', cell: 3 }];
    file = fileOf({ ...program, steps }, everyKind.parameters);
  });

  const opening = (files) => statusesOf(files.map((each) => calls.open(each)));

  test('is refused when it is cut anywhere or has a byte too many, even with the right checksum', async () => {
    const files = [...Array.from(file, (_, size) => file.subarray(0, size)), Uint8Array.of(...file, 0)];
    const sealed = files.filter(({ length }) => length >= 12).map(resealed);
    expect(await opening([resealed(file)])).toEqual(['ok']);
    expect(new Set(await opening([...files, ...sealed]))).toEqual(new Set(['corrupt']));
  });

  test('is refused when any one byte has changed', async () => {
    const files = Array.from(file, (byte, index) => file.with(index, byte ^ (1 << (index % 8))));
    const isVersion = (index) => index >= 4 && index < 8;
    expect(await opening(files)).toEqual(files.map((_, index) => (isVersion(index) ? 'wrong version' : 'corrupt')));
  });

  test('is refused or harmless when random bytes have changed and the checksum is right', async () => {
    const changes = fc.array(fc.tuple(fc.integer({ min: 12, max: file.length - 1 }), fc.nat(255)), {
      minLength: 1,
      maxLength: 3,
    });
    const stop = { at: 2, look: { on: false, color: [1, 0, 0] } };
    const values = { scale: 0, steps: 1, seed: 1, tint: [0, 0, 0], glow: [1, 1, 1], turn: Array(16).fill(1) };
    const uses = [...callsSetting({ ...values, stops: [{}, {}, stop] }), calls.pack()];
    const script = fc.sample(fc.noBias(changes), settingsFor(10_000)).flatMap((bytes) => {
      const damaged = bytes.reduce((copy, [index, byte]) => copy.with(index, byte), file);
      return [calls.open(resealed(damaged)), ...uses];
    });
    const statuses = await statusesOf(script);
    const outcomes = statuses.flatMap((status, index) =>
      index % (uses.length + 1) === 0 ? [`${status}, then ${statuses[index + uses.length]}`] : [],
    );
    expect(new Set(outcomes)).toEqual(new Set(['ok, then ok', 'corrupt, then unknown variant']));
  });
});

test("the manual's C listing is part of an example, which packs what TypeScript does", async () => {
  const [, listing] = /^```c\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/packing.md'), 'utf8'));
  expect(example('c-host/pack-dye.c')).toContain(listing);
  const { manifest, file } = await bundled(tiered);
  const program = join(folder, 'pack-dye');
  await buildProgram(join(ROOT, 'examples/c-host/pack-dye.c'), 'sanitized C99', program);
  const values = { dye: { regions: [{ color: [0.75, 0.125, 0.25], gamma: 1.5 }] }, shine: { enabled: false } };
  const outputs = await Promise.all([['low'], []].map((args) => runProgram(program, args, file)));
  expect(outputs.map(String)).toEqual(
    ['low', 'high'].map((tier) => hex(pack(manifest, 'commercialMaster', values, tier))),
  );
});
