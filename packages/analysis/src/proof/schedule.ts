/** When each sample and each read of a buffer in a pass runs, as terms over parameters and inputs. */

import {
  BOOL,
  componentCount,
  foldFormula,
  instructionsOf,
  isBufferRead,
  isHalf,
  isJump,
  isSample,
  printModule,
  slotOfHostValue,
  variablesStoredIn,
  type Block,
  type BuiltPass,
  type ByStage,
  type Formula,
  type Instruction,
  type Load,
  type Loop,
  type Module,
  type ParameterBlock,
  type Read,
  type Sample,
  type Signature,
  type StageVariable,
  type Value,
  type Variable,
} from '@mordant/ir';
import { COMMUTATIVE, perLightIn, readsBlock, slotsReadBy } from '@mordant/passes';
import { and, not, term, TRUE, type Term } from './terms.js';
import { componentsOf, formulaTerm, numberTerm, rearrange, vectorTerm } from './value-terms.js';

/** A buffer costs memory traffic as a texture does, so the proof treats a read of one as a sample. */
export type Fetch = Sample | Read;

export const resourceOf = (fetch: Fetch): string => (fetch.op === 'read' ? fetch.memory.name : fetch.texture.name);

export interface ScheduledSample {
  readonly sample: Fetch;
  /** What it reads, and where. */
  readonly value: Term;
  /** The innermost loop around it, with that loop's count, exits and parent. */
  readonly loop: Term;
  /** Holds exactly when it runs, in a given iteration of those loops. */
  readonly condition: Term;
  /** In a material with a host: whether it runs again for each light. */
  readonly isPerLight: boolean;
}

export function scheduleSamples(
  { stages }: BuiltPass,
  materialBlock: ParameterBlock,
): ByStage<readonly ScheduledSample[]> {
  if (stages.compute) return { compute: new Scheduler(stages.compute.module, materialBlock, undefined).samples };
  const vertex = new Scheduler(stages.vertex.module, materialBlock, undefined);
  return {
    vertex: vertex.samples,
    fragment: new Scheduler(stages.fragment.module, materialBlock, vertex.outputs).samples,
  };
}

const NO_LOOP = term('no loop');
const UNWRITTEN = term('unwritten');

interface OpenLoop {
  readonly term: Term;
  discards: boolean;
}

class Scheduler {
  readonly samples: ScheduledSample[] = [];
  /** By location, or by built-in name. */
  readonly outputs = new Map<number | string, Term>();
  private readonly terms = new Map<Value | Signature, Term>();
  /** For each local, all stores so far with their conditions, the latest outermost. They decide what a load gives. */
  private readonly histories = new Map<Variable, Term>();
  private readonly formulas = new Map<Formula, Term>();
  private readonly loops: OpenLoop[] = [];
  private readonly perLight: ReadonlySet<Value>;
  private branches = TRUE;
  private hasNotJumped = TRUE;

  constructor(
    module: Module,
    private readonly materialBlock: ParameterBlock,
    private readonly vertexOutputs: ReadonlyMap<number | string, Term> | undefined,
  ) {
    for (const shaderFunction of module.functions) {
      const meaning = term(printModule({ stage: module.stage, functions: [shaderFunction], body: [] }));
      for (const call of instructionsOf(shaderFunction.body))
        if (call.op === 'call') meaning.parts.push(this.terms.get(call.callee)!);
      this.terms.set(shaderFunction.signature, meaning);
    }
    this.perLight = perLightIn(module.body);
    this.block(module.body);
  }

  private get condition(): Term {
    return and(this.branches, this.hasNotJumped);
  }

  /** A host places and projects the vertex itself, unless the material does. */
  private get position(): Term {
    const [clip, world] = [this.vertexOutputs?.get('position'), this.vertexOutputs?.get(slotOfHostValue('position'))];
    return world ? term('placed', world, clip ?? UNWRITTEN) : (clip ?? UNWRITTEN);
  }

  private get loop(): Term {
    return this.loops.at(-1)?.term ?? NO_LOOP;
  }

  private block(block: Block): void {
    for (const instruction of block) {
      const parts = instruction.operands.map((operand) => this.termOf(operand));
      if (instruction.op === 'if') this.branch(parts[0]!, instruction.blocks);
      else if (instruction.op === 'loop') this.enterLoop(instruction, parts[0]!);
      else if (instruction.op === 'store') this.store(instruction.variable, parts);
      else if (isJump(instruction)) this.jump(instruction.op);
      else
        this.terms.set(
          instruction,
          instruction.op === 'load' ? this.load(instruction, parts) : this.compute(instruction, parts),
        );
    }
  }

  private branch(test: Term, arms: readonly Block[]): void {
    const outer = this.branches;
    arms.forEach((arm, index) => {
      this.branches = and(outer, index === 0 ? test : not(test));
      this.block(arm);
    });
    this.branches = outer;
  }

  private enterLoop(loop: Loop, count: Term): void {
    const open: OpenLoop = { term: term(`loop ${loop.origins[0]?.id}`, this.loop, count), discards: false };
    const { hasNotJumped } = this;
    const carried = [...variablesStoredIn(loop)].map((variable) => ({
      variable,
      iterations: term('earlier iterations', this.historyOf(variable), open.term),
    }));
    for (const { variable, iterations } of carried) this.histories.set(variable, iterations);
    this.terms.set(loop.index, term('index', open.term));
    this.loops.push(open);
    this.block(loop.blocks[0]!);
    this.loops.pop();
    for (const { variable, iterations } of carried) iterations.parts.push(this.historyOf(variable));
    this.hasNotJumped = open.discards ? and(hasNotJumped, not(term('discarded in', open.term))) : hasNotJumped;
  }

  private jump(op: Instruction['op']): void {
    const { condition } = this;
    const exit = term(op, condition, this.loop);
    for (const open of op === 'discard' ? this.loops : op === 'break' ? this.loops.slice(-1) : []) {
      open.term.parts.push(exit);
      open.discards ||= op === 'discard';
    }
    this.hasNotJumped = and(this.hasNotJumped, not(condition));
  }

  private store(variable: Variable, parts: Term[]): void {
    const before = this.historyOf(variable);
    // Outside loops a flag is plain logic, which lets the solver see through a discard that has been delayed.
    const isFlag = variable.type === BOOL && this.loops.length === 0;
    const history = isFlag
      ? term('select bool', this.condition, parts[0]!, before)
      : term('store', before, this.condition, this.loop, ...parts);
    this.histories.set(variable, history);
    if (variable.space === 'output')
      this.outputs.set(variable.slot, this.loops.length === 0 && this.condition === TRUE ? parts[0]! : history);
  }

  private historyOf(variable: Variable): Term {
    return this.histories.get(variable) ?? UNWRITTEN;
  }

  private load(load: Load, path: Term[]): Term {
    const { variable, type } = load;
    if (this.historyOf(variable).label === 'select bool') return this.historyOf(variable);
    if (variable.space === 'local') return term('local', this.historyOf(variable), this.loop, ...path);
    if (variable.space === 'input') return this.input(variable);
    if (!readsBlock(load, this.materialBlock)) return term(`uniform ${variable.type.name}`, ...path);
    // The two builds lay the block out differently, but a slot is known by what the packing program puts in it.
    const slots = slotsReadBy(load, this.materialBlock).map(({ formula }) =>
      foldFormula(formula, this.formulas, formulaTerm),
    );
    const computedIndices = path.filter((_, depth) => load.operands[depth]!.op !== 'constant');
    return computedIndices.length === 0
      ? vectorTerm(slots)
      : term(`table of ${type.name}`, ...computedIndices, ...slots);
  }

  /**
   * An effect that moves vertices changes what each pixel receives, so a varying's term is the vertex stage's output.
   * That also keeps the term the same however the varying is packed.
   */
  private input({ name, slot, type, flat }: StageVariable): Term {
    const { position } = this;
    const made = this.vertexOutputs?.get(slot);
    if (!made) return term(`input ${name}`, position);
    return vectorTerm(
      componentsOf(made, componentCount(type)).map((component) =>
        term(flat ? 'flat' : 'interpolated', component, position),
      ),
    );
  }

  private compute(instruction: Instruction, parts: Term[]): Term {
    const rearranged = rearrange(instruction, parts);
    if (rearranged) return rearranged;
    if (instruction.op === 'call') parts.push(this.terms.get(instruction.callee)!);
    const commutes = instruction.op === 'apply' && COMMUTATIVE.has(instruction.builtin);
    const value = term(
      `${operationOf(instruction)} ${instruction.type.name}`,
      ...(commutes ? parts.toSorted((a, b) => a.hash - b.hash) : parts),
    );
    if (isSample(instruction) || isBufferRead(instruction))
      this.samples.push({
        sample: instruction,
        value,
        loop: this.loop,
        condition: this.condition,
        isPerLight: this.perLight.has(instruction),
      });
    return value;
  }

  private termOf(value: Value): Term {
    return value.op === 'constant' ? vectorTerm(value.components.map(numberTerm)) : this.terms.get(value)!;
  }
}

function operationOf(instruction: Instruction): string {
  switch (instruction.op) {
    case 'apply':
      return isHalf(instruction) ? `half ${instruction.builtin}` : instruction.builtin;
    case 'extract':
      return `.${instruction.index}`;
    case 'texture':
      return `${instruction.mode} +${instruction.offset} of ${instruction.texture.name}`;
    case 'read':
    case 'extent':
      return `${instruction.op} of ${instruction.memory.name}`;
    default:
      return instruction.op;
  }
}
