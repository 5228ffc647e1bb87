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

type Costume = readonly [index: number, stripes: number];

/** The source files of some costumes. */
type Layout = (costumes: readonly Costume[]) => Record<string, string>;

const LAYOUTS: Record<string, Layout> = {
  'A module for each material': (costumes) =>
    Object.fromEntries(
      costumes.map(([index, stripes]) => [
        `shaders/costume${index}.ts`,
        `${IMPORTS}\nexport default costume(${index}, ${pattern(String(stripes))});`,
      ]),
    ),
  'One module for all': (costumes) => ({
    'shaders/all.ts': `${IMPORTS}
const table = ${JSON.stringify(costumes)};
export default table.map(([index, stripes]) => costume(index, ${pattern('stripes')}));`,
  }),
};

const costumesFor = (variants: number): Costume[] =>
  Array.from({ length: variants / VARIANTS_PER_COSTUME }, (_, index) => [index, index + 2]);

const SHARED_FILES = {
  'costume.ts': readFileSync('tools/bench/costume.ts', 'utf8'),
  'peak.cjs': `process.on('exit', () => require('node:fs').writeFileSync('peak.txt', String(process.resourceUsage().maxRSS)));`,
};

interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

async function build(project: ScratchProject, ...options: string[]): Promise<Cost> {
  const start = performance.now();
  await project.node('--require', './peak.cjs', MORDANT, 'build', 'shaders', '--out', 'out', ...options);
  const seconds = (performance.now() - start) / 1000;
  return { seconds, megabytes: (Number(readFileSync(join(project.folder, 'peak.txt'), 'utf8')) * 1024) / 1e6 };
}

/** Several projects build at once, as they would under a task runner. */
async function buildAfresh(projects: readonly ScratchProject[], ...options: string[]): Promise<Cost> {
  for (const project of projects) for (const folder of ['out', 'cache']) project.remove(folder);
  const costs = await Promise.all(projects.map((project) => build(project, ...options)));
  return {
    seconds: Math.max(...costs.map(({ seconds }) => seconds)),
    megabytes: costs.reduce((sum, { megabytes }) => sum + megabytes, 0),
  };
}

function checkAllDiffer({ folder }: ScratchProject): void {
  const bundle = join(folder, 'out/spirv');
  const fragments = readdirSync(bundle).filter((name) => name.endsWith('.fragment.spv'));
  const { size } = new Set(fragments.map((name) => readFileSync(join(bundle, name), 'latin1')));
  if (size !== MANY) throw new Error(`Only ${size} of the ${MANY} variants differ.`);
}

type Kind = 'few' | 'many' | 'halves' | 'filling' | 'rebuild';

/** Each kind of build takes its turn in each round. The edit gives the first costume another number of stripes. */
async function measure(layout: Layout): Promise<Record<Kind, Cost>[]> {
  const projectOf = (name: string, costumes: readonly Costume[]): ScratchProject =>
    new ScratchProject(name, { ...SHARED_FILES, ...layout(costumes) });
  const all = costumesFor(MANY);
  const [few, many] = [projectOf('few', costumesFor(FEW)), projectOf('many', all)];
  const halves = [projectOf('first', all.slice(0, all.length / 2)), projectOf('second', all.slice(all.length / 2))];
  const rounds: Record<Kind, Cost>[] = [];
  for (let round = 0; round < RUNS; round++) {
    const costs = {
      few: await buildAfresh([few], '--no-cache'),
      many: await buildAfresh([many], '--no-cache'),
      halves: await buildAfresh(halves, '--no-cache'),
      filling: await buildAfresh([many], '--cache-dir', 'cache'),
    };
    many.write(layout(all.with(0, [0, MANY + round])));
    rounds.push({ ...costs, rebuild: await build(many, '--cache-dir', 'cache') });
  }
  checkAllDiffer(many);
  for (const project of [few, many, ...halves]) project.remove('.');
  return rounds;
}

for (const [title, layout] of Object.entries(LAYOUTS)) {
  const rounds = await measure(layout);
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
      row(`${MANY} variants, no cache, as two sets at once`, 'halves'),
      row(`${MANY} variants, filling the cache`, 'filling'),
      row(`${MANY} variants, after one edit`, 'rebuild'),
    ],
  );
}
