/** How the time to build one shader for all four targets grows with its size, and how soon one too large is refused. */

import {
  fullscreen,
  param,
  sin,
  texture2d,
  variable,
  vec4,
  when,
  type F32,
  type PlainShader,
  type Vec2,
} from 'mordant';
import { compile } from 'mordant/compiler';
import { printTable } from './print-table.js';
import { race } from './timing.js';

const [SMALL, LARGE, TOO_LARGE] = [5000, 50_000, 5_000_000];

type Shape = (steps: number, uv: Vec2) => F32;

const noise = texture2d('noise');

function accumulate(steps: number, first: F32, step: (value: F32, index: number) => F32): F32 {
  let value = first;
  for (let index = 0; index < steps; index++) value = step(value, index + 2);
  return value;
}

const SHAPES: Record<string, Shape> = {
  'One long chain': (steps, uv) => accumulate(steps, uv.x, (value, index) => sin(value.mul(index)).add(uv.y)),
  'Many variables': (steps, uv) => {
    const variables = Array.from({ length: steps }, (_, index) => variable(uv.x.mul(index + 2)));
    when(uv.y.gt(0.5), () => variables.forEach((each) => each.set(sin(each.get()))));
    return variables.reduce((sum, each) => sum.add(each.get()), uv.y);
  },
  'Many branches': (steps, uv) => {
    const total = variable(uv.x);
    for (let index = 0; index < steps; index++) when(total.get().gt(index / steps), () => total.set(sin(total.get())));
    return total.get();
  },
  'Many samples': (steps, uv) => accumulate(steps, uv.x, (sum, index) => sum.add(noise.sample(uv.mul(index)).r)),
};

const declare = (shape: Shape, steps: number): PlainShader =>
  fullscreen('large', {
    params: { gain: param.float(1) },
    fragment: ({ params, uv }) => vec4(shape(steps, uv).mul(params.gain)),
  });

type Block = NonNullable<ReturnType<PlainShader['record']>['fragment']>['body'];

const countOperations = (block: Block): number =>
  block.reduce((sum, each) => sum + 1 + (each.op === 'if' ? countOperations(each.blocks.flat()) : 0), 0);

/** An operation is one instruction of the IR as it is recorded. */
function operationsPerStep(shape: Shape): number {
  const [fewer, more] = [10, 11].map((steps) => {
    const shader = declare(shape, steps);
    const request = { variant: shader.variants[0]!, pass: shader.passes[0]!, without: [], allSites: false };
    return countOperations(shader.record({ ...request, instrumented: true }).fragment!.body);
  });
  return more! - fewer!;
}

function building(shape: Shape, operations: number, expectedFault?: string): () => Promise<void> {
  const steps = Math.round(operations / operationsPerStep(shape));
  return async () => {
    const [fault] = (await compile(declare(shape, steps))).report.diagnostics;
    if (fault?.code !== expectedFault) throw new Error(fault?.message ?? `${operations} operations were accepted.`);
  };
}

/** The small shader is built as often as makes up the large one, so that each pays for its own garbage. */
const REPEATS = LARGE / SMALL;

const repeated = (build: () => Promise<void>) => async (): Promise<void> => {
  for (let iteration = 0; iteration < REPEATS; iteration++) await build();
};

const rows: string[][] = [];
for (const [name, shape] of Object.entries(SHAPES)) {
  const builds = { small: repeated(building(shape, SMALL)), large: building(shape, LARGE) };
  const times = await race(builds, { warmUps: 1, runs: 3 });
  const refusals = await race({ refused: building(shape, TOO_LARGE, 'too-large') }, { warmUps: 0, runs: 3 });
  const [small, large, refused] = [times.get('small')! / REPEATS, times.get('large')!, refusals.get('refused')!];
  rows.push([name, small.toFixed(0), large.toFixed(0), (large / small).toFixed(1), refused.toFixed(0)]);
}
printTable(
  ['One shader, all four targets', `${SMALL}, ms`, `${LARGE}, ms`, 'Ratio', `Refusing ${TOO_LARGE}, ms`],
  rows,
);
