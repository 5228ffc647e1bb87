/** Which textures to pack together, to bring a variant back within a limit. */

import {
  channelsOf,
  eachStage,
  engineTexturesOf,
  getOrInsert,
  instructionsOf,
  isGather,
  isSample,
  MAIN_PASS,
  mainStageOf,
  masksOf,
  revise,
  rewrite,
  type Block,
  type BuiltPass,
  type BuiltVariant,
  type Sample,
  type Texture,
  type Value,
} from '@mordant/ir';
import { declaredRanges, Demand, mergeValues, shareSamples } from '@mordant/passes';
import { countSamples } from '../costs/sample-counts.js';

const CHANNELS = 'rgba';
const ALPHA = 0b1000;

/** A texture whose channels could be packed with another's. */
interface Usage {
  readonly texture: Texture;
  readonly sampler: string | undefined;
  /** One bit for each channel that is read. */
  channels: number;
  /** The coordinates at which it is read. Equal coordinates have been merged into one value by now. */
  readonly coordinates: Set<Value>;
}

const countOf = (channels: number): number => [1, 2, 4, 8].filter((bit) => channels & bit).length;

const widthOf = (group: readonly Usage[]): number => group.reduce((sum, { channels }) => sum + countOf(channels), 0);

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);

/** Each sample of a pass, with its texture as declared, and a bit for each channel that is used. */
export const channelsSampledIn = ({
  stages,
  resources,
}: BuiltPass): { read: Sample; texture: Texture; channels: number }[] =>
  eachStage(stages).flatMap(({ module: { body } }) => {
    const demand = new Demand(body);
    return instructionsOf(body)
      .filter(isSample)
      .map((read) => ({
        read,
        texture: resources.textures.find(({ name }) => name === read.texture.name)!.resource,
        channels: channelsOf(read, demand.of(read)),
      }));
  });

function usagesOf({ passes, shader }: BuiltVariant): Usage[] {
  const usages = new Map<string, Usage>();
  for (const { read, texture, channels } of passes.flatMap(channelsSampledIn)) {
    const first = { texture, sampler: read.sampler?.name, channels, coordinates: new Set<Value>() };
    const usage = getOrInsert(usages, texture.name, () => first);
    usage.channels |= channels;
    // A gather reads one channel, so it would not merge with a read of the texture that it is packed into.
    if (!isGather(read.mode)) usage.coordinates.add(read.operands[0]!);
  }
  // The atlas is packed already, and its channels are locked.
  const fixed = new Set([...engineTexturesOf(shader), ...masksOf(shader).map(({ texture }) => texture)]);
  return [...usages.values()].filter(({ texture }) => !fixed.has(texture.name) && !texture.depth && !texture.scalar);
}

const isEncoded = ({ texture, channels }: Usage): boolean => texture.colorSpace === 'srgb' && (channels & ~ALPHA) !== 0;

/** An sRGB format decodes red, green and blue alike, and never alpha. */
function fitTogether(group: readonly Usage[]): boolean {
  const encoded = group.filter(isEncoded).reduce((sum, { channels }) => sum + countOf(channels & ~ALPHA), 0);
  const all = widthOf(group);
  return encoded === 0 ? all <= 4 : encoded <= 3 && all - encoded <= 1;
}

/** Packing saves a sample only for textures that are read at the same coordinates. */
const sharesCoordinates = (group: readonly Usage[], { coordinates }: Usage): boolean =>
  [...group[0]!.coordinates].some((value) => coordinates.has(value));

function hasRoom(group: readonly Usage[], usage: Usage): boolean {
  const { sampler, texture } = group[0]!;
  return sampler === usage.sampler && texture.dimension === usage.texture.dimension && fitTogether([...group, usage]);
}

/** Textures with few channels join their neighbours, as an artist would pack them. The rest fill spare channels. */
function packTogether(usages: readonly Usage[], mustSaveSamples: boolean): Usage[][] {
  let groups: Usage[][] = [];
  for (const usage of usages.toSorted((a, b) => widthOf([a]) - widthOf([b]))) {
    const home =
      widthOf([usage]) <= 2 && groups.find((group) => sharesCoordinates(group, usage) && hasRoom(group, usage));
    if (home) home.push(usage);
    else groups.push([usage]);
  }
  for (const [leader] of groups.toSorted((a, b) => widthOf(a) - widthOf(b))) {
    const leaving = groups.find((group) => group[0] === leader)!;
    const staying = groups.filter((group) => group !== leaving);
    groups = fillSpareChannels(leaving, staying, mustSaveSamples) ?? groups;
  }
  return groups.filter((group) => group.length > 1);
}

/** Undefined unless all fit. A colour's alpha is used before a normal map's, which compresses badly with alpha. */
function fillSpareChannels(
  usages: readonly Usage[],
  groups: readonly Usage[][],
  mustSaveSamples: boolean,
): Usage[][] | undefined {
  const homes = groups.map((group) => [...group]);
  for (const usage of usages) {
    const appeal = (group: Usage[]): number =>
      2 * Number(sharesCoordinates(group, usage)) + Number(group.some(isEncoded));
    const [home] = homes
      .filter((group) => hasRoom(group, usage) && (!mustSaveSamples || sharesCoordinates(group, usage)))
      .toSorted((a, b) => appeal(b) - appeal(a));
    if (!home) return undefined;
    home.push(usage);
  }
  return homes;
}

/** The samples that a pixel would save at most. This reads each group from one texture, and merges equal samples. */
function samplesSaved({ passes, materialBlock }: BuiltVariant, groups: readonly Usage[][]): number {
  const { body } = mainStageOf(passes.find(({ pass }) => pass.name === MAIN_PASS)!.stages).module;
  const homes = new Map(
    groups.flatMap((group) => group.map(({ texture }) => [texture.name, group[0]!.texture] as const)),
  );
  const packed = rewrite(body, (instruction, rewriter) => {
    const texture = instruction.op === 'texture' && homes.get(instruction.texture.name);
    return texture ? rewriter.emit(revise(instruction, { texture })) : rewriter.keep(instruction);
  });
  const mostIn = (block: Block): number => countSamples(block, declaredRanges(materialBlock)).max ?? Infinity;
  return mostIn(body) - mostIn(mergeValues(shareSamples(packed)));
}

export function adviseOnPacking(built: BuiltVariant, saving: 'textures' | 'samples'): string[] {
  const savedBy = (groups: readonly Usage[][]): number =>
    saving === 'samples' ? samplesSaved(built, groups) : groups.flat().length - groups.length;
  const useful = packTogether(usagesOf(built), saving === 'samples')
    .map((group) => ({ group, saved: savedBy([group]) }))
    .filter(({ saved }) => saved > 0);
  const spell = ({ texture, channels }: Usage): string =>
    `\`${texture.name}\`.${[...CHANNELS].filter((_, index) => (channels >> index) & 1).join('')}`;
  return [
    ...useful.map(({ group, saved }) => `Pack ${listed(group.map(spell))} into one texture, which saves ${saved}.`),
    ...(useful.length > 1 ? [`All that packing saves ${savedBy(useful.map(({ group }) => group))} ${saving}.`] : []),
  ];
}
