/** Every pipeline between a recording and the IR that is bound and written. Each target has a list of its own after these. */

import {
  bodyPass,
  checkPass,
  contains,
  inlineFunctions,
  mapBodies,
  modulePass,
  runPasses,
  type Drawn,
  type Host,
  type IrPass,
  type Module,
  type MovedSample,
  type ParameterBlock,
  type Program,
  type Traced,
} from '@mordant/ir';
import { declaredRanges, knownRanges, readsBlock } from './analyses/parameter-reads.js';
import { checkBarriers } from './checks/barriers.js';
import { checkNesting } from './checks/nesting.js';
import { checkStage } from './checks/stage.js';
import { checkUniformTests } from './checks/uniform-tests.js';
import { chooseOnHost } from './hoist/choose-on-host.js';
import type { Hoister } from './hoist/hoist.js';
import { openSmoothsteps } from './hoist/open-smoothsteps.js';
import { reduceStrength } from './hoist/reduce-strength.js';
import { dropUnchanged } from './hosted/drop-unchanged.js';
import { finishAsEmission } from './hosted/finish-as-emission.js';
import { boundLoops } from './legalise/bound-loops.js';
import { countLoops } from './legalise/count-loops.js';
import { defineEdges } from './legalise/define-edges.js';
import { fetchAttachments } from './legalise/fetch-attachments.js';
import { dropMediump, keepCoordinatesFull } from './legalise/full-precision.js';
import { guardNext } from './legalise/guard-next.js';
import { hoistDerivatives } from './legalise/hoist-derivatives.js';
import { inlineImpureFunctions } from './legalise/inline.js';
import { narrowLocals } from './legalise/narrow-locals.js';
import { inlineUnboundedLoops, sinkDiscards } from './legalise/sink-discards.js';
import { speculate } from './legalise/speculate.js';
import { removeDeadCode, removeDeadInstructions } from './optimise/dead-code.js';
import { removeDeadComponents } from './optimise/dead-components.js';
import { isAtFixpoint, simplifyToFixpoint } from './optimise/fixpoint.js';
import { foldModule } from './optimise/fold.js';
import { inlineProfitable } from './optimise/inline-profitable.js';
import { linkVaryings } from './optimise/link-varyings.js';
import { hoistLoopInvariants } from './optimise/loop-invariants.js';
import { packVaryings } from './optimise/pack-varyings.js';
import { joinComponents, liftTables } from './optimise/reassemble.js';
import { rotateTables } from './optimise/rotate-tables.js';

export interface PipelineContext extends Traced {
  readonly parameters: ParameterBlock;
  /** Without one, work that depends only on parameters stays in the shader. */
  readonly hoister?: Hoister | undefined;
  /** Whether the fragment stage's colour is only displayed. If not, every result stays exact. */
  readonly isOnlySeen?: boolean;
  /** Receives the samples that leave per-pixel control flow. */
  readonly moved?: MovedSample[];
}

/** What the targets of a foreign shader ask of it. */
export interface ForeignNeeds {
  readonly fullPrecision: boolean;
  readonly uniformSamples: boolean;
  /** Absent unless they all have it. */
  readonly framebufferFetch?: 'by default' | 'on request' | undefined;
  readonly rewrites: readonly IrPass[];
}

type Pipeline = readonly IrPass<PipelineContext>[];

const pass = modulePass<PipelineContext>;

const onlyIf = (applies: (module: Module, context: PipelineContext) => unknown, passes: Pipeline): Pipeline =>
  passes.map(({ name, run }) =>
    pass(name, (module, context) => (applies(module, context) ? run(module, context) : module)),
  );

/** Work is hoisted from the entry point alone, where all calls that read parameters have been inlined. */
const entryPass = (name: string, run: (module: Module, context: PipelineContext) => Module['body']) =>
  pass(name, (module, context) => {
    const body = run(module, context);
    return body === module.body ? module : { ...module, body };
  });

const INLINE = pass('inline', inlineImpureFunctions);

const CHECK: Pipeline = [
  INLINE,
  checkPass('check-stage', checkStage),
  checkPass('check-uniform-tests', checkUniformTests),
  pass('keep-coordinates-full', keepCoordinatesFull),
];

const SIMPLIFY: Pipeline = [
  pass('fold', foldModule),
  pass('inline-profitable', (module, { parameters, hoister }) => inlineProfitable(module, hoister && parameters)),
  pass('remove-dead-code', removeDeadCode),
  bodyPass('remove-dead-components', removeDeadComponents),
  simplifyToFixpoint,
  bodyPass('count-loops', countLoops),
  bodyPass('bound-loops', boundLoops),
  simplifyToFixpoint,
];

const MOVE_SAMPLES: Pipeline = [
  bodyPass('guard-next', guardNext),
  pass('hoist-derivatives', (module, { moved }) =>
    mapBodies(module, (body) => {
      const hoisted = hoistDerivatives(body);
      moved?.push(...hoisted.moved);
      return hoisted.body;
    }),
  ),
];

/** It runs after `SIMPLIFY`, so that a dead sample is never an error. */
const LEGALISE: Pipeline = [
  pass('inline-unbounded-loops', inlineUnboundedLoops),
  bodyPass('sink-discards', sinkDiscards),
  pass('define-edges', (module, { parameters }) =>
    mapBodies(module, (body) => defineEdges(body, knownRanges(parameters, module))),
  ),
  simplifyToFixpoint,
  checkPass('check-nesting', checkNesting),
  checkPass('check-barriers', checkBarriers),
];

const HOIST: Pipeline = [
  entryPass('choose-on-host', ({ body }, { parameters }) => chooseOnHost(body, parameters)),
  entryPass('open-smoothsteps', ({ body }, { parameters }) => openSmoothsteps(body, parameters)),
  ...onlyIf(
    ({ stage }, { isOnlySeen }) => isOnlySeen && stage === 'fragment',
    [entryPass('reduce-strength', (module, { parameters }) => reduceStrength(module, parameters))],
  ),
  ...onlyIf(
    (module) => !isAtFixpoint(module),
    [entryPass('fold-and-sweep', (module) => removeDeadInstructions(foldModule(module).body))],
  ),
  entryPass('hoist', ({ body }, { hoister }) => hoister!.hoist(body)),
];

/** Hoisting adds members whose ranges are not declared, so it runs after every pass that needs ranges. */
const OPTIMISE: Pipeline = [
  pass('rotate-tables', (module, { parameters }) =>
    mapBodies(module, (body) => rotateTables(body, declaredRanges(parameters))),
  ),
  ...onlyIf((_, { hoister }) => hoister, HOIST),
  simplifyToFixpoint,
  bodyPass('hoist-loop-invariants', hoistLoopInvariants),
];

const DROP_MEDIUMP = pass('drop-mediump', dropMediump);
const NARROW_LOCALS = bodyPass('narrow-locals', narrowLocals);

const REASSEMBLE: Pipeline = [
  bodyPass('join-components', joinComponents),
  bodyPass('lift-tables', liftTables),
  bodyPass('remove-dead-instructions', removeDeadInstructions),
];

/** 1. A stage written in the DSL, after `CHECK`. */
const STAGE: Pipeline = [
  ...SIMPLIFY,
  ...onlyIf(({ stage }) => stage === 'fragment', MOVE_SAMPLES),
  ...LEGALISE,
  ...OPTIMISE,
];

/** 2. A stage from another language. Its samples and its precision stay as they are, unless its target needs otherwise. */
const foreignStage = ({ fullPrecision, uniformSamples, framebufferFetch, rewrites }: ForeignNeeds): Pipeline => [
  ...(fullPrecision ? [DROP_MEDIUMP] : []),
  INLINE,
  NARROW_LOCALS,
  ...(uniformSamples ? [...SIMPLIFY, speculate] : []),
  ...CHECK,
  ...SIMPLIFY,
  ...(framebufferFetch ? [pass('fetch-attachments', (module) => fetchAttachments(module, framebufferFetch))] : []),
  ...(uniformSamples ? MOVE_SAMPLES : []),
  ...LEGALISE,
  ...OPTIMISE,
  ...REASSEMBLE,
  ...rewrites,
];

/** 3. The live code, as the author wrote it. The lints and the planner of post chains read this. */
const LIVE_CODE: Pipeline = [INLINE, ...SIMPLIFY];

/** 4. A foreign stage to be translated to the DSL, if it samples where the DSL cannot. */
const SPECULATED: Pipeline = [DROP_MEDIUMP, INLINE, NARROW_LOCALS, ...SIMPLIFY];

/** 5. Any other foreign stage to be translated to the DSL. Its functions stay, unless they read the stage's inputs. */
const READABLE: Pipeline = [
  DROP_MEDIUMP,
  pass('inline-input-readers', (module) =>
    inlineFunctions(module, (body) => contains(body, (load) => load.op === 'load' && load.variable.space === 'input')),
  ),
  NARROW_LOCALS,
  ...SIMPLIFY,
];

/** 6. The live code with no calls, in which what happens to one value can be followed. */
const FLAT_LIVE_CODE: Pipeline = [
  ...CHECK,
  pass('inline-all', (module) => inlineFunctions(module, () => true)),
  ...SIMPLIFY,
];

export function optimise(recorded: Program, context: PipelineContext): Program {
  const check = (module: Module): Module => runPasses(CHECK, module, context);
  const finish = (module: Module): Module =>
    runPasses(STAGE, module, canHoistFrom(module, context) ? context : { ...context, hoister: undefined });
  if (recorded.compute) return { compute: finish(check(recorded.compute)) };

  // The fragment stage is optimised first, since the vertex stage need not compute varyings that nothing reads.
  const [vertex, fragment] = [check(recorded.vertex), check(recorded.fragment)];
  const linked = traced('link-varyings', linkVaryings({ vertex, fragment: finish(fragment) }), context);
  return traced('pack-varyings', packVaryings({ ...linked, vertex: finish(linked.vertex) }), context);
}

/** For a host that lights the surface itself. What the material does to the lit colour becomes its emission. */
export function optimiseHosted(recorded: Drawn<Module>, host: Host, context: PipelineContext): Program {
  const live = runPasses(FLAT_LIVE_CODE, recorded.fragment, { parameters: context.parameters, trace: context.trace });
  const fragment = runPasses(
    [pass('finish-as-emission', (module) => finishAsEmission(module, live, host))],
    recorded.fragment,
    context,
  );
  const optimised = optimise({ ...recorded, fragment }, context);
  const vertex = runPasses([pass('drop-unchanged', dropUnchanged)], optimised.vertex!, context);
  return { vertex, fragment: optimised.fragment! };
}

/** One stage that links with no other, and hoists nothing. */
export const optimiseStage = (recorded: Module, context: Omit<PipelineContext, 'hoister'>): Module =>
  runPasses([...CHECK, ...STAGE], recorded, context);

/** A foreign stage keeps its inputs and outputs. */
export const optimiseForeign = (recorded: Module, needs: ForeignNeeds, context: PipelineContext): Module =>
  runPasses(foreignStage(needs), recorded, context);

export function liveCode(recorded: Program, context: PipelineContext): Program {
  const prune = (module: Module): Module => runPasses(LIVE_CODE, module, context);
  if (recorded.compute) return { compute: prune(recorded.compute) };
  const linked = linkVaryings({ vertex: recorded.vertex, fragment: prune(recorded.fragment) });
  return { vertex: prune(linked.vertex), fragment: linked.fragment };
}

/** `check` sees the stage with all its functions inlined. It throws for a sample that the DSL would refuse. */
export function readableCode(recorded: Module, check: (module: Module) => void, context: PipelineContext): Module {
  const inlined = runPasses(SPECULATED, recorded, context);
  const speculated = runPasses([speculate], inlined, context);
  check(speculated);
  runPasses(MOVE_SAMPLES, speculated, context);
  return runPasses(REASSEMBLE, speculated === inlined ? runPasses(READABLE, recorded, context) : speculated, context);
}

function traced<Stages extends Program>(name: string, program: Stages, { trace }: Traced): Stages {
  for (const module of [program.vertex!, program.fragment!]) trace?.(name, module);
  return program;
}

/** Hoisting depends on the rest of the stage, and an invariant position must be exactly the same in every pass. */
function canHoistFrom({ stage, body }: Module, { parameters }: PipelineContext): boolean {
  const isInvariant =
    stage === 'vertex' &&
    contains(
      body,
      (store) => store.op === 'store' && store.variable.space === 'output' && store.variable.invariant === true,
    );
  return !isInvariant && contains(body, (instruction) => readsBlock(instruction, parameters));
}
