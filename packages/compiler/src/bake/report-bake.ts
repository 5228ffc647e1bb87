import type { Shader, TableTrial } from '@mordant/ir';
import { bytesPerTexelOf, levelsOf, type BakeManifest } from '@mordant/runtime';
import { buildVariant } from '../build-variant.js';
import { MEASURES } from '../costs/variant-costs.js';
import { toBound, type Bound } from '../report.js';

export interface BakeReport extends BakeManifest {
  /** Of the texture, with its mipmaps. */
  readonly bytes: number;
  /** Of a lookup table, when costs are asked for. */
  readonly table?: TableReport;
}

export interface TableReport {
  /** Absolute, at the default parameters. Null where the function or the table is not finite. */
  readonly largestError: Bound;
  readonly meanError: Bound;
  /** By each call: an estimate of the function's longest path, less the lookup's. */
  readonly arithmeticSaved: Bound;
}

/** Trying a table means baking it, which a plain build does not wait for. */
export function reportBake(shader: Shader, bake: BakeManifest, triesTable: boolean): BakeReport {
  const texels = levelsOf(bake).reduce((sum, { width, height }) => sum + width * height * bake.layers, 0);
  const trial = triesTable ? shader.tryTable?.() : undefined;
  return { ...bake, bytes: texels * bytesPerTexelOf(bake.format), ...(trial && { table: reportTable(trial) }) };
}

function reportTable({ error, computing, sampling }: TableTrial): TableReport {
  return {
    largestError: toFigure(error.largest),
    meanError: toFigure(error.mean),
    arithmeticSaved: toBound(arithmeticOf(computing) - arithmeticOf(sampling)),
  };
}

const toFigure = (error: number): Bound => toBound(Number(error.toPrecision(2)));

const arithmeticOf = (shader: Shader): number =>
  MEASURES.arithmetic(buildVariant(shader, shader.variants[0]!, { guarded: true, without: [] }));
