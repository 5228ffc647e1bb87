/** `export --to ENGINE`: the files that put each material into an engine's project. */

import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { compileForHost } from '@mordant/compiler';
import { godotFiles } from '@mordant/export';
import { masksOf, ShaderError, type HostedMaterial, type Shader } from '@mordant/ir';
import { findConfig } from '@mordant/project/config/find-config';
import { displayPath } from '@mordant/project/display-path';
import { ExportOutput, type ExportedFile } from '@mordant/project/exports/export-output';
import { isMaterialResource, mergeTres } from '@mordant/project/exports/merge-tres';
import { runJob } from '@mordant/project/job/job';
import type { LoadedProject, ProjectOptions } from '@mordant/project/job/load-project';
import { noteInput } from '@mordant/project/load/inputs';
import { refuseMoves } from '@mordant/project/lock/moved-masks';
import { folderOfPresets } from '@mordant/project/preset-images';
import { outline } from '@mordant/report/outline';
import { renderForTerminal } from '@mordant/report/terminal';
import { painterFor, printable } from '@mordant/report/text';
import { HOSTS, type HostName } from '@mordant/targets';
import { printDiagnostics } from '../commands/faults.js';
import { describeChanges } from './summary.js';

interface Options extends ProjectOptions {
  readonly to: HostName;
  readonly out: string;
  readonly dump?: boolean;
}

type Writer = (material: HostedMaterial) => Omit<ExportedFile, 'sources'>[];

const WRITERS: Record<HostName, Writer> = {
  godot: (material) =>
    godotFiles(material, (path) => readImage(material.shader, path)).map((file) => ({
      ...file,
      merge: isMaterialResource(file.contents) ? mergeTres : undefined,
    })),
};

function readImage(shader: Shader, path: string): Uint8Array {
  const file = noteInput(resolve(folderOfPresets(shader), path));
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return readFileSync(file);
  throw new ShaderError({
    code: 'missing-image',
    message: `A preset of \`${shader.name}\` names ${displayPath(file)}, which is not a file.`,
    position: shader.site.position(),
    fix: 'Correct the path. It counts from the module that declares the material.',
  });
}

export async function exportMaterials(
  paths: readonly string[],
  options: Options,
  beforeWriting?: () => void,
): Promise<number> {
  const { to, out } = options;
  const config = await findConfig(paths, options);
  let written = '';
  const result = await runJob(
    paths,
    { ...options, hoist: false, cache: false },
    config,
    async (locked, given, _, exporters) => {
      const { report, materials } = compileForHost(locked.shaders, HOSTS[to], given);
      if (!report.ok) return report;
      const files = materials.flatMap((material) => filesOf(material, to, exporters));
      const modules = new Map([...exporters].map(([file, shaders]) => [file, shaders.flatMap(paintedOf)]));
      beforeWriting?.();
      const output = new ExportOutput(out, { target: to, files, modules });
      const record = `the entries under \`shaders\` in ${displayPath(output.ledgerFile)}`;
      const checkMasks = (): void => refuseMoves(locked, output.before().shaders, record, true);
      const lockFiles = await locked.record([output], checkMasks);
      const recorded = lockFiles.map((file) => `Recorded new masks in ${displayPath(file)}; commit it.\n`);
      written = `\n${printable(recorded.join(''))}${describeChanges(output, out)}`;
      return { ...report, warnings: [...report.warnings, ...output.changes.warnings] };
    },
  );
  process.stdout.write(renderForTerminal(outline(result), painterFor(process.stdout)) + written);
  return printDiagnostics(result.diagnostics, result.warnings);
}

/** The compiler gives a copy of each shader, and has checked that their names differ. */
function filesOf(material: HostedMaterial, to: HostName, exporters: LoadedProject['exporters']): ExportedFile[] {
  const isMeant = ({ name }: Shader): boolean => name === material.shader.name;
  const sources = [...exporters].flatMap(([file, shaders]) => (shaders.some(isMeant) ? file : []));
  return WRITERS[to](material).map((file) => ({ ...file, sources }));
}

const paintedOf = (shader: Shader) =>
  masksOf(shader).length > 0 ? [{ name: shader.name, masks: [...masksOf(shader)] }] : [];
