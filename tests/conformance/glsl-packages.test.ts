/** Each shader of three packages is drawn on WebGL as it is, and through Mordant on every target. */

import { f32, fullscreen, vec3, vec4 } from 'mordant';
import { cross } from 'mordant/compiler';
import { glsl } from 'mordant/import';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { drawShipped } from '../../tools/conformance/cpu.js';
import { judge } from '../../tools/conformance/judges.js';
import { Rigs } from '../../tools/conformance/rigs.js';
import { differences, sceneOf } from '../support/conformance.js';
import { drawable, imported, throughTypeScript } from '../support/foreign.js';
import { bytesOf, OPENING, PACKAGE_SHADERS, SIZE } from '../support/glsl-packages.js';

/**
 * These magnify the last bits of `sin` or `cos`, most of them to make random numbers, so no two machines draw them
 * alike. For the rigs on the CPU, both the original and ours get a `sin` and a `cos` that are rounded to eighths.
 */
// prettier-ignore
const CHAOTIC = new Set([
  'BlockDissolve', 'CrazyParametricFun', 'FilmBurn', 'GridFlip', 'Mosaic', 'PuzzleRight', 'StaticFade',
  'StripDatamoshGlitch', 'TVStatic', 'burn0', 'crosshatch', 'fragment', 'luminance_melt', 'old_tv_lost_signal', 'perlin',
  'randomNoisex', 'randomsquares', 'static_wipe', 'wind',
].map((name) => `gl-transitions ${name}`));

const ROUNDED = ['sin', 'cos']
  .map((name) => `#define ${name}(x) ((floor(${name}(x) * 8.0 + 0.37) + 0.11) / 8.0)\n`)
  .join('');

const TOLERANCE = { error: 2.01 / 255 };

let rigs;
const drawn = new Map();

async function prepare({ textures }, fragment, uniforms) {
  const shader = imported('shader.frag', fragment);
  const { code, pass } = await cross(shader, 'spirv');
  const blocks = Object.fromEntries(pass.blocks.map((block) => [block.name, bytesOf(block, uniforms)]));
  const sceneWith = (built) => sceneOf(built, SIZE, SIZE, { format: 'rgba8', textures, blocks });
  const original = await rigs.browser.original({ size: SIZE, fragment, uniforms, textures });
  return { shader, code, original, sceneWith, scene: sceneWith(drawable(shader)) };
}

beforeAll(async () => {
  rigs = await Rigs.start();
  for (const item of PACKAGE_SHADERS) {
    const onGpu = [];
    for (const uniforms of item.uniforms) onGpu.push(await prepare(item, item.fragment, uniforms));
    const onCpu = CHAOTIC.has(item.name)
      ? await prepare(item, item.fragment.replace(OPENING, OPENING + ROUNDED), item.uniforms[0])
      : onGpu[0];
    drawn.set(item.name, { onGpu, onCpu });
  }
  const draw = async (prepared, names) =>
    (
      await rigs.draw(
        prepared.map(({ scene }) => scene),
        names,
      )
    ).forEach((results, index) => (prepared[index].results = { ...prepared[index].results, ...results }));
  await Promise.all([
    draw(
      [...drawn.values()].map(({ onCpu }) => onCpu),
      ['evaluator', 'msl'],
    ),
    draw(
      [...drawn.values()].flatMap(({ onGpu }) => onGpu),
      ['webgl2', 'webgpu'],
    ),
  ]);
});
afterAll(() => rigs?.close());

test('the packages have the shaders that the manual counts', () => {
  const counts = ['gl-transitions', 'glsl-noise', 'glsl-blend'].map(
    (prefix) => PACKAGE_SHADERS.filter(({ name }) => name.startsWith(prefix)).length,
  );
  expect([counts, CHAOTIC.size]).toEqual([[125, 9, 27], 19]);
});

test.each(PACKAGE_SHADERS.map(({ name }) => name))('%s draws what the original draws', async (name) => {
  const { onGpu, onCpu } = drawn.get(name);
  expect(await judge('shader.spv', onGpu[0].code)).toBe('');
  const typescript = await drawShipped(onCpu.sceneWith(await throughTypeScript(onCpu.shader)));
  for (const prepared of new Set([...onGpu, onCpu])) {
    const { results, scene, original } = prepared;
    expect(new Set(original).size).toBeGreaterThan(8);
    const toleranceOn = (rig) =>
      rig.startsWith('web') ? TOLERANCE : { ...TOLERANCE, outliers: CHAOTIC.has(name) ? 0.03 : 0.005 };
    expect(
      differences({ ...results, ...(prepared === onCpu && { typescript }) }, scene, original, toleranceOn),
    ).toEqual({});
  }
});

test("a package's function gives the same picture when the DSL calls it", async () => {
  const { library, exported, name } = PACKAGE_SHADERS.find((item) => item.name === 'glsl-noise simplex/3d.glsl');
  const noise = glsl.source(library).fn(exported, { params: { v: vec3 }, returns: f32 });
  const shader = fullscreen('noise', {
    fragment({ fragCoord }) {
      const at = fragCoord.xy.div(SIZE);
      return vec4(
        vec3(
          noise({ v: vec3(at.mul(7).sub(3.1), at.x.add(1.3)) })
            .mul(0.4)
            .add(0.5),
        ),
        1,
      );
    },
  });
  const scene = sceneOf(shader, SIZE, SIZE, { format: 'rgba8' });
  const [results] = await rigs.draw([scene]);
  expect(differences(results, scene, drawn.get(name).onCpu.original, () => TOLERANCE)).toEqual({});
});
