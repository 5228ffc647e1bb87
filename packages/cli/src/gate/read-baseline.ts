import { readFileSync } from 'node:fs';
import { REPORT_FORMAT_VERSION, type Baseline, type Tolerance } from '@mordant/compiler';
import * as v from 'valibot';
import { flawsIn } from '../config/check.js';
import { TOLERANCE } from '../config/schema.js';
import { UsageError } from '../usage-error.js';

const bound = v.nullable(v.number());

const STAGE = v.object({
  samples: v.object({ max: bound }),
  oneTurnSamples: v.optional(v.number()),
  estimates: v.object({ arithmetic: v.object({ longest: v.object({ total: bound }) }), registers: v.number() }),
});

const VARIANT = v.object({
  name: v.string(),
  materialTextures: v.number(),
  samples: v.object({ min: v.number(), max: bound }),
  mostSamples: v.optional(v.object({ max: bound })),
  proofs: v.array(v.object({ effect: v.string(), holds: v.boolean() })),
  uniformBytes: v.optional(v.number()),
  platforms: v.optional(
    v.array(v.object({ target: v.string(), limits: v.record(v.string(), v.object({ used: v.number() })) })),
  ),
  passes: v.optional(v.array(v.object({ name: v.string(), stages: v.record(v.string(), STAGE) }))),
  bandwidth: v.optional(v.object({ bytes: v.number(), display: v.object({ width: v.number(), height: v.number() }) })),
});

const MASK = v.object({ name: v.string(), texture: v.string(), channel: v.picklist(['r', 'g', 'b', 'a']) });

const BASELINE = v.object({
  shaders: v.array(v.object({ name: v.string(), masks: v.optional(v.array(MASK)), variants: v.array(VARIANT) })),
}) satisfies v.GenericSchema<Baseline>;

/** A baseline that cannot be read whole, or that has nothing to compare, would let every regression through. */
export function readBaseline(file: string): Baseline {
  const refuse = (reason: string): never => {
    throw new UsageError(`The baseline ${file} ${reason}`);
  };
  let parsed: { formatVersion?: unknown } | null = null;
  try {
    parsed = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    refuse(
      `cannot be read as JSON in UTF-8, which \`>\` does not write in Windows PowerShell: ${(error as Error).message}`,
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

/** From assignments such as `samples=1` and `arithmetic=5%`. */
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
