/** The GPU's time for a frame of each chain of the bandwidth table. `--quick` only shows that the benchmark runs. */

import { compile } from 'mordant/compiler';
import { openBundle } from 'mordant/runtime';
import { create, globals } from 'webgpu';
import { CHAINS, LAMPS } from './post/chains.js';
import { timeFrames } from './post/gpu-frames.js';
import { printTable } from './print-table.js';

const SETTINGS = process.argv.includes('--quick')
  ? { width: 113, height: 244, runs: 1, framesPerRun: 1 }
  : { width: 1125, height: 2436, runs: 15, framesPerRun: 20 };

const FEATURES: GPUFeatureName[] = ['timestamp-query', 'rg11b10ufloat-renderable'];

Object.assign(globalThis, globals);
// Dawn rounds timestamps to 0.1 ms unless it is told not to.
const dawn = create(['disable-dawn-features=timestamp_quantization']);
const adapter = await dawn.requestAdapter();

if (adapter && FEATURES.every((feature) => adapter.features.has(feature))) {
  const { report, bundles } = await compile([LAMPS, ...CHAINS], { targets: ['wgsl'], instrumented: true });
  const { manifest, files } = bundles.wgsl!;
  const bundle = openBundle({ manifest, read: (file) => files.get(file) as string });
  const device = await adapter.requestDevice({ requiredFeatures: FEATURES });
  const chains = CHAINS.map(({ name }) => name);
  const times = await timeFrames(device, bundle, { scene: LAMPS.name, chains }, SETTINGS);
  device.destroy();
  const rows = chains.map((chain, index) => {
    const { bytes, steps } = report.shaders.find(({ name }) => name === chain)!.variants[0]!.bandwidth!;
    const milliseconds = times[index]!;
    return [
      chain,
      String(steps.length),
      (bytes / 1e6).toFixed(1),
      milliseconds.toFixed(3),
      (times[0]! / milliseconds).toFixed(2),
    ];
  });
  printTable([`On ${adapter.info.device}`, 'Render passes', 'MB, by the model', 'ms', 'Speed-up'], rows);
} else console.log(`No GPU here has ${FEATURES.join(' and ')}.`);

// The instance must outlive its device.
Object.assign(globalThis, { dawn });
