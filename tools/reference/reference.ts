/** Generates the API reference from the entry points' doc comments, with TypeDoc. */

import { fileURLToPath } from 'node:url';
import { Application, type ProjectReflection, type TypeDocOptions } from 'typedoc';
import { load as loadMarkdown, type PluginOptions } from 'typedoc-plugin-markdown';
import { ENTRY_POINTS } from '../build/entry-points.js';
import { GROUP_ORDER, useCompactTheme } from './theme.js';

const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));

export const REFERENCE_FOLDER = pathOf('../../docs/api');

const OPTIONS: TypeDocOptions & PluginOptions = {
  name: 'API reference',
  entryPoints: Object.values(ENTRY_POINTS),
  tsconfig: pathOf('tsconfig.json'),
  plugin: [loadMarkdown],
  theme: 'compact',
  router: 'module',
  flattenOutputFiles: true,
  readme: 'none',
  groupOrder: GROUP_ORDER,
  sort: ['source-order'],
  sortEntryPoints: false,
  excludeExternals: true,
  excludeInternal: true,
  excludeProtected: true,
  disableGit: true,
  sourceLinkTemplate: '{path}',
  hidePageHeader: true,
  hideBreadcrumbs: true,
  // `npm run typecheck` does that.
  skipErrorChecking: true,
  logLevel: 'Error',
};

/** Replaces the folder with a page for each entry point. */
export async function writeReference(out: string): Promise<ProjectReflection> {
  const app = await Application.bootstrapWithPlugins({ ...OPTIONS, out }, []);
  useCompactTheme(app);
  const project = await app.convert();
  if (project) await app.generateOutputs(project);
  if (!project || app.logger.hasErrors()) throw new Error('TypeDoc could not write the reference.');
  return project;
}
