/** How an interface has changed, and which changes break a saved value or a host. */

import { FETCH_OPTION, spellChannel } from '@mordant/format';
import { profilesFrom, targetOfProfile } from '@mordant/targets';
import type { Change, InterfacePart, PartKind, Trait } from '../report.js';
import { inBoth, paired, type BaselineShader, type BaselineVariant } from './baseline.js';

type Breaks = (before: Trait, after: Trait) => boolean;

interface Rule {
  /** Whether a new part of this kind breaks a host, which does not supply it. */
  readonly isRequired?: boolean;
  /** Whether a host can go on supplying a part that is gone. Hosts ask for all others by name, and would fail. */
  readonly isSpare?: boolean;
  /** A change to any other trait is only listed. */
  readonly traits: Readonly<Record<string, Breaks>>;
}

/** What the report keeps outside `interface` is compared as parts too. */
type Kind = PartKind | 'shader' | 'variant' | 'mask';
type Part = Omit<InterfacePart, 'kind'> & { readonly kind: Kind };

const always: Breaks = () => true;
const rises: Breaks = (before, after) => Number(after ?? -Infinity) > Number(before ?? -Infinity);
const falls: Breaks = (before, after) => Number(after ?? Infinity) < Number(before ?? Infinity);

/** A float takes every whole number. Between signed and unsigned, the range decides. */
const refusesNumbers: Breaks = (before, after) =>
  String(before).replace(/[iu]32/, 'f32') !== String(after).replace(/[iu]32/, 'f32') || String(before).includes('f32');

const PLACED = { type: always, group: always, binding: always };

/** The trait of a mask. It needs no name, since a mask has no other. */
const CHANNEL = '';

const RULES: Record<Kind, Rule> = {
  shader: { traits: { type: always } },
  variant: { traits: {} },
  mask: { traits: { [CHANNEL]: always } },
  parameter: { traits: { type: refusesNumbers, min: rises, max: falls, channels: falls, colorSpace: always } },
  preset: { traits: {} },
  bake: { traits: { dimension: always, format: always } },
  pass: { traits: { type: always, workgroupSize: always } },
  // GL reads black from a texture that lacks the mipmaps which its sampler asks for.
  texture: { traits: { ...PLACED, owner: always, colorSpace: always, mipmap: (before) => before === 'none' } },
  attribute: { isRequired: true, isSpare: true, traits: { type: always, location: always } },
  block: { isRequired: true, traits: { ...PLACED, slot: always, bytes: rises } },
  member: { traits: { type: always, offset: always, stride: always } },
  storage: { isRequired: true, traits: { ...PLACED, writable: rises } },
  pin: { traits: { slot: always, group: always, binding: always } },
  input: { isRequired: true, traits: { format: always, scale: always } },
  output: { isRequired: true, traits: { type: always, format: always } },
};

type Difference = Omit<Change, 'shader'>;

const subjectOf = ({ kind, name }: Part): string => `${kind} ${name}`;
const bySubject = (parts: readonly Part[]): Map<string, Part> => new Map(parts.map((one) => [subjectOf(one), one]));

/** `isKept` says of a part that is gone here whether a host can still ask for it. */
function compareParts(
  before: readonly Part[],
  after: readonly Part[],
  isKept: (gone: Part) => boolean = () => false,
): Difference[] {
  const pairs = paired(bySubject(before), bySubject(after));
  const successors = new Set(pairs.flatMap(([, old, current]) => (old ? [] : [current!])));
  return pairs.flatMap(([, old, current]) => {
    if (!old) return [added(current!)];
    if (!current) return [removed(old, takeSuccessor(old, successors), isKept(old))];
    return [...compareTraits(old, current), ...compareParts(old.parts ?? [], current.parts ?? [])];
  });
}

/** A change to a whole shader or variant is reported under its name. */
const presenceOf = (part: Part): Pick<Change, 'subject'> & Partial<Change> =>
  part.kind === 'shader' || part.kind === 'variant'
    ? { [part.kind]: part.name, subject: `the ${part.kind}` }
    : { subject: subjectOf(part) };

const valueOf = ({ kind, traits }: Part): string => (kind === 'mask' ? String(traits[CHANNEL]) : 'present');

function added(part: Part): Difference {
  const regression = RULES[part.kind].isRequired ?? false;
  const summary = `${subjectOf(part)} is new${regression ? ', and the host must supply it' : ''}`;
  return { ...presenceOf(part), before: 'absent', after: valueOf(part), regression, summary };
}

function removed(part: Part, successor: Part | undefined, isKept: boolean): Difference {
  const summary = `${subjectOf(part)} is gone${successor ? `, probably renamed to ${successor.name}` : ''}`;
  const regression = !isKept && !RULES[part.kind].isSpare;
  return { ...presenceOf(part), before: valueOf(part), after: 'absent', regression, summary };
}

/** The new part of the same kind and type that is most like the one that is gone. */
function takeSuccessor(gone: Part, candidates: Set<Part>): Part | undefined {
  const shared = (part: Part) => commonTraits(gone, part);
  const likeness = (part: Part): number => shared(part).filter(([, before, after]) => before === after).length;
  const [best] = [...candidates]
    .filter((part) => part.kind === gone.kind && shared(part).every(([key, a, b]) => key !== 'type' || a === b))
    .toSorted((a, b) => likeness(b) - likeness(a));
  if (best) candidates.delete(best);
  return best;
}

/** A trait that one side lacks is one that its Mordant did not record, or that its type does not have. */
const commonTraits = (before: Part, after: Part): [string, Trait, Trait][] =>
  Object.entries(after.traits).flatMap(([key, value]) =>
    Object.hasOwn(before.traits, key) ? [[key, before.traits[key] as Trait, value]] : [],
  );

function compareTraits(old: Part, current: Part): Difference[] {
  const rules = new Map(Object.entries(RULES[current.kind].traits));
  const shown = (value: Trait): Change['before'] => (typeof value === 'boolean' ? String(value) : value);
  return commonTraits(old, current)
    .filter(([, before, after]) => before !== after)
    .map(([key, before, after]) => {
      const subject = key === CHANNEL ? subjectOf(current) : `${key} of ${subjectOf(current)}`;
      return {
        ...(current.kind === 'shader' && { shader: current.name }),
        subject,
        before: shown(before),
        after: shown(after),
        regression: rules.get(key)?.(before, after) ?? false,
        summary: `${subject} from ${before ?? 'no bound'} to ${after ?? 'no bound'}`,
      };
    });
}

const named = (kind: Kind, items: readonly { readonly name: string }[] = []): Part[] =>
  items.map(({ name }) => ({ kind, name, traits: {} }));

/** A report without `interface` still names its textures and passes, though those of a post chain are the compiler's. */
function partsOfVariants(before: BaselineVariant, after: BaselineVariant): [readonly Part[], readonly Part[]] {
  if (before.interface && after.interface) return [before.interface, after.interface];
  const namesIn = (variant: BaselineVariant, other: BaselineVariant): Part[] =>
    variant.bandwidth
      ? []
      : [...named('texture', other.textures && variant.textures), ...named('pass', other.passes && variant.passes)];
  return [namesIn(before, after), namesIn(after, before)];
}

/** A change that is the same in every variant is reported once, for the shader. */
function compareBindings(before: BaselineShader, after: BaselineShader, isWhole: boolean): Difference[] {
  const kept = bySubject(after.variants.flatMap((variant) => variant.interface ?? []));
  const lists = inBoth(before.variants, after.variants).map(([old, current]) => ({
    variant: current.name,
    differences: compareParts(...partsOfVariants(old, current), (gone) => !isWhole || kept.has(subjectOf(gone))),
  }));
  const isCommon = ({ summary }: Difference): boolean =>
    lists.every(({ differences }) => differences.some((other) => other.summary === summary));
  return [
    ...(lists[0]?.differences.filter(isCommon) ?? []),
    ...lists.flatMap(({ variant, differences }) =>
      differences.filter((one) => !isCommon(one)).map((one) => ({ variant, ...one })),
    ),
  ];
}

/** A run for fewer targets, or on other profiles, breaks nothing. What a shader itself rules out does. */
function comparePlatforms({ variants }: BaselineShader, { platforms: own }: BaselineShader): Difference[] {
  if (!own) return [];
  return (variants[0]?.platforms ?? []).flatMap(({ profile }): Difference[] => {
    const target = profile === undefined ? undefined : targetOfProfile(profile);
    if (!target) return [];
    const least = own.find((name) => targetOfProfile(name) === target);
    if (least !== undefined && profilesFrom(target, least).includes(profile!)) return [];
    const summary = `platform ${profile} is gone${least ? `, since it needs ${least}` : ''}`;
    return [{ subject: `platform ${profile}`, before: 'present', after: 'absent', regression: true, summary }];
  });
}

function compareShaders(before: BaselineShader, after: BaselineShader, isWhole: boolean): Difference[] {
  const partsOf = (shader: BaselineShader, other: BaselineShader): Part[] => [
    ...((other.interface && shader.interface) ?? []),
    ...((other.masks && shader.masks) ?? []).map((mask): Part => ({
      kind: 'mask',
      name: mask.name,
      traits: { [CHANNEL]: spellChannel(mask) },
    })),
  ];
  // The compiler makes a chain's variant with framebuffer fetch only for the targets and steps that gain by it.
  const mayGo = ({ name }: Part): boolean => !isWhole || (after.kind === 'post' && name.endsWith(`-${FETCH_OPTION}`));
  return [
    ...compareParts(partsOf(before, after), partsOf(after, before)),
    ...compareParts(named('variant', before.variants), named('variant', after.variants), mayGo),
    ...comparePlatforms(before, after),
    ...compareBindings(before, after, isWhole),
  ];
}

/** Unless the report `isWhole`, what it lacks may only have failed to compile, which is an error already. */
export function compareInterfaces(
  before: readonly BaselineShader[],
  after: readonly BaselineShader[],
  isWhole: boolean,
): Change[] {
  const asPart = ({ name, kind, variants: [first] }: BaselineShader): Part => ({
    kind: 'shader',
    name,
    traits: { ...(kind && { type: kind }), ...(first && isWhole && { 'default variant': first.name }) },
  });
  return [
    ...(compareParts(before.map(asPart), after.map(asPart), () => !isWhole) as Change[]),
    ...inBoth(before, after).flatMap(([old, current]) =>
      compareShaders(old, current, isWhole).map((difference) => ({ shader: current.name, ...difference })),
    ),
  ];
}
