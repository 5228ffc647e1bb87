import type { MaskChannel } from '@mordant/format';
import type { Bound, InterfacePart } from '../report.js';

/** As much of a report as is compared. What is optional here is left out of the comparison where either lacks it. */
export interface Baseline {
  readonly mordantVersion?: string | undefined;
  readonly costModel?: string | undefined;
  readonly host?: string | undefined;
  readonly ok?: boolean | undefined;
  readonly shaders: readonly BaselineShader[];
}

export interface BaselineShader {
  readonly name: string;
  readonly kind?: string | undefined;
  readonly foreign?: string | undefined;
  readonly platforms?: readonly string[] | undefined;
  readonly masks?: readonly MaskChannel[] | undefined;
  readonly interface?: readonly InterfacePart[] | undefined;
  readonly variants: readonly BaselineVariant[];
}

/** What is compared of a variant. */
export interface BaselineVariant {
  readonly name: string;
  readonly materialTextures: number;
  readonly textures?: readonly { readonly name: string }[] | undefined;
  readonly interface?: readonly InterfacePart[] | undefined;
  readonly samples: { readonly min: number; readonly max: Bound };
  readonly mostSamples?: { readonly max: Bound } | undefined;
  readonly proofs: readonly { readonly effect: string; readonly holds: boolean }[];
  readonly uniformBytes?: number | undefined;
  readonly platforms?:
    | readonly {
        readonly target: string;
        readonly profile?: string | undefined;
        readonly limits: Readonly<Record<string, { readonly used: number }>>;
      }[]
    | undefined;
  readonly passes?:
    readonly { readonly name: string; readonly stages: Readonly<Record<string, BaselineStage>> }[] | undefined;
  readonly bandwidth?:
    { readonly bytes: number; readonly display: { readonly width: number; readonly height: number } } | undefined;
}

/** What is compared of a stage. */
export interface BaselineStage {
  readonly samples: { readonly max: Bound };
  readonly oneTurnSamples?: number | undefined;
  readonly estimates: {
    readonly arithmetic: { readonly longest: { readonly total: Bound } };
    readonly instructions?: number | undefined;
    readonly registers: number;
  };
}

export const byName = <T extends { readonly name: string }>(items: readonly T[] = []): Map<string, T> =>
  new Map(items.map((item) => [item.name, item]));

/** Each name that either has, with what each has under it. */
export const paired = <T>(
  before: ReadonlyMap<string, T>,
  after: ReadonlyMap<string, T>,
): [string, T | undefined, T | undefined][] =>
  [...new Set([...after.keys(), ...before.keys()])].map((name) => [name, before.get(name), after.get(name)]);

/** The items that both have, by name. */
export const inBoth = <T extends { readonly name: string }>(before: readonly T[], after: readonly T[]): [T, T][] =>
  paired(byName(before), byName(after)).flatMap(([, old, current]) => (old && current ? [[old, current]] : []));
