/** The dye pass three ways, each with the same six regions: ours, and two written by hand in GLSL. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { evaluate } from 'mordant';
import { compile } from 'mordant/compiler';
import { hsvToRgb } from 'mordant/materials';
import { pack, type Binding } from 'mordant/runtime';
import { parseSpirv, validate, writeWgsl } from 'naga-wasm';
import { dyePass } from '../../../examples/dye-pass.js';
import { OURS, TUNED, type DyePass, type ResourceName } from './dye-pass.js';

const REGIONS = Array.from({ length: 6 }, (_, index) => ({
  target: [index / 6, 0.8, 0.9] as [number, number, number],
  midpoint: 0.4 + index / 30,
  slope: 6 + index,
  gamma: 0.9 + index / 10,
  edgeMin: 0.02,
  edgeMax: 0.25,
}));

type Region = (typeof REGIONS)[number];

/** It writes what it needs in `directory`, and runs from the repository's root. */
export async function dyePasses(directory: string): Promise<DyePass[]> {
  return [
    baseline('dye-literal.frag', literalBlock(), directory),
    baseline(TUNED, tunedBlock(), directory),
    await ours(),
  ];
}

async function ours(): Promise<DyePass> {
  const { bundles } = await compile(dyePass, { targets: ['wgsl', 'spirv'] });
  const [wgsl, spirv] = [bundles.wgsl!, bundles.spirv!].map(({ manifest, files }) => {
    const pass = manifest.shaders[0]!.variants[0]!.passes[0]!;
    return { manifest, pass, code: files.get(pass.stages.fragment.file)! };
  });
  const { blocks, samplers, textures } = wgsl!.pass;
  const place = (resource: ResourceName, { group, binding }: Binding) => ({ resource, group, binding });
  return {
    name: OURS,
    spirv: spirv!.code as Uint8Array,
    wgsl: wgsl!.code as string,
    block: new Uint8Array(pack(wgsl!.manifest, 'dyePass', { regions: REGIONS })),
    bindings: [
      place('block', blocks[0]!),
      place('sampler', samplers[0]!),
      ...textures.map((texture) => place(texture.name as ResourceName, texture)),
    ],
  };
}

function baseline(name: string, block: Uint8Array, directory: string): DyePass {
  const output = join(directory, `${name}.spv`);
  execFileSync('glslangValidator', ['--quiet', '-V', '-o', output, join('tools/bench/dye', name)]);
  const spirv = new Uint8Array(readFileSync(output));
  const parsed = parseSpirv(new Uint32Array(spirv.buffer));
  const resources = ['block', 'sampler', 'baseColor', 'masks0', 'masks1'] as const;
  return {
    name,
    spirv,
    wgsl: writeWgsl(parsed, validate(parsed)),
    block,
    bindings: resources.map((resource, binding) => ({ resource, group: 0, binding })),
  };
}

/** Both blocks end in the count of regions. */
function blockOf(floats: readonly number[]): Uint8Array {
  const block = Float32Array.from([...floats, 0, 0, 0, 0, 0, 0]);
  new Int32Array(block.buffer)[floats.length] = REGIONS.length;
  return new Uint8Array(block.buffer);
}

/** naga drops std140's strides, so in WGSL the arrays of floats are tight. */
function literalBlock(): Uint8Array {
  const fields = ['midpoint', 'slope', 'gamma', 'edgeMin', 'edgeMax'] as const;
  return blockOf([
    ...REGIONS.flatMap(({ target }) => target.concat(0)),
    ...fields.flatMap((field) => REGIONS.map((region) => region[field])),
  ]);
}

const tunedBlock = (): Uint8Array => blockOf(REGIONS.flatMap(tunedRows).flat());

function tunedRows({ target: [hue, saturation, value], midpoint, slope, gamma, edgeMin, edgeMax }: Region): number[][] {
  const width = edgeMax - edgeMin;
  return [
    [...evaluate(hsvToRgb, { hsv: [hue, saturation, 1] }), value],
    [-slope * Math.LOG2E, slope * midpoint * Math.LOG2E, 1 / width, -edgeMin / width],
    [gamma, 0, 0, 0],
  ];
}
