import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { base, effect, f32, fn, fullscreen, material, param, struct, texture2d, vec4 } from 'mordant';
import { commercialMaster, defaultEngine } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import dress from '../../examples/dress.js';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { savePicture } from '../../tools/conformance/pictures.js';
import { runProgram } from '../../tools/conformance/programs.js';
import { findDifference } from '../../tools/conformance/rigs.js';
import { pictureOf } from '../support/conformance.js';
import { FEATURES } from '../support/features.js';
import { CLANG, PACK_HEADER_FOLDER, stagesOf, STRICT, writeBundle } from '../support/native.js';
import { example, Project, ROOT } from '../support/project.js';

describe('the EGL example', () => {
  const [WIDTH, HEIGHT, SIDE, GRID] = [320, 240, 32, 32];

  /** What `scene.h` gives GL, said again for the evaluator. */
  function clothScene(shader) {
    // prettier-ignore
    const corners = pictureOf({ width: GRID, height: GRID }, (column, row) =>
      [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]].map(([x, y]) => [(column + x) / GRID, (row + y) / GRID]));
    const normalAt = ([u, v]) => {
      const slope = 0.7 * Math.cos(14 * u + 3 * v);
      return [-slope, 0, 1].map((part) => part / Math.hypot(slope, 1));
    };
    const size = { width: SIDE, height: SIDE };
    const texture = (colorAt) => ({ ...size, levels: [Uint8Array.from(pictureOf(size, colorAt))] });
    const model = [0.96, 0, -0.28, 0, 0, 1, 0, 0, 0.28, 0, 0.96, 0, 0, 0, 0, 1];
    // prettier-ignore
    const draw = {
      shader,
      vertexCount: corners.length,
      params: { tint: { colors: [[0.8, 0.1, 0.2], [1, 0.75, 0.2], [0.2, 0.35, 0.9]] }, shine: { power: 2 } },
      attributes: {
        position: corners.flatMap(([u, v]) => [2 * u - 1, 1 - 2 * v, 0.1 * Math.sin(14 * u + 3 * v)]),
        normal: corners.flatMap(normalAt),
        uv: corners.flat(),
      },
      blocks: {
        Frame: {
          viewProjection: [1.8, 0, 0, 0, 0, 2.4, 0, 0, 0, 0, -1.25, -1, 0, 0, 2.5, 3],
          cameraPosition: [0, 0, 3],
          lightDirection: [-0.48, 0.6, 0.64],
          lightColor: [2.5, 2.5, 2.5],
          ambientColor: [0.15, 0.15, 0.15],
        },
        Draw: { model, normalMatrix: model.slice(0, 12) },
      },
    };
    return {
      width: WIDTH,
      height: HEIGHT,
      format: 'rgba8',
      textures: {
        baseColor: texture((x, y) => Array(4).fill(((x >> 2) + (y >> 2)) % 2 ? 170 : 240)),
        masks: texture((x, y) => [y < 6, x >= 4 && x < 8, y >= 28, x >= 24].map((isSet) => 255 * isSet)),
      },
      draws: shader.passes.map(({ name }) => ({ ...draw, pass: name })),
    };
  }

  async function drawWithEgl(shader, options) {
    const project = new Project();
    await writeBundle(project, '.', shader, 'glsl-es', options);
    const program = join(project.folder, 'draw-egl');
    const sources = ['-I', project.folder, '-I', PACK_HEADER_FOLDER, join(ROOT, 'examples/c-host/draw-egl.c')];
    await runProgram('gcc', ['-std=c99', ...STRICT, ...sources, '-lEGL', '-lGLESv2', '-lm', '-o', program]);
    const file = execFileSync(program, { cwd: project.folder, env: { ...process.env, LIBGL_ALWAYS_SOFTWARE: '1' } });
    const header = `P6 ${WIDTH} ${HEIGHT} 255\n`;
    expect(file.toString('latin1', 0, header.length)).toBe(header);
    const rgb = file.subarray(header.length);
    return opaque((pixel, channel) => rgb[3 * pixel + channel] / 255);
  }

  const opaque = (valueAt) =>
    Float32Array.from({ length: WIDTH * HEIGHT * 4 }, (_, index) =>
      index % 4 === 3 ? 1 : valueAt(index >> 2, index % 4),
    );

  // llvmpipe filters with 8 bits, and the two rasterisers may round an edge differently.
  const TOLERANCE = { error: 3.5 / 255, outliers: 0.001 };

  async function expectAsEvaluator(name, shader, options) {
    const scene = clothScene(shader);
    const [picture, reference] = [await drawWithEgl(shader, options), await drawShipped(scene)];
    await savePicture(name, picture, scene);
    const differenceFrom = (move) =>
      findDifference(
        picture,
        opaque((pixel, channel) => reference[4 * move(pixel) + channel]),
        scene,
        TOLERANCE,
      );
    expect(differenceFrom((pixel) => pixel)).toBeUndefined();
    const upsideDown = (pixel) => (HEIGHT - 1 - Math.floor(pixel / WIDTH)) * WIDTH + (pixel % WIDTH);
    expect(differenceFrom(upsideDown)).toContain('values are off');
  }

  test('draws the dress as the evaluator does', () => expectAsEvaluator('egl-dress', dress));

  test('follows the header to other slots, samplers, passes and states', async () => {
    const baseColor = texture2d('baseColor', { colorSpace: 'linear', wrap: 'mirror-repeat', mipmap: 'none' });
    const masks = texture2d('masks', { wrap: 'clamp-to-edge', mipmap: 'none' });
    const layered = base('layered', {
      surface: ({ geometry }) => ({ albedo: baseColor.sample(geometry.uv.mul(1.7)).rgb }),
      direct: ({ surface, light }) => surface.albedo.mul(light.color).mul(0.1),
      passes: {
        main: { state: { stencil: { passOp: 'replace', reference: 3 } }, fragment: ({ shade }) => vec4(shade(), 1) },
        glaze: {
          state: { blend: 'alpha', colorWrite: 'rg', stencil: { compare: 'equal', reference: 3 } },
          vertex: ({ vertex }) => void (vertex.position = vertex.position.add(0.2)),
          fragment: ({ geometry }) => vec4(masks.sample(geometry.uv.mul(1.3)).rgb, 0.5),
        },
      },
    });
    // The example sets these parameters.
    const effects = [
      effect('tint', { params: { colors: param.list(param.color([1, 1, 1]), { max: 3 }) }, apply() {} }),
      effect('shine', { params: { power: param.float(1) }, apply() {} }),
    ];
    const slots = { 'glsl-es': { reserved: { textures: [0, 1, 2] }, pinned: { buffers: { Frame: 9 } } } };
    await expectAsEvaluator('egl-layers', material('dress', { engine: defaultEngine(), base: layered, effects }), {
      slots,
    });
  });
});

test('the Objective-C++ example is well-formed against the header and our declarations of Metal', async () => {
  const project = new Project();
  await writeBundle(project, '.', dress, 'msl');
  const folders = [
    project.folder,
    PACK_HEADER_FOLDER,
    join(ROOT, 'tools/conformance/metal-api'),
    join(ROOT, 'examples/metal-host'),
  ];
  const flags = [
    '-std=c++17',
    '-fobjc-arc',
    '-fobjc-runtime=macosx-11',
    '-Wall',
    '-Wextra',
    '-Werror',
    '-fsyntax-only',
  ];
  const check = (source) =>
    runProgram(CLANG, [...flags, ...folders.flatMap((folder) => ['-I', folder]), '-x', 'objective-c++', '-'], source);
  const source = example('metal-host/draw-metal.mm');
  await check(source);
  await expect(check(source.replace('setVertexTexture:', 'setVertexImage:'))).rejects.toThrow('setVertexImage');
  expect(source).toMatch(/^\/\/ NOT YET RUN ON A MAC/);
});

test("an MSL bundle's files link, and export their entry points and nothing else", async () => {
  /** Each has a function and a struct of the same names as the others', but not the same contents. */
  const rival = (name, index) => {
    const Pair = struct('Pair', { [`field${index}`]: f32 });
    const steps = Array.from({ length: 40 }, (_, step) => step + index + 2);
    const body = ({ pair }) => steps.reduce((x, step) => x.mul(x).add(step), pair[`field${index}`]);
    const helper = fn('helper', { params: { pair: Pair }, returns: f32, body });
    const at = (x) => helper({ pair: Pair({ [`field${index}`]: x }) });
    return fullscreen(name, { fragment: ({ uv }) => vec4(at(uv.x), at(uv.y), at(uv.x.mul(uv.y)), 1) });
  };
  const long = '染'.repeat(40);
  const rivals = ['a-b', 'a_b', 'a__b', 'café', 'cafe', 'gl', 'ngl', 'simd', `${long}1`, `${long}2`].map(rival);
  const project = new Project();
  const stages = stagesOf(await writeBundle(project, '.', [...rivals, ...FEATURES, commercialMaster()], 'msl'));
  expect(['a-b', 'a_b'].map((name) => project.read(`${name}.default.fragment.metal`))).toEqual(
    Array(2).fill(expect.stringContaining('float helper(')),
  );

  const include = join(ROOT, 'tools/conformance/metal/include');
  const flags = [
    '-std=c++14',
    '-fdeclspec',
    '-Xclang',
    '-cl-single-precision-constant',
    '-nostdinc',
    '-w',
    '-I',
    include,
  ];
  const [header, library] = ['metal.pch', 'library.o'].map((name) => join(project.folder, name));
  await runProgram(CLANG, [...flags, '-x', 'c++-header', join(include, 'metal_stdlib'), '-o', header]);
  const objects = stages.map((_, index) => join(project.folder, `${index}.o`));
  for (const [index, { file }] of stages.entries())
    await runProgram(CLANG, [
      ...flags,
      '-include-pch',
      header,
      '-x',
      'c++',
      '-c',
      join(project.folder, file),
      '-o',
      objects[index],
    ]);
  await runProgram('ld', ['-r', ...objects, '-o', library]);

  // C++ would let entry points overload, and Metal does not, so the names are compared without their parameters.
  const symbols = String(await runProgram('nm', ['--demangle', '--extern-only', '--defined-only', library]));
  const exported = [...symbols.matchAll(/^\w+ ([^WVu]) ([^(\n]+)/gm)].map(([, , name]) => name);
  expect(exported.toSorted()).toEqual([...new Set(stages.map(({ entryPoint }) => entryPoint))].toSorted());
});

test("each C listing in the manual's page on native hosts is part of an example", () => {
  const sources = ['c-host/draw-egl.c', 'c-host/scene.h', 'metal-host/draw-metal.mm'].map(example);
  const page = readFileSync(join(ROOT, 'docs/native-hosts.md'), 'utf8');
  const listings = [...page.matchAll(/^```(?:c|objc)\n([^]*?)^```/gm)].map(([, listing]) => listing);
  expect(listings.length).toBeGreaterThan(0);
  const squeezed = (text) => text.replace(/\s+/g, ' ').trim();
  expect(listings.filter((listing) => !sources.some((source) => squeezed(source).includes(squeezed(listing))))).toEqual(
    [],
  );
});
