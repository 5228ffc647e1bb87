import { cross as crossTo, crossToTypeScript, type Crossed } from '@mordant/compiler';
import type { Binding } from '@mordant/format';
import type { ForeignShader, Shader } from '@mordant/ir';
import { spirvFile, textFile } from '@mordant/project/files/signatures';
import { writeFiles } from '@mordant/project/files/write-files';
import { profilesNamed } from '@mordant/project/job/profiles';
import { isForeign, loadForeign, type ForeignOptions } from '@mordant/project/load/foreign';
import { UsageError } from '@mordant/project/usage-error';
import { descriptorOf, type SlotKind, type SlotModel, type StorageTable, type Target } from '@mordant/targets';
import { runAndPrintDiagnostics } from './faults.js';

interface CrossOptions extends ForeignOptions {
  readonly to: Target | 'ts';
  readonly out?: string;
  readonly profile?: readonly string[];
}

export async function cross(file: string, options: CrossOptions): Promise<number> {
  const { to, out } = options;
  if (!isForeign(file)) throw new UsageError(`${file} is not a .vert, .frag, .comp, .wgsl or .spv file.`);
  const profiles = profilesNamed(options.profile ?? []);
  return runAndPrintDiagnostics(async () => {
    const shaders = await loadForeign(file, options);
    const code = to === 'ts' ? await toTypeScript(shaders, options) : await toTarget(onlyOne(shaders), to, profiles);
    if (typeof code !== 'string' && out === undefined && process.stdout.isTTY)
      throw new UsageError('The code is binary. Add --out, or redirect it.');
    if (out === undefined) process.stdout.write(code);
    else await writeFiles(typeof code === 'string' ? textFile(out, code) : spirvFile(out, code));
    return [];
  });
}

function onlyOne(shaders: readonly Shader[]): Shader {
  if (shaders.length === 1) return shaders[0]!;
  throw new UsageError(
    `Choose an entry point with --entry: ${shaders.map(({ name }) => name.split(':').at(-1)).join(', ')}.`,
  );
}

/** A vertex and a fragment stage make one program. */
async function toTypeScript(shaders: readonly ForeignShader[], options: CrossOptions): Promise<string> {
  const { vertex } = options;
  const others =
    vertex === undefined
      ? []
      : await loadForeign(vertex, {
          ...options,
          vertex: undefined,
          entry: undefined,
          constant: [],
          inputAttachment: [],
        });
  const all = [...shaders, ...others.filter(({ stage }) => stage === 'vertex')];
  const isPair = all.length === 2 && all[0]!.stage !== all[1]!.stage;
  return isPair ? crossToTypeScript(all[0]!, all[1]) : crossToTypeScript(onlyOne(all));
}

async function toTarget(
  shader: Shader,
  target: Target,
  profiles: ReturnType<typeof profilesNamed>,
): Promise<string | Uint8Array> {
  const { code, pass } = await crossTo(shader, target, { profiles });
  const { slots } = descriptorOf(target);
  return typeof code === 'string' && slots ? describeSlots(pass, slots) + code : code;
}

/** A target with flat tables has no groups, so its host must be told which slot stands for which binding. */
function describeSlots(pass: Crossed['pass'], { spell, storage }: SlotModel): string {
  if (!spell || !storage) return '';
  const { storageBuffers = [], bufferSizes } = pass;
  const tables: Record<SlotKind | StorageTable, Binding[]> = {
    buffers: [...pass.blocks],
    textures: [...pass.textures],
    samplers: [...pass.samplers],
    writable: [],
  };
  for (const buffer of storageBuffers)
    tables[buffer.access === 'read' ? storage.readBuffers : storage.writableBuffers].push(buffer);
  for (const texture of 'stage' in pass ? pass.storageTextures : [])
    tables[texture.access === 'read' ? storage.readTextures : storage.writableTextures].push(texture);
  const lines = Object.entries(tables).flatMap(([table, bindings]) =>
    bindings.map(
      ({ slot, group, binding }) =>
        `// ${spell(table as keyof typeof tables, slot!)} is group ${group}, binding ${binding}.\n`,
    ),
  );
  if (bufferSizes)
    lines.push(
      `// ${spell('buffers', bufferSizes.slot)} holds the size in bytes of each storage buffer, as a uint at the index of its slot.\n`,
    );
  return lines.length > 0 ? `${lines.join('')}\n` : '';
}
