import { compile } from 'mordant/compiler';
import { machineCodeOf, type MachineCode } from '../../isa-stats/machine-code.js';
import { SHADERS } from './shaders.js';

export interface Pair {
  readonly name: string;
  readonly estimated: MachineCode;
  readonly counted: MachineCode;
}

/** The main fragment stage of each shader's first variant. */
export async function measurePairs(): Promise<Pair[]> {
  const { report, bundles } = await compile(SHADERS, { targets: ['spirv'], costs: true });
  if (!report.ok) throw new Error(report.diagnostics[0]!.message);
  const measured = report.shaders.filter(({ bake }) => !bake);
  return measured.map(({ name, variants: [variant] }) => ({
    name,
    estimated: variant!.passes!.find((pass) => pass.name === 'main')!.stages.fragment!.estimates,
    counted: machineCodeOf(bundles.spirv!.files.get(`${name}.${variant!.name}.fragment.spv`) as Uint8Array),
  }));
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Centred on their mean. Equal values share the mean of their ranks. */
function ranksOf(values: readonly number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - (values.length - 1)) / 2);
}

/** Spearman's. */
export function rankCorrelation(pairs: readonly Pair[], figure: keyof MachineCode): number {
  const [ours, theirs] = (['estimated', 'counted'] as const).map((side) =>
    ranksOf(pairs.map((pair) => pair[side][figure])),
  ) as [number[], number[]];
  const covariance = (a: number[], b: number[]): number => mean(a.map((rank, index) => rank * b[index]!));
  return covariance(ours, theirs) / Math.sqrt(covariance(ours, ours) * covariance(theirs, theirs));
}
