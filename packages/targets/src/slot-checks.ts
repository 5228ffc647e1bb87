/** Checks the slots that a pass ends up with, some of which the engine and the config have chosen. */

import type { BuiltPass, Diagnostic } from '@mordant/ir';
import type { Platform, Tables } from './platforms.js';
import { pinOf, RESOURCES_IN, SLOT_KINDS, storageIn, type PassSlots } from './slots.js';
import type { SlotKind } from './target.js';

const NOUNS: Record<SlotKind, string> = { textures: 'Texture', samplers: 'Sampler', buffers: 'Block' };

export function checkSlots(pass: BuiltPass, slots: PassSlots, { name, tables }: Platform): Diagnostic[] {
  return tables
    ? [
        ...checkTables(pass, slots, tables, name),
        ...checkStorage(pass, slots, tables, name),
        ...checkWritable(pass, slots, tables, name),
      ]
    : [];
}

/** Storage has one slot for both stages, so there may be no such slot although each stage has room. */
function checkStorage(pass: BuiltPass, slots: PassSlots, tables: Tables, platform: string): Diagnostic[] {
  return SLOT_KINDS.flatMap((kind) => {
    const size = tables.sizes[kind] ?? Infinity;
    const sizes =
      kind === 'buffers' && slots.bufferSizes
        ? [{ ...slots.bufferSizes, subject: 'The list of buffer sizes', site: undefined }]
        : [];
    const storage = storageIn(kind, pass, slots, tables).map(({ name, slot, resource }) => ({
      subject: `Storage \`${name}\``,
      slot,
      site: resource.site,
    }));
    return [...storage, ...sizes]
      .filter(({ slot }) => slot >= size)
      .map(({ subject, slot, site }): Diagnostic => ({
        code: 'platform-limit',
        message: `${subject} needs slot ${slot}, but ${platform} has only ${size}, counted from 0.`,
        position: site?.position(),
        fix: 'Join buffers, or reserve fewer slots.',
      }));
  });
}

function checkWritable(pass: BuiltPass, slots: PassSlots, tables: Tables, platform: string): Diagnostic[] {
  const writable = storageIn('writable', pass, slots, tables);
  const first = writable[tables.writableSlots ?? Infinity];
  if (!first) return [];
  return [
    {
      code: 'platform-limit',
      message: `This kernel can write ${writable.length} storage buffers and textures, but ${platform} allows ${tables.writableSlots} in all.`,
      position: first.resource.site?.position(),
      fix: 'Make the buffers that it only reads read-only, join buffers, or split the kernel.',
    },
  ];
}

function checkTables({ resources }: BuiltPass, slots: PassSlots, tables: Tables, platform: string): Diagnostic[] {
  return SLOT_KINDS.flatMap((kind) =>
    resources[RESOURCES_IN[kind]].flatMap(({ name, resource, stages }): Diagnostic[] => {
      const slot = slots[RESOURCES_IN[kind]].get(name)!;
      const size = tables.sizes[kind] ?? Infinity;
      const holdsVertices = kind === 'buffers' && stages.includes('vertex') && slots.vertexBuffers.includes(slot);
      const clash = holdsVertices ? 'that holds vertex data' : clashWithPins(tables, kind, name, slot);
      if (slot < size && !clash) return [];
      const subject = `${NOUNS[kind]} \`${name}\` needs slot ${slot}`;
      const position = 'site' in resource ? resource.site?.position() : undefined;
      return clash
        ? [
            {
              code: 'binding-clash',
              message: `${subject} on ${platform}, but ${clash}.`,
              position,
              fix: "Make the block's `slot` and the config's `slots` agree.",
            },
          ]
        : [
            {
              code: 'platform-limit',
              message: `${subject}, but ${platform} has only ${size}, counted from 0.`,
              position,
              fix: 'Give it a lower slot, or reserve fewer.',
            },
          ];
    }),
  );
}

function clashWithPins(tables: Tables, kind: SlotKind, name: string, slot: number): string | undefined {
  const own = pinOf(tables, kind, name);
  if (own !== undefined && own !== slot) return `the config pins it to ${own}`;
  const rival = Object.entries(tables.pinned?.[kind] ?? {}).find(([other, pin]) => pin === slot && other !== name);
  return rival && `the config pins \`${rival[0]}\` there`;
}
