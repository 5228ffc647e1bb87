/** Reports hold sites, and resolve a position only when it is read: that costs as much as a dozen instructions. */

import { siteOf, type Origin, type Site, type SourcePosition } from '@mordant/ir';

const FIELDS = ['position', 'outOf'] as const;

/** The site behind each of a record's positions. */
export type Sites = { readonly [Field in (typeof FIELDS)[number]]?: Site | undefined };

type Positions<Given extends Sites> = { readonly [Field in keyof Given]: SourcePosition | undefined };

const SITES = Symbol('sites');

export const sitesOf = (record: object): Sites | undefined => (record as { [SITES]?: Sites })[SITES];

/** All records share these. V8 keeps a getter in its old generation, where a closure would keep a whole build alive. */
const GETTERS = FIELDS.map((field) => ({
  field,
  enumerable: true,
  get(this: object): SourcePosition | undefined {
    return sitesOf(this)![field]?.position();
  },
}));

export function withSites<T extends object, Given extends Sites>(fields: T, sites: Given): T & Positions<Given> {
  const record = Object.defineProperty({ ...fields }, SITES, { value: sites });
  for (const getter of GETTERS) if (getter.field in sites) Object.defineProperty(record, getter.field, getter);
  return record as T & Positions<Given>;
}

/** Adds the `position` of an instruction with these origins. */
export const located = <T extends object>(
  fields: T,
  origins: readonly Origin[],
): T & { readonly position: SourcePosition | undefined } => withSites(fields, { position: siteOf({ origins }) });
