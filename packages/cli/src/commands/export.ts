import type { ProjectOptions } from '@mordant/project/job/load-project';
import type { IncludeLanguage } from '@mordant/targets';

export interface ExportOptions extends ProjectOptions {
  readonly to: IncludeLanguage;
  readonly out?: string;
  readonly prefix?: string;
  readonly dump?: boolean;
}

export async function exportTo(
  paths: readonly string[],
  options: ExportOptions,
  beforeWriting?: () => void,
): Promise<number> {
  return (await import('../export/includes.js')).exportFunctions(paths, options, beforeWriting);
}
