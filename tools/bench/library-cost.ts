/** What the master material costs a GPU beside its hand-tuned equal, and what each part of the library adds. */

import { material, texture2d, type Base, type Effect, type Shader } from 'mordant';
import { compile } from 'mordant/compiler';
import * as library from 'mordant/materials';
import { commercialMaster } from '../../examples/commercial-master.js';
import { machineCodeOf, type MachineCode } from '../isa-stats/machine-code.js';
import { compileTuned } from './master/tuned.js';
import { printTable } from './print-table.js';

const { defaultEngine, dye, flow, glow, hair, overlays, pbr, shine, silk, toon, unlit } = library;
const { animeFace, clearCoat, dissolve, eye, matcap } = library;

interface Cost extends MachineCode {
  readonly samples: number;
}

async function costOf(shader: Shader, variant = 'default'): Promise<Cost> {
  const { report, bundles } = await compile(shader, { targets: ['spirv'] });
  const { samples } = report.shaders[0]!.variants.find(({ name }) => name === variant)!;
  const spirv = bundles.spirv!.files.get(`${shader.name}.${variant}.fragment.spv`) as Uint8Array;
  return { ...machineCodeOf(spirv), samples: samples.max! };
}

const tiers = await Promise.all(
  ['high', 'medium', 'low'].map(async (tier) => [tier, await costOf(commercialMaster, tier)] as const),
);
const tuned = machineCodeOf(compileTuned('out/bench'));
printTable(
  ['commercialMaster', 'Instructions', 'Vector registers', 'Against tuned'],
  [['high, tuned by hand', tuned] as const, ...tiers].map(([name, { instructions, registers }]) => [
    name,
    String(instructions),
    String(registers),
    name === 'high' ? (instructions / tuned.instructions).toFixed(2) : '',
  ]),
);

const [baseColor, normal, orm, shift] = ['baseColor', 'normal', 'orm', 'shift'].map((name) =>
  texture2d(name, { colorSpace: 'linear' }),
);
const cloth = pbr({ baseColor, normal, orm });
const alone = (base: Base): Shader => material('part', { base });
const onCloth = (...effects: Effect[]): Shader => material('part', { base: cloth, effects });
const simplified = (effect: Effect): Shader =>
  material('part', { base: cloth, effects: [effect], tiers: { default: { simplify: [effect] } } });
const under = (options: library.DefaultEngineOptions): Shader =>
  material('part', { base: cloth, engine: defaultEngine(options) });

/** Each with the material that it is compared with, if any. */
const PARTS: Record<string, [Shader, Shader?]> = {
  'pbr, three textures': [alone(cloth)],
  'toon, two textures': [alone(toon({ baseColor, normal }))],
  'hair, three textures': [alone(hair({ baseColor, shift, flow: normal }))],
  'unlit, one texture': [alone(unlit({ baseColor }))],
  'eye, three textures': [alone(eye({ baseColor, normal, iris: orm }))],
  'animeFace, two textures': [alone(animeFace({ baseColor }))],
  dye: [onCloth(dye()), onCloth()],
  'dye, simple': [simplified(dye()), onCloth()],
  'dye, sRGB': [onCloth(dye({ colorSpace: 'srgb' })), onCloth()],
  'dye, shift': [onCloth(dye({ mode: 'shift' })), onCloth()],
  silk: [onCloth(silk()), onCloth()],
  shine: [onCloth(silk(), shine()), onCloth(silk())],
  glow: [onCloth(glow()), onCloth()],
  flow: [onCloth(flow()), onCloth()],
  'flow, simple': [simplified(flow()), onCloth()],
  clearCoat: [onCloth(clearCoat()), onCloth()],
  matcap: [onCloth(matcap()), onCloth()],
  dissolve: [onCloth(dissolve()), onCloth()],
  'dissolve, simple': [simplified(dissolve()), onCloth()],
  'overlays, two plain layers': [onCloth(overlays({ layers: { first: {}, second: {} } })), onCloth()],
  shadows: [under({ shadows: true }), onCloth()],
  pointLights: [under({ pointLights: true }), onCloth()],
  imageLighting: [under({ imageLighting: true }), onCloth()],
  fog: [under({ fog: true }), onCloth()],
};

const rows: string[][] = [];
for (const [name, [shader, baseline]] of Object.entries(PARTS)) {
  const [cost, without] = [await costOf(shader), baseline && (await costOf(baseline))];
  rows.push([
    name,
    ...(['instructions', 'samples'] as const).map((key) =>
      without ? `+${cost[key] - without[key]}` : String(cost[key]),
    ),
  ]);
}
printTable(['Part', 'Instructions', 'Samples'], rows);
