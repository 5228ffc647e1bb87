/** Warm build times of the installed package, beside three.js TSL's for the same material in the same run. */

import type { Shader } from 'mordant';
import { DEFAULT_TARGETS } from '@mordant/targets';
import { compile, type Target } from 'mordant/compiler';
import { commercialMaster } from 'mordant/materials';
import { declareDye } from './dye-material.js';
import { buildWithTsl } from './peers/tsl.js';
import { printTable } from './print-table.js';
import { race } from './timing.js';

const BASELINE = 'TSL: dye to WGSL';

const building = (declare: () => Shader, targets: readonly Target[]) => async (): Promise<void> => {
  const { report } = await compile(declare(), { targets });
  if (!report.ok) throw new Error(report.diagnostics[0]?.message);
};

if (!buildWithTsl().includes('textureSample')) throw new Error('TSL did not build the material.');

const times = await race(
  {
    [BASELINE]: buildWithTsl,
    ...Object.fromEntries(
      DEFAULT_TARGETS.map((target) => [`Mordant: dye to ${target}`, building(declareDye, [target])]),
    ),
    'Mordant: dye to all four': building(declareDye, DEFAULT_TARGETS),
    'Mordant: commercialMaster and its proof, to all four': building(commercialMaster, DEFAULT_TARGETS),
  },
  { warmUps: 60, runs: 200 },
);

printTable(
  ['Warm build', 'Median, ms', 'Against TSL'],
  [...times].map(([name, time]) => [name, time.toFixed(2), (time / times.get(BASELINE)!).toFixed(2)]),
);
