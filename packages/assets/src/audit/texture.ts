/** One texture's memory, the format that would suit it, and what is wrong with it. */

import type { Diagnostic } from '@mordant/ir';
import { stemOf } from '../images/names.js';
import { astc, bytesOf, bytesPerTexel, ETC2_RGB, ETC2_RGBA, levelCountOf, type Format, type Shape } from './formats.js';
import type { Image } from './inspect.js';
import type { TextureAudit } from './report.js';
import { kindOf, roleNamed, type Role, type TextureUse } from './uses.js';

export interface Subject {
  readonly name: string;
  readonly image: Image;
  readonly use: (TextureUse & { readonly isMixed?: boolean }) | undefined;
  readonly boundTo: string | undefined;
  /** An earlier texture with the same pixels. */
  readonly duplicateOf: string | undefined;
}

export interface Verdict {
  readonly audit: TextureAudit;
  readonly warnings: readonly Diagnostic[];
  readonly bytesPerTexel: { readonly asIs: number; readonly advised: number };
}

const LONGEST_SIDES = { scene: 2048, interface: 1024, probe: 256 };

const letters = (channels: string, passes: (letter: string) => boolean): string =>
  channels.split('').filter(passes).join('');

const roleOf = ({ name, use }: Subject): Role | undefined =>
  use ? (use.isNormal ? 'normal' : use.colorSpace === 'srgb' ? 'color' : 'data') : roleNamed(stemOf(name));

/** Reading any colour channel of a grey image counts as reading all three. */
const isRead = (letter: string, { isGrey }: Image, { channels }: TextureUse): boolean =>
  isGrey && letter !== 'a' ? /[rgb]/.test(channels) : channels.includes(letter);

function needsAlpha({ image, use }: Subject): boolean {
  return image.channels.includes('a') && image.constants?.get('a') !== 255 && (use?.channels.includes('a') ?? true);
}

/** A float format stays, since ASTC's range is 0 to 1 on most phones. So does a format that is already smaller. */
function adviceFor(subject: Subject, candidate: Format): Format {
  const { format, isFloat, depth } = subject.image;
  return isFloat || depth > 1 || bytesPerTexel(format) <= bytesPerTexel(candidate) ? format : candidate;
}

function halvedToFit(shape: Shape, longest: number): Shape {
  const halvings = Math.max(Math.ceil(Math.log2(Math.max(shape.width, shape.height) / longest)), 0);
  return { ...shape, width: Math.max(shape.width >> halvings, 1), height: Math.max(shape.height >> halvings, 1) };
}

export function auditTexture(subject: Subject): Verdict {
  const { name, image, use, boundTo, duplicateOf } = subject;
  const kind = kindOf(name, image.isCube || (use?.isCube ?? false));
  const isFlat = image.constants?.size === 4;
  const advised = adviceFor(subject, astc(roleOf(subject) === 'normal' ? 5 : needsAlpha(subject) ? 6 : 8));
  const fallback =
    advised.name.startsWith('ASTC') && !image.isFloat ? (needsAlpha(subject) ? ETC2_RGBA : ETC2_RGB) : advised;
  const shape = halvedToFit(image, isFlat ? 1 : LONGEST_SIDES[kind]);
  const needsMipmaps = kind !== 'interface' && (boundTo === undefined || use!.wantsMipmaps);
  const bytesIn = (format: Format): number =>
    duplicateOf ? 0 : bytesOf(shape, format, needsMipmaps ? levelCountOf(shape) : 1);
  const hasMipmaps = image.hasMipmaps ?? (kind !== 'interface' && (use?.wantsMipmaps ?? true));
  const audit: TextureAudit = {
    name,
    width: image.width,
    height: image.height,
    kind,
    ...(boundTo !== undefined && { boundTo }),
    format: image.format.name,
    advisedFormat: advised.name,
    memory: {
      asIs: bytesOf(image, image.format, hasMipmaps ? image.levels || levelCountOf(image) : 1),
      advised: bytesIn(advised),
      fallback: bytesIn(fallback),
    },
    constantChannels: image.constants ? letters(image.channels, (letter) => image.constants!.has(letter)) : null,
    unreadChannels: use ? letters(image.channels, (letter) => !isRead(letter, image, use)) : null,
    ...(duplicateOf !== undefined && { duplicateOf }),
  };
  const lacksMipmaps = needsMipmaps && levelCountOf(image) > 1 && (!hasMipmaps || use?.wantsMipmaps === false);
  return {
    audit,
    warnings: [
      ...wasteIn(audit, subject),
      ...(lacksMipmaps ? [missingMipmaps(subject)] : []),
      ...colorSpaceFaults(subject),
    ],
    bytesPerTexel: { asIs: bytesPerTexel(image.format), advised: bytesPerTexel(advised) },
  };
}

function* wasteIn(
  { name, kind, width, height, unreadChannels, duplicateOf }: TextureAudit,
  { image, use }: Subject,
): Generator<Diagnostic> {
  if (duplicateOf)
    yield {
      code: 'duplicate-texture',
      message: `${name} has the same pixels as ${duplicateOf}.`,
      fix: 'Use one of them for both.',
    };
  if (Math.max(width, height) > LONGEST_SIDES[kind]) {
    const message = `${name} is ${width}×${height}, and on a phone ${kind === 'probe' ? 'probes' : `${kind} textures`} stay within ${LONGEST_SIDES[kind]}.`;
    yield { code: 'oversized-texture', message, fix: 'Scale it down.' };
  }
  if (width * height > 1) yield* constantWaste(name, image, use);
  // A compressed file does not say whether its alpha holds anything.
  const painted = letters(unreadChannels ?? '', (letter) =>
    image.constants ? !image.constants.has(letter) : letter !== 'a',
  );
  if (painted)
    yield {
      code: 'unread-channel',
      message: `Nothing reads ${painted} of ${name}.`,
      fix: 'Clear it, so that the rest compresses better, or pack another mask there.',
    };
}

/** A red, green or blue that nothing reads cannot be left out of a file, so one value is the best that it can hold. */
function* constantWaste(name: string, { channels, constants }: Image, use: Subject['use']): Generator<Diagnostic> {
  if (!constants) return;
  const isFlat = constants.size === 4;
  const isSpare = (letter: string): boolean => use?.channels.includes(letter) === false;
  const wasted = letters(channels, (letter) => constants.has(letter) && (isFlat || letter === 'a' || !isSpare(letter)));
  if (!wasted) return;
  const values = wasted.split('').map((letter) => `${letter} is always ${constants.get(letter)}`);
  // An alpha that is left out reads as 255.
  const canDropAlpha = wasted === 'a' && (constants.get('a') === 255 || isSpare('a'));
  const fix = isFlat
    ? 'Use a parameter, or an image of one pixel.'
    : canDropAlpha
      ? 'Save it without alpha.'
      : use
        ? 'Paint it, unless it is meant to be constant.'
        : 'Pack another mask there.';
  yield { code: 'constant-channel', message: `In ${name}, ${values.join(' and ')}.`, fix };
}

function missingMipmaps({ name, image }: Subject): Diagnostic {
  const isStored = image.hasMipmaps === false;
  return {
    code: 'missing-mipmaps',
    message: `${name} ${isStored ? 'has no mipmaps' : 'is sampled without mipmaps'}, so at a distance it shimmers and misses the cache.`,
    fix: isStored ? 'Export it with mipmaps.' : 'Give its sampler a mipmap filter.',
  };
}

function* colorSpaceFaults(subject: Subject): Generator<Diagnostic> {
  const { name, image, use } = subject;
  const [role, named] = [roleOf(subject), roleNamed(stemOf(name))];
  const fault = (message: string, fix: string): Diagnostic => ({ code: 'color-space', message, fix });
  const isColor = role === 'color';
  if (use?.isMixed)
    yield fault(
      `${name} is read both as sRGB colour and as linear data: ${use.name}.`,
      'Use a separate image for each.',
    );
  else if (use && named && (named === 'color') !== isColor)
    yield fault(
      `By its name ${name} holds ${isColor ? 'data' : 'colour'}, but ${use.name} reads it as ${isColor ? 'sRGB' : 'linear'}.`,
      'Correct the colour space, or use another image there.',
    );
  if (role && image.isSrgb === !isColor && !image.isFloat)
    yield fault(
      `${name} is stored as ${isColor ? 'linear, but holds sRGB colour' : 'sRGB, but holds linear data'}.`,
      `Export it as ${isColor ? 'sRGB' : 'linear'}.`,
    );
  if (role && !isColor && image.hasProfile)
    yield fault(`${name} holds data but has a colour profile, which some loaders apply.`, 'Save it without one.');
}
