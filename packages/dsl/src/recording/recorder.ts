/** The state behind a running shader callback: where instructions go, and on whose behalf. */

import type { Stage } from '@mordant/format';
import {
  Builder,
  endsInJump,
  MAX_INSTRUCTIONS,
  MAX_NESTING,
  revise,
  type Instruction,
  type LocalVariable,
  type Origin,
  type Owner,
  type RecordRequest,
  type ShaderFunction,
  type Site,
  type Value,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { insideBranch } from '../javascript/state.js';
import { captureSite } from '../site.js';

/** A block while it is being recorded. Values made in it may be used only while it is open. */
export interface Scope {
  readonly instructions: Instruction[];
  readonly parent: Scope | undefined;
  /** The outermost scope of the function or stage; absent in that scope itself. */
  readonly root: Scope | undefined;
  readonly depth: number;
  readonly recorder: Recorder;
  /** What opened it, for messages: `when`, `loop`, `fn` and so on. */
  readonly opener: string;
  readonly site: Site | undefined;
  open: boolean;
}

export const rootOf = (scope: Scope): Scope => scope.root ?? scope;

/** The owners whose callbacks are running, each called by the one before. */
interface Callers {
  readonly path: string;
  /** The name of the effect among them. */
  readonly effect: string | undefined;
}

function callersOf({ kind, name }: Owner, outer: Callers | undefined): Callers {
  const own = { path: `${kind} ${name}`, effect: kind === 'effect' ? name : undefined };
  // A `fn` is recorded once for all its callers. Inlining it puts each call's id in front of its own.
  if (!outer || kind === 'function') return own;
  return { path: `${outer.path} > ${own.path}`, effect: own.effect ?? outer.effect };
}

export class Recorder extends Builder {
  scope: Scope;
  /** By the declaration that each was recorded from; callees come before their callers. */
  readonly functions = new Map<object, ShaderFunction>();
  /** Those of them that were written in another language. */
  readonly imported = new Set<ShaderFunction>();
  /** What followed `next()`, `exit()` or `discard()` in the same block. It is left out of the module. */
  readonly unreachable: Instruction[] = [];
  /** The variables that hold arrays and matrices which have been given a computed index. */
  readonly spills = new Map<Value, { readonly variable: LocalVariable; readonly scope: Scope }>();
  /** `() => (surface.alpha = value)` returns the value by accident, which is no fault. */
  lastAssigned: unknown;
  private ownerOrigins: readonly Origin[];
  private callers: Callers;
  private caller: Site | undefined;
  private readonly idCounts = new Map<string, number>();
  private instructionCount = 0;

  constructor(
    readonly stage: Stage,
    private owner: Owner,
    readonly request: Pick<RecordRequest, 'allSites' | 'instrumented'>,
  ) {
    super();
    this.callers = callersOf(owner, undefined);
    this.origins = this.ownerOrigins = [{ owner }];
    this.scope = {
      instructions: this.instructions,
      parent: undefined,
      root: undefined,
      depth: 0,
      recorder: this,
      opener: stage,
      site: undefined,
      open: true,
    };
  }

  override emit<T extends Instruction>(instruction: T): T {
    if (++this.instructionCount > MAX_INSTRUCTIONS) {
      fail(
        'too-large',
        `This stage has more than ${MAX_INSTRUCTIONS} operations.`,
        'Use `loop` for repeated work: a JavaScript `for` unrolls.',
      );
    }
    const needsSite = this.request.allSites && instruction.origins === this.ownerOrigins;
    const sited = needsSite
      ? (revise<Instruction>(instruction, {
          origins: [{ owner: this.owner, site: captureSite('other', this.standIn) }],
        }) as T)
      : instruction;
    (endsInJump(this.instructions) ? this.unreachable : this.instructions).push(sited);
    return sited;
  }

  /**
   * An origin with the author's line and an id. Ids count within the chain of owners that called each other, so leaving
   * one effect out renumbers nothing else, not even the engine's hooks, and the proof can pair samples across recordings.
   */
  newOrigin(kind: Parameters<typeof captureSite>[0] = 'operation'): Origin {
    const site = captureSite(kind, this.standIn);
    const { path, effect } = this.callers;
    const count = this.idCounts.get(path) ?? 0;
    this.idCounts.set(path, count + 1);
    return { owner: this.owner, site, id: `${path}#${count}`, ...(effect !== undefined && { effect }) };
  }

  /** An origin with the author's line and no id, so that it renumbers nothing. */
  siteOrigin(): Origin {
    return { owner: this.owner, site: captureSite('other', this.standIn) };
  }

  /** The library's code has no line of the author's. This stands in: the call that led there, or its owner's declaration. */
  private get standIn(): Site | undefined {
    return this.caller ?? this.owner.site;
  }

  /** Runs an engine's function for the call at `site`, where the library's engines then report their samples. */
  calledFrom<T>(site: Site | undefined, callback: () => T): T {
    const outer = this.caller;
    this.caller = site;
    const result = callback();
    this.caller = outer;
    return result;
  }

  withOrigin<T>(origin: Origin, emit: () => T): T {
    this.origins = [origin];
    const result = emit();
    this.origins = this.ownerOrigins;
    return result;
  }

  /** Runs one of the author's callbacks on behalf of `owner`. */
  runAs<T>(owner: Owner, callback: () => T): T {
    const outer = { owner: this.owner, origins: this.ownerOrigins, callers: this.callers };
    this.callers = owner === this.owner ? this.callers : callersOf(owner, this.callers);
    this.owner = owner;
    this.origins = this.ownerOrigins = [{ owner }];
    const result = refusePromise(callback(), owner.site);
    this.owner = outer.owner;
    this.callers = outer.callers;
    this.origins = this.ownerOrigins = outer.origins;
    return result;
  }

  /** Records a callback into a new block: a branch's arm or a loop's body, or with `isBody` a function's. */
  record(opener: string, site: Site | undefined, callback: () => unknown, { isBody = false } = {}): Instruction[] {
    const outer = this.scope;
    if (outer.depth >= MAX_NESTING) {
      fail(
        'too-deep',
        `Branches, loops and functions nest more than ${MAX_NESTING} deep here.`,
        'Use `select`, or a `loop` over an array, in place of a long chain.',
      );
    }
    const root = isBody ? undefined : rootOf(outer);
    const scope: Scope = {
      instructions: [],
      parent: outer,
      root,
      depth: outer.depth + 1,
      recorder: this,
      opener,
      site,
      open: true,
    };
    this.enter(scope);
    try {
      refusePromise(insideBranch(opener, site, callback), site);
    } finally {
      scope.open = false;
      this.enter(outer);
    }
    return scope.instructions;
  }

  /** Emits into an enclosing scope, just before the branch or loop that is being recorded in it. */
  within<T>(scope: Scope, emit: () => T): T {
    const inner = this.scope;
    this.enter(scope);
    const result = emit();
    this.enter(inner);
    return result;
  }

  private enter(scope: Scope): void {
    this.scope = scope;
    this.instructions = scope.instructions;
  }
}

function refusePromise<T>(result: T, site: Site | undefined): T {
  if (!(result instanceof Promise)) return result;
  // The rest of the callback will run after recording has ended, and fail for that reason alone.
  result.catch(() => {});
  return fail(
    'async-callback',
    'A shader callback cannot be `async`: it must record all its work before it returns.',
    'Remove `async`, and `await` what it needs at the top of the module.',
    { site },
  );
}

let active: Recorder | undefined;

export function recordWith<T>(recorder: Recorder, callback: () => T): T {
  const outer = active;
  active = recorder;
  try {
    return callback();
  } finally {
    recorder.scope.open = false;
    active = outer;
  }
}

export const activeRecorder = (): Recorder | undefined => active;

function failOutside(subject: string): never {
  return fail(
    'outside-shader',
    `${subject} can run only while a shader is being recorded.`,
    'Move it into a callback such as `fragment` or `apply`, or into a function that one of those calls.',
  );
}

export const requireRecorder = (subject: string): Recorder => active ?? failOutside(subject);

/** Outside a shader, only arithmetic that folds to a constant is possible. */
class ConstantBuilder extends Builder {
  override emit<T extends Instruction>(instruction: T): T {
    if (instruction.op !== 'apply') return failOutside('This');
    return fail(
      'undefined-constant',
      `\`${instruction.builtin}\` has no finite value for these constants.`,
      'Keep its operands within its domain.',
    );
  }
}

const constantBuilder = new ConstantBuilder();

export const builder = (): Builder => active ?? constantBuilder;
