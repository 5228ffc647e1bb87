/** How well the report's estimates follow what a real compiler makes of the same SPIR-V. */

import { measurePairs, rankCorrelation } from './calibration/calibrate.js';
import { printTable } from './print-table.js';
import { median } from './timing.js';

const FIGURES = ['instructions', 'registers'] as const;

const pairs = (await measurePairs()).toSorted((a, b) => a.counted.instructions - b.counted.instructions);
printTable(
  ['Shader', 'Instructions, estimated', 'Counted', 'Registers, estimated', 'Counted'],
  pairs.map(({ name, estimated, counted }) => [
    name,
    ...FIGURES.flatMap((figure) => [estimated[figure], counted[figure]]).map(String),
  ]),
);
printTable(
  [`Over ${pairs.length} shaders`, 'Rank correlation', 'Estimate over count: least', 'Median', 'Most'],
  FIGURES.map((figure) => {
    const ratios = pairs.map(({ estimated, counted }) => estimated[figure] / counted[figure]);
    return [
      figure,
      rankCorrelation(pairs, figure).toFixed(3),
      ...[Math.min(...ratios), median(ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2)),
    ];
  }),
);
