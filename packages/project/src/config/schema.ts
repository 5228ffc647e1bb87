/** Checks a config at run time, since the command line does not run `tsc`. */

import { LINT_NAMES, type Allowance } from '@mordant/analysis';
import type { Config } from '@mordant/compiler';
import { ASSET_BUDGET_KEYS, BUDGET_KEYS } from '@mordant/ir';
import { descriptorOf, PROFILES, TARGETS, type SlotKind, type Target } from '@mordant/targets';
import * as v from 'valibot';

/** An unknown key's issue has the keys that are known as its message, so that one can be suggested. */
function section<const Entries extends v.ObjectEntries>(entries: Entries) {
  const isKey = (issue: v.BaseIssue<unknown>): boolean => issue.expected === 'never';
  const message = (issue: v.BaseIssue<unknown>): string =>
    isKey(issue) ? JSON.stringify(Object.keys(entries)) : issue.message;
  return v.pipe(plain, v.strictObject(entries, message));
}

const classOf = (input: unknown): string => Object.prototype.toString.call(input).slice('[object '.length, -1);

/** A `Promise` or a `Map` has no keys, so it would pass as a section that sets nothing. */
const plain = v.custom<Record<string, unknown>>(
  (input) => typeof input !== 'object' || ['Object', 'Module', 'Null'].includes(classOf(input)),
  ({ input }) => `Expected an object, but received a ${Array.isArray(input) ? 'list' : classOf(input)}`,
);

const byName = <Schema extends v.GenericSchema>(schema: Schema) => v.pipe(plain, v.record(v.string(), schema));

const eachOptional = <const Key extends string, Schema extends v.GenericSchema>(
  keys: readonly Key[],
  schemaOf: (key: Key) => Schema,
) =>
  section(
    Object.fromEntries(keys.map((key) => [key, v.optional(schemaOf(key))])) as Record<
      Key,
      v.OptionalSchema<Schema, undefined>
    >,
  );

const count = (most: number) => v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));

const side = v.pipe(count(65_536), v.minValue(1));
const rate = v.pipe(v.number(), v.finite(), v.gtValue(0));
const slot = count(999);
const placement = section({ group: count(3), binding: slot });

const distinctPins = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(
    byName(schema),
    v.check((pins) => {
      const places = Object.values(pins).map((place) => JSON.stringify(place, ['group', 'binding']));
      return new Set(places).size === places.length;
    }, 'Two resources are pinned to one place'),
  );

function slotRules(target: Target) {
  const { sizes, holdsVertexData } = descriptorOf(target).slots!;
  const kinds = Object.keys(sizes) as SlotKind[];
  const common = {
    reserved: v.optional(eachOptional(kinds, () => v.array(slot))),
    pinned: v.optional(eachOptional(kinds, () => distinctPins(slot))),
  };
  return holdsVertexData ? section({ ...common, vertexBuffers: v.optional(v.array(count(30))) }) : section(common);
}

const SLOTTED_TARGETS = TARGETS.filter((target) => descriptorOf(target).slots);

const SHARE = /^\d+(?:\.\d+)?%$/;

const allowance = v.custom<Allowance>(
  (input) => (typeof input === 'number' ? input >= 0 : typeof input === 'string' && SHARE.test(input)),
  'Expected a number that is not negative, or a share such as "5%"',
);

export const TOLERANCE = eachOptional(
  ['samples', 'slots', 'uniformBytes', 'arithmetic', 'registers', 'variants', 'bandwidth'],
  () => allowance,
);

export const CONFIG = section({
  inputs: v.optional(v.array(v.string())),
  exclude: v.optional(v.array(v.string())),
  out: v.optional(v.string()),
  lock: v.optional(v.string()),
  targets: v.optional(v.pipe(v.array(v.picklist(TARGETS)), v.nonEmpty())),
  profiles: v.optional(eachOptional(TARGETS, (target) => v.picklist(Object.keys(PROFILES[target])))),
  slots: v.optional(eachOptional(SLOTTED_TARGETS, slotRules)),
  bindings: v.optional(
    section({ reserved: v.optional(v.array(placement)), pinned: v.optional(distinctPins(placement)) }),
  ),
  budgets: v.optional(byName(eachOptional([...BUDGET_KEYS, ...ASSET_BUDGET_KEYS], () => count(2 ** 40)))),
  display: v.optional(
    eachOptional(['width', 'height', 'fps', 'bus'], (key) => (key === 'width' || key === 'height' ? side : rate)),
  ),
  lints: v.optional(eachOptional(LINT_NAMES, () => v.picklist(['off', 'warning', 'error']))),
  tolerance: v.optional(TOLERANCE),
} satisfies Record<keyof Config, v.GenericSchema>);
