/** `mordant build` on 50 and on 1,000 variants, and again after an edit to one material, as whole processes. */

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { printTable } from './print-table.js';
import { MORDANT, ScratchProject } from './scratch-project.js';
import { median } from './timing.js';

const [FEW, MANY] = [50, 1000];
const VARIANTS_PER_COSTUME = 2;
const RUNS = 3;

const IMPORTS = `import { effect, mix, param, sin, smoothstep } from 'mordant';\nimport { costume } from '../costume.js';`;

const pattern = (stripes: string): string => `effect('pattern', {
  params: { color: param.color([1, 1, 1]) },
  apply({ params, surface, uv }) {
    const stripe = smoothstep(0.4, 0.6, sin(uv.x.add(uv.y).mul(${stripes})));
    surface.albedo = mix(surface.albedo, params.color, stripe);
  },
})`;

/** The source files of costumes with these numbers of stripes. */
type Layout = (stripes: readonly number[]) => Record<string, string>;

const LAYOUTS: Record<string, Layout> = {
  'A module for each material': (stripes) =>
    Object.fromEntries(
      stripes.map((count, index) => [
        `shaders/costume${index}.ts`,
        `${IMPORTS}\nexport default costume(${index}, ${pattern(String(count))});`,
      ]),
    ),
  'One module for all': (stripes) => ({
    'shaders/all.ts': `${IMPORTS}\nexport default [${stripes.join()}].map((count, index) => costume(index, ${pattern('count')}));`,
  }),
};

const stripesFor = (variants: number): number[] =>
  Array.from({ length: variants / VARIANTS_PER_COSTUME }, (_, index) => index + 2);

const SHARED_FILES = {
  'costume.ts': readFileSync('tools/bench/costume.ts', 'utf8'),
  'peak.cjs': `process.on('exit', () => require('node:fs').writeFileSync('peak.txt', String(process.resourceUsage().maxRSS)));`,
};

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

function build(project: ScratchProject, ...options: string[]): Cost {
  const start = performance.now();
  project.node('--require', './peak.cjs', MORDANT, 'build', 'shaders', '--out', 'out', ...options);
  const seconds = (performance.now() - start) / 1000;
  return { seconds, megabytes: (Number(readFileSync(join(project.folder, 'peak.txt'), 'utf8')) * 1024) / 1e6 };
}

function buildAfresh(project: ScratchProject, ...options: string[]): Cost {
  for (const folder of ['out', 'cache']) project.remove(folder);
  return build(project, ...options);
}

function checkAllDiffer({ folder }: ScratchProject): void {
  const bundle = join(folder, 'out/spirv');
  const fragments = readdirSync(bundle).filter((name) => name.endsWith('.fragment.spv'));
  const { size } = new Set(fragments.map((name) => readFileSync(join(bundle, name), 'latin1')));
  if (size !== MANY) throw new Error(`Only ${size} of the ${MANY} variants differ.`);
}

/** Each kind of build takes its turn in each round. The edit gives the first costume another number of stripes. */
function measure(layout: Layout): Record<'few' | 'many' | 'filling' | 'rebuild', Cost>[] {
  const [few, many] = [FEW, MANY].map(
    (variants) => new ScratchProject(`variants-${variants}`, { ...SHARED_FILES, ...layout(stripesFor(variants)) }),
  ) as [ScratchProject, ScratchProject];
  const rounds = Array.from({ length: RUNS }, (_, round) => {
    const costs = {
      few: buildAfresh(few, '--no-cache'),
      many: buildAfresh(many, '--no-cache'),
      filling: buildAfresh(many, '--cache-dir', 'cache'),
    };
    many.write(layout(stripesFor(MANY).with(0, MANY + round)));
    return { ...costs, rebuild: build(many, '--cache-dir', 'cache') };
  });
  checkAllDiffer(many);
  for (const project of [few, many]) project.remove('.');
  return rounds;
}

for (const [title, layout] of Object.entries(LAYOUTS)) {
  const rounds = measure(layout);
  type Kind = keyof (typeof rounds)[number];
  const seconds = (kind: Kind): number => median(rounds.map((round) => round[kind].seconds));
  const row = (name: string, kind: Kind): string[] => [
    name,
    seconds(kind).toFixed(2),
    (seconds(kind) / seconds('few')).toFixed(1),
    (seconds(kind) / seconds('many')).toFixed(2),
    Math.max(...rounds.map((round) => round[kind].megabytes)).toFixed(0),
  ];
  printTable(
    [title, 'Median, s', `Against ${FEW}`, `Against ${MANY}`, 'Peak, MB'],
    [
      row(`${FEW} variants, no cache`, 'few'),
      row(`${MANY} variants, no cache`, 'many'),
      row(`${MANY} variants, filling the cache`, 'filling'),
      row(`${MANY} variants, after one edit`, 'rebuild'),
    ],
  );
}
