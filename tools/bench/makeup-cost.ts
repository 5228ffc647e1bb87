/** What 13 layers of make-up cost a GPU, live and baked. */

import { compile } from 'mordant/compiler';
import { encodeTexels } from '@mordant/format';
import { openBundle } from 'mordant/runtime';
import { face, liveFace, makeup } from '../../examples/makeup.js';
import { paintFace } from '../../examples/scenes/face.js';
import { SETTINGS } from './dye/gpu-times.js';
import { openGpu } from './gpu.js';
import { raceMakeup } from './makeup/race.js';
import { printTable } from './print-table.js';

const device = await openGpu();
if (device) {
  const { manifest, files } = (await compile([face, liveFace, makeup], { targets: ['wgsl'] })).bundles.wgsl!;
  const bundle = openBundle({ manifest, read: (file) => files.get(file) as string });
  const images = Object.entries(paintFace(makeup.bake.width)).map(([name, table]) => [
    name,
    { ...table, data: encodeTexels(table.data, 'rgba8unorm-srgb') },
  ]);
  printTable(
    [device.adapterInfo.device, 'Median'],
    await raceMakeup(device, bundle, Object.fromEntries(images), SETTINGS),
  );
  device.destroy();
} else console.log('Make-up was not timed: this machine has no GPU with timestamp queries.');
