/**
 * A stored report holds no position. It holds marks, each the number of a site, and a later build reads the positions
 * from the sites of its own recording. So a position is right even if the code has moved since.
 */

import type { Site, SourcePosition } from '@mordant/ir';
import { OpaqueValue } from './fingerprint.js';

/** No file has this name. */
const MARK = '\0site';

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const isPosition = (value: unknown): value is SourcePosition => isObject(value) && 'file' in value && 'line' in value;

/** Makes sites answer with their marks for a while, which shows the site behind each position in a report. */
export class SiteMarks {
  private readonly originals = new Map<Site, Site['position']>();

  /** `sites` is the same list each time, which may have grown. */
  mark(sites: readonly Site[]): void {
    for (let line = this.originals.size; line < sites.length; line++) {
      const site = sites[line]!;
      this.originals.set(site, site.position);
      site.position = () => ({ file: MARK, line, column: 0 });
    }
  }

  restore(): void {
    for (const [site, position] of this.originals) site.position = position;
  }
}

/** A copy with its getters read. A true position in it came from no known site, and could go stale. */
export function withMarks<T>(value: T): T {
  if (isPosition(value) && value.file !== MARK) throw new OpaqueValue();
  if (Array.isArray(value)) return value.map(withMarks) as T;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const name in value) copy[name] = withMarks(value[name]);
  return copy as T;
}

/** A copy in which each mark has become a position that is worked out when it is read. */
export function withPositions<T>(value: T, sites: readonly Site[]): T {
  if (Array.isArray(value)) return value.map((item: unknown) => withPositions(item, sites)) as T;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  for (const name in value) {
    const field = value[name];
    if (isPosition(field)) definePosition(copy, name, sites[field.line]!);
    else copy[name] = withPositions(field, sites);
  }
  return copy as T;
}

function definePosition(owner: object, name: string, site: Site): void {
  Object.defineProperty(owner, name, { enumerable: true, get: () => site.position() });
}
