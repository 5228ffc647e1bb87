import { existsSync, readFileSync, statSync } from 'node:fs';
import {
  PART_KINDS,
  REPORT_FORMAT_VERSION,
  type Baseline,
  type InterfacePart,
  type Tolerance,
} from '@mordant/analysis';
import * as v from 'valibot';
import { flawsIn } from '../config/check.js';
import { TOLERANCE } from '../config/schema.js';
import { UsageError } from '../usage-error.js';

const bound = v.nullable(v.number());

const PARTS: v.GenericSchema<readonly InterfacePart[]> = v.array(
  v.object({
    kind: v.picklist(PART_KINDS),
    name: v.string(),
    traits: v.record(v.string(), v.nullable(v.union([v.string(), v.number(), v.boolean()]))),
    parts: v.optional(v.lazy(() => PARTS)),
  }),
);

const STAGE = v.object({
  samples: v.object({ max: bound }),
  oneTurnSamples: v.optional(v.number()),
  estimates: v.object({
    arithmetic: v.object({ longest: v.object({ total: bound }) }),
    instructions: v.optional(v.number()),
    registers: v.number(),
  }),
});

const VARIANT = v.object({
  name: v.string(),
  materialTextures: v.number(),
  textures: v.optional(v.array(v.object({ name: v.string() }))),
  interface: v.optional(PARTS),
  samples: v.object({ min: v.number(), max: bound }),
  mostSamples: v.optional(v.object({ max: bound })),
  proofs: v.array(v.object({ effect: v.string(), holds: v.boolean() })),
  uniformBytes: v.optional(v.number()),
  platforms: v.optional(
    v.array(
      v.object({
        target: v.string(),
        profile: v.optional(v.string()),
        limits: v.record(v.string(), v.object({ used: v.number() })),
      }),
    ),
  ),
  passes: v.optional(v.array(v.object({ name: v.string(), stages: v.record(v.string(), STAGE) }))),
  bandwidth: v.optional(v.object({ bytes: v.number(), display: v.object({ width: v.number(), height: v.number() }) })),
});

const MASK = v.object({ name: v.string(), texture: v.string(), channel: v.picklist(['r', 'g', 'b', 'a']) });

const SHADER = v.object({
  name: v.string(),
  kind: v.optional(v.string()),
  masks: v.optional(v.array(MASK)),
  interface: v.optional(PARTS),
  variants: v.array(VARIANT),
});

const BASELINE = v.object({
  mordantVersion: v.optional(v.string()),
  costModel: v.optional(v.string()),
  host: v.optional(v.string()),
  ok: v.optional(v.boolean()),
  shaders: v.array(SHADER),
}) satisfies v.GenericSchema<Baseline>;

/** A baseline that cannot be read whole, or that has nothing to compare, would let every regression through. */
export function readBaseline(file: string): Baseline {
  const refuse = (reason: string): never => {
    throw new UsageError(`The baseline ${file} ${reason}`);
  };
  if (!existsSync(file))
    refuse(`cannot be read: no such file. Write one with \`mordant report --json --out ${file}\`.`);
  if (statSync(file).isDirectory()) refuse('is a folder, not a file.');
  let parsed: { formatVersion?: unknown } | null = null;
  try {
    parsed = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    refuse(
      `cannot be read as JSON in UTF-8: ${(error as Error).message}. Write it again with \`--out\`. (In Windows PowerShell, \`>\` writes UTF-16.)`,
    );
  }
  if (typeof parsed?.formatVersion !== 'number') refuse('is not what `mordant report --json` prints.');
  if (parsed?.formatVersion !== REPORT_FORMAT_VERSION)
    refuse(`has format ${String(parsed?.formatVersion)}, and this Mordant reads ${REPORT_FORMAT_VERSION}.`);
  const [flaw] = flawsIn(BASELINE, parsed, 'It');
  if (flaw) refuse(`is not a report. ${flaw.message}`);
  const baseline = parsed as Baseline;
  return baseline.shaders.some(({ variants }) => variants.length > 0)
    ? baseline
    : refuse('has no variant: it is the report of a build that failed.');
}

/** Parses assignments such as `samples=1` and `arithmetic=5%`. */
export function parseTolerance(assignments: readonly string[]): Tolerance {
  const entries = assignments.map((assignment) => {
    const [name, amount = ''] = assignment.split('=');
    return [name, /^\d+(?:\.\d+)?$/.test(amount) ? Number(amount) : amount];
  });
  const tolerance = Object.fromEntries(entries) as Tolerance;
  const [flaw] = flawsIn(TOLERANCE, tolerance, '--tolerance');
  if (flaw) throw new UsageError(`${flaw.message} ${flaw.fix}`);
  return tolerance;
}
