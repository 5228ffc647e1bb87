import { readFileSync, statSync } from 'node:fs';
import { percentage } from '@mordant/analysis';
import {
  isModel,
  optimizeModel,
  tryOptimizing,
  type Geometry,
  type Optimisation,
  type Permissions,
} from '@mordant/assets';
import { displayPath } from '@mordant/project/display-path';
import { modelFiles } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { noteInput } from '@mordant/project/load/inputs';
import { UsageError } from '@mordant/project/usage-error';
import { counted, list, table, type Block } from '@mordant/report/blocks';
import { renderForTerminal } from '@mordant/report/terminal';
import { painterFor } from '@mordant/report/text';
import { runAndPrintDiagnostics } from '../commands/faults.js';

const FLAGS = [
  ['joinNamed', '--join-named', 'a game could no longer find by name what is merged'],
  ['splitSides', '--split-sides', 'closed surfaces would not show from inside'],
] as const;

export async function optimize(
  file: string,
  { out, ...permissions }: Permissions & { readonly out: string },
): Promise<number> {
  for (const path of [file, out]) if (!isModel(path)) throw new UsageError(`${path} is not a .gltf or .glb file.`);
  return runAndPrintDiagnostics(async () => {
    const result = await optimizeModel(file, out, permissions);
    const offers = await offersFor(file, permissions, result.after);
    result.inputs.forEach(noteInput);
    await writeFiles(
      ...modelFiles(result.files, statSync(out, { throwIfNoEntry: false })?.isFile() ? readFileSync(out) : undefined),
    );
    process.stdout.write(renderForTerminal(describe(result, offers), painterFor(process.stdout)));
    return [];
  });
}

/** What each flag that was not given would change. */
async function offersFor(file: string, given: Permissions, now: Geometry): Promise<string[]> {
  const offers: string[] = [];
  for (const [key, flag, price] of FLAGS) {
    if (given[key]) continue;
    const effects = effectsOf(now, await tryOptimizing(file, { ...given, [key]: true }));
    offers.push(
      effects ? `${flag} would ${effects}, but ${price}` : `${flag} would save no draws and no double-sided area`,
    );
  }
  return offers;
}

function effectsOf(now: Geometry, then: Geometry): string {
  const saved = now.drawCalls - then.drawCalls;
  const [from, to] = [now, then].map(({ doubleSidedShare }) => percentage(doubleSidedShare));
  return [
    ...(from === to ? [] : [`take the double-sided area from ${from} to ${to}`]),
    ...(saved > 0 ? [`save ${counted(saved, 'more draw')}`] : []),
    ...(saved < 0 ? [`add ${counted(-saved, 'draw')}`] : []),
  ].join(' and ');
}

function describe({ before, after, merges, joinedMeshes, files }: Optimisation, offers: readonly string[]): Block[] {
  const rows = [
    ['Draw calls', String(before.drawCalls), String(after.drawCalls)],
    ['Double-sided area', percentage(before.doubleSidedShare), percentage(after.doubleSidedShare)],
    ['Triangles', String(before.triangles), String(after.triangles)],
  ];
  const merged = merges
    .filter(({ kind, from, into }) => kind === 'material' || from !== into)
    .map(({ kind, from, into }) =>
      from === into
        ? `merged equal materials ${from ? `named ${from}` : 'that have no name'}`
        : `merged ${kind} ${from || '(unnamed)'} into ${into || '(unnamed)'}`,
    );
  const joined = joinedMeshes.filter(Boolean).map((name) => `joined mesh ${name} to a sibling's`);
  const lines = new Set([...merged, ...joined, ...offers]);
  return [
    ...table(['', 'Before', 'After'], 1, rows),
    ...list([...lines].map((text) => ({ text }))),
    { kind: 'note', text: `Wrote ${[...files.keys()].map(displayPath).join(', ')}` },
  ];
}
