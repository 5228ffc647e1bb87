/** The record of where each material's masks are painted, which users commit. See docs/materials.md. */

import type { MaskChannel } from './manifest.js';
import { isRecord } from './value-path.js';

const FORMAT_VERSION = 1;
const CHANNEL = /^(masks(?:0|[1-9]\d{0,2}))\.([rgba])$/;

/** By material. It keeps materials and masks that have gone, since their textures have not. */
export type MaskLock = ReadonlyMap<string, readonly MaskChannel[]>;

export const spellChannel = ({ texture, channel }: MaskChannel): string => `${texture}.${channel}`;

/** The message goes on from the words "The lock file". Without a `fix`, the file should be restored. */
export type Refuse = (message: string, fix?: string) => never;

/** A lock that cannot be read whole is refused, never replaced. */
export function decodeMaskLock(text: string, refuse: Refuse): MaskLock {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    refuse(`is not JSON in UTF-8: ${(error as Error).message}.`);
  }
  refuseRepeatedKeys(text, refuse);
  if (!isRecord(parsed) || typeof parsed['formatVersion'] !== 'number') return refuse('has no `formatVersion`.');
  if (parsed['formatVersion'] !== FORMAT_VERSION)
    refuse(`has format ${parsed['formatVersion']}, and this Mordant reads ${FORMAT_VERSION}.`, 'Upgrade Mordant.');
  if (!isRecord(parsed['masks'])) return refuse('has no `masks`.');
  return new Map(Object.entries(parsed['masks']).map(([name, masks]) => [name, parseEntry(name, masks, refuse)]));
}

/** A merge that keeps both sides makes these, and `JSON.parse` would keep the last. The text is known to be JSON. */
function refuseRepeatedKeys(text: string, refuse: Refuse): void {
  const open: Set<string>[] = [];
  for (const [token, quoted, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === '{') open.push(new Set());
    if (token === '}') open.pop();
    if (!colon) continue;
    const key = JSON.parse(quoted!) as string;
    if (open.at(-1)!.has(key))
      refuse(`has \`${key}\` twice in one place.`, 'Join the two, and keep the channels that are painted.');
    open.at(-1)!.add(key);
  }
}

function parseEntry(material: string, masks: unknown, refuse: Refuse): MaskChannel[] {
  if (!isRecord(masks)) return refuse(`does not give the masks of \`${material}\` by name.`);
  const holders = new Map<unknown, string>();
  return Object.entries(masks).map(([name, place]) => {
    const [, texture, channel] = (typeof place === 'string' && CHANNEL.exec(place)) || [];
    if (!texture)
      refuse(`puts \`${name}\` of \`${material}\` in ${JSON.stringify(place)}.`, 'Name a channel, such as "masks0.r".');
    if (holders.has(place)) {
      refuse(
        `puts both \`${holders.get(place)}\` and \`${name}\` of \`${material}\` in ${String(place)}.`,
        'Two branches may each have added a mask. Remove the line of one, build, and paint that mask where it then is.',
      );
    }
    holders.set(place, name);
    return { name, texture, channel: channel as MaskChannel['channel'] };
  });
}

/** The text of a lock file. It has one mask on each line, in a fixed order, so that it merges well. */
export function formatMaskLock(lock: MaskLock): string {
  const masks = [...lock.keys()]
    .toSorted()
    .map((name) => [name, Object.fromEntries(lock.get(name)!.map((mask) => [mask.name, spellChannel(mask)]))]);
  return `${JSON.stringify({ formatVersion: FORMAT_VERSION, masks: Object.fromEntries(masks) }, undefined, 2)}\n`;
}
