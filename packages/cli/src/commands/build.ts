import {
  analyse,
  compile,
  REPORT_FORMAT_VERSION,
  type CompileOptions,
  type Report,
  type Target,
} from '@mordant/compiler';
import { ShaderError, type Shader } from '@mordant/ir';
import { loadShaders } from '../load/load-shaders.js';
import { renderReport } from '../output/table.js';
import { displayPath, painterFor } from '../output/text.js';
import { writeBundles } from '../output/write-bundles.js';
import { conclude } from './faults.js';

interface CommonOptions {
  readonly target?: readonly Target[];
  readonly hoist: boolean;
  readonly dump?: boolean;
}

export async function build(
  paths: readonly string[],
  options: CommonOptions & { readonly out: string },
): Promise<number> {
  let written = '';
  const result = await withShaders(paths, async (shaders) => {
    const { report: outcome, bundles } = await compile(shaders, compileOptions(options));
    writeBundles(options.out, bundles);
    if (outcome.ok) written = `\nWrote ${Object.keys(bundles).join(', ')} to ${options.out}\n`;
    return outcome;
  });
  process.stdout.write(renderReport(result, painterFor(process.stdout)) + written);
  return conclude(result.diagnostics);
}

export async function report(
  paths: readonly string[],
  options: CommonOptions & { readonly json?: boolean },
): Promise<number> {
  const result = await withShaders(paths, async (shaders) => analyse(shaders, compileOptions(options)));
  process.stdout.write(options.json ? toJson(result) : renderReport(result, painterFor(process.stdout)));
  return conclude(result.diagnostics);
}

const compileOptions = ({ target, hoist, dump }: CommonOptions): CompileOptions => ({
  targets: target,
  guarded: true,
  hoist,
  dump: dump ? (title, text) => process.stderr.write(`// ${title}\n${text}\n\n`) : undefined,
});

/** A module that fails to load gives a report like any other fault. */
async function withShaders(paths: readonly string[], work: (shaders: Shader[]) => Promise<Report>): Promise<Report> {
  try {
    return await work(await loadShaders(paths));
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return { formatVersion: REPORT_FORMAT_VERSION, ok: false, shaders: [], diagnostics: error.diagnostics };
  }
}

/** Paths are relative, so that reports from two machines can be compared. */
function toJson(result: Report): string {
  return `${JSON.stringify(result, (key, value: unknown) => (key === 'file' && typeof value === 'string' ? displayPath(value) : value), 2)}\n`;
}
