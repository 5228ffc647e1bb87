import { MEASURES, toBound, type BakeReport, type Bound, type TableReport } from '@mordant/analysis';
import { bytesPerTexelOf, levelsOf } from '@mordant/format';
import type { BakeShader, PlainShader, TableTrial } from '@mordant/ir';
import { buildVariant } from '../build-variant.js';

/** Measuring a table means baking it, which a plain build does not wait for. */
export function reportBake(shader: BakeShader, triesTable: boolean): BakeReport {
  const { bake } = shader;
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

const arithmeticOf = (shader: PlainShader): number =>
  MEASURES.arithmetic(buildVariant(shader, shader.variants[0]!, { instrumented: true, without: [] }));
