/**
 * A stored report holds no position. It holds the index of each site among those of its recordings, and a later build
 * reads the positions from its own. So a position is right even if the code has moved since.
 */

import { sitesOf, withSites } from '@mordant/analysis';
import type { Site } from '@mordant/ir';
import { OpaqueValue } from './fingerprint.js';

/** The key under which a stored record has the ids of its sites, by field. No field of a report has this name. */
const IDS = '#sites';

type Ids = Readonly<Record<string, number | undefined>>;

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;

const mapValues = <From, To>(record: Readonly<Record<string, From>>, map: (value: From) => To): Record<string, To> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]));

/** A plain copy. It throws an `OpaqueValue` for a position that comes from none of the sites, and so could go stale. */
export function withSiteIds(report: unknown, sites: readonly Site[]): unknown {
  const ids = new Map(sites.map((site, id) => [site, id]));
  function idOf(site: Site | undefined): number | undefined {
    if (site && !ids.has(site)) throw new OpaqueValue();
    return site && ids.get(site);
  }
  function copy(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(copy);
    if (!isObject(value)) return value;
    if ('file' in value && 'line' in value) throw new OpaqueValue();
    const own = sitesOf(value);
    const plain: Record<string, unknown> = own ? { [IDS]: mapValues(own, idOf) } : {};
    for (const name in value) if (!own || !(name in own)) plain[name] = copy(value[name]);
    return plain;
  }
  return copy(report);
}

/** The inverse of `withSiteIds`. */
export function withPositions(stored: unknown, sites: readonly Site[]): unknown {
  if (Array.isArray(stored)) return stored.map((item: unknown) => withPositions(item, sites));
  if (!isObject(stored)) return stored;
  const fields: Record<string, unknown> = {};
  for (const name in stored) if (name !== IDS) fields[name] = withPositions(stored[name], sites);
  const ids = stored[IDS] as Ids | undefined;
  return ids
    ? withSites(
        fields,
        mapValues(ids, (id) => (id === undefined ? undefined : sites[id])),
      )
    : fields;
}
