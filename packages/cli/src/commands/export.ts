import type { ProjectOptions } from '@mordant/project/job/load-project';
import { UsageError } from '@mordant/project/usage-error';
import { INCLUDE_LANGUAGES, type HostName, type IncludeLanguage } from '@mordant/targets';

export interface ExportOptions extends ProjectOptions {
  readonly to: HostName | IncludeLanguage;
  readonly out?: string;
  readonly prefix?: string;
  readonly dump?: boolean;
}

const isLanguage = (to: string): to is IncludeLanguage => INCLUDE_LANGUAGES.some((language) => language === to);

export async function exportTo(
  paths: readonly string[],
  options: ExportOptions,
  beforeWriting?: () => void,
): Promise<number> {
  const { to, out } = options;
  if (isLanguage(to))
    return (await import('../export/includes.js')).exportFunctions(paths, { ...options, to }, beforeWriting);
  if (!out) throw new UsageError("Name the output folder with --out. It should lie in the engine's project.");
  if (options.prefix !== undefined)
    throw new UsageError(`--prefix is for ${INCLUDE_LANGUAGES.join(', ')}, not for ${to}.`);
  return (await import('../export/engines.js')).exportMaterials(paths, { ...options, to, out }, beforeWriting);
}
