import { existsSync, readFileSync } from 'node:fs';
import { packTextures, type PackedTexture } from '@mordant/assets';
import type { MaskChannel } from '@mordant/format';
import { masksOf, suggest } from '@mordant/ir';
import type { ConfigOption } from '@mordant/project/config/find-config';
import { displayPath } from '@mordant/project/display-path';
import type { Painted } from '@mordant/project/files/previous-bundle';
import { commentInPng, pngFile } from '@mordant/project/files/signatures';
import { fileOutput } from '@mordant/project/files/write-files';
import { loadLocked } from '@mordant/project/job/load-project';
import { noteInput } from '@mordant/project/load/inputs';
import type { LockOptions } from '@mordant/project/lock/locked-shaders';
import { refuseMoves } from '@mordant/project/lock/moved-masks';
import { UsageError } from '@mordant/project/usage-error';
import { table } from '@mordant/report/blocks';
import { renderForTerminal } from '@mordant/report/terminal';
import { painterFor, printable } from '@mordant/report/text';
import { chooseShader, splitAssignment } from '../commands/arguments.js';
import { runAndPrintDiagnostics } from '../commands/faults.js';

interface PackOptions extends ConfigOption, LockOptions {
  readonly out: string;
  readonly shader?: string;
  readonly image?: readonly string[];
  readonly fill?: readonly string[];
  readonly only?: readonly string[];
}

export async function pack(file: string, folder: string, options: PackOptions): Promise<number> {
  return runAndPrintDiagnostics(async () => {
    const locked = await loadLocked(file, options, (shaders) => chooseShader(shaders, options.shader));
    const shader = locked.shaders[0]!;
    const { name } = shader;
    const all = shader.kind === 'material' ? [...shader.masks, ...shader.packed] : [];
    if (all.length === 0) throw new UsageError(`${name} has no masks and no packed texture.`);
    const channels = onlyIn(all, options.only);
    const otherNames = all.filter((one) => !channels.includes(one)).map((one) => one.name);
    const written = await packTextures({
      channels,
      otherNames,
      folder,
      given: givenSources(all, options),
      out: options.out,
    });
    for (const { from } of written.flatMap(({ sources }) => sources)) if (typeof from === 'string') noteInput(from);
    const outputs = written.map(({ file: path, png, sources }) => {
      const held = masksOf(shader).filter(({ texture }) => texture === sources[0]!.texture);
      return fileOutput(pngFile(path, png, held.length > 0 ? JSON.stringify({ name, masks: held }) : undefined));
    });
    const lockFiles = await locked.record(outputs, () => {
      for (const { file: path } of written) refuseMoves(locked, paintedIn(path), displayPath(path));
    });
    process.stdout.write(describe(written));
    for (const recorded of lockFiles)
      process.stdout.write(`Recorded the channels in ${printable(displayPath(recorded))}. Commit it.\n`);
    return [];
  });
}

/** A mask texture that we packed says what its channels hold, in case the lock file is lost. */
function paintedIn(path: string): Painted[] {
  const comment = existsSync(path) ? commentInPng(readFileSync(path)) : undefined;
  return comment === undefined ? [] : [JSON.parse(comment) as Painted];
}

function checkAmong(option: string, name: string, all: readonly MaskChannel[], key: 'name' | 'texture'): string {
  const choices = [...new Set(all.map((channel) => channel[key]))];
  if (choices.includes(name)) return name;
  throw new UsageError(`${option}: the material has no \`${name}\`. ${suggest(name, choices)}`);
}

function onlyIn(all: readonly MaskChannel[], only: readonly string[] | undefined): MaskChannel[] {
  for (const name of only ?? []) checkAmong('--only', name, all, 'texture');
  return all.filter(({ texture }) => only?.includes(texture) ?? true);
}

function givenSources(
  all: readonly MaskChannel[],
  { image = [], fill = [] }: PackOptions,
): Map<string, string | number> {
  const given = new Map<string, string | number>();
  const add = (option: string, assignment: string, parse: (text: string) => string | number): void => {
    const [name, text] = splitAssignment(option, 'VALUE', assignment);
    if (given.has(name)) throw new UsageError(`\`${name}\` is given twice.`);
    given.set(checkAmong(option, name, all, 'name'), parse(text));
  };
  for (const assignment of image) add('--image', assignment, String);
  for (const assignment of fill) add('--fill', assignment, parseShare);
  return given;
}

function parseShare(text: string): number {
  if (/^(?:0?\.\d+|0|1(?:\.0+)?)$/.test(text)) return Number(text);
  throw new UsageError(`--fill takes a number from 0 to 1, not ${text}.`);
}

function describe(written: readonly PackedTexture[]): string {
  const rows = written.flatMap(({ file, width, height, sources }) =>
    sources.map(({ name, channel, from }, index) => [
      index === 0 ? displayPath(file) : '',
      channel,
      name,
      typeof from === 'number' ? `all ${from}` : displayPath(from),
      index === 0 ? `${width}×${height}` : '',
    ]),
  );
  return renderForTerminal(table(['Wrote', 'Channel', 'Holds', 'From', 'Size'], 4, rows), painterFor(process.stdout));
}
