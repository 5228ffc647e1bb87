import { readFileSync, statSync } from 'node:fs';
import { isModel, optimizeModel, type Optimisation } from '@mordant/assets';
import { percentage } from '@mordant/compiler';
import { concluding } from '../commands/faults.js';
import { modelFiles } from '../files/signatures.js';
import { writeFiles } from '../files/write-files.js';
import { noteInput } from '../load/inputs.js';
import { displayPath, painterFor } from '../output/text.js';
import { counted, list, table, type Block } from '../report/blocks.js';
import { renderForTerminal } from '../report/terminal.js';
import { UsageError } from '../usage-error.js';

export async function optimize(
  file: string,
  { out, joinNamed = false }: { readonly out: string; readonly joinNamed?: boolean },
): Promise<number> {
  for (const path of [file, out]) if (!isModel(path)) throw new UsageError(`${path} is not a .gltf or .glb file.`);
  return concluding(async () => {
    const result = await optimizeModel(file, out, joinNamed);
    result.inputs.forEach(noteInput);
    await writeFiles(
      ...modelFiles(result.files, statSync(out, { throwIfNoEntry: false })?.isFile() ? readFileSync(out) : undefined),
    );
    process.stdout.write(renderForTerminal(describe(result), painterFor(process.stdout)));
    return [];
  });
}

function describe({ before, after, mergedMaterials, joinedMeshes, namedDraws, files }: Optimisation): Block[] {
  const rows = [
    ['Draw calls', String(before.drawCalls), String(after.drawCalls)],
    ['Double-sided area', percentage(before.doubleSidedShare), percentage(after.doubleSidedShare)],
    ['Triangles', String(before.triangles), String(after.triangles)],
  ];
  const lines = [
    ...mergedMaterials.map(({ from, into }) => `merged material ${from || '(unnamed)'} into ${into || '(unnamed)'}`),
    ...joinedMeshes.filter(Boolean).map((name) => `joined mesh ${name} to a sibling's`),
    ...(namedDraws > 0
      ? [`--join-named would save ${counted(namedDraws, 'more draw')}, by moving geometry off named nodes`]
      : []),
  ];
  return [
    ...table(['', 'Before', 'After'], 1, rows),
    ...list(lines.map((text) => ({ text }))),
    { kind: 'note', text: `Wrote ${[...files.keys()].map(displayPath).join(', ')}` },
  ];
}
