/**
 * A host adds its own reflected light to the emission, and shows the material no lit colour. So a colour that is that light
 * plus something else is exported as the something else, and one that ignores it is unlit. Nothing else can be exported.
 */

import {
  componentCount,
  filled,
  HOST_OUTPUTS,
  hostValueAt,
  isStructured,
  lackedBy,
  rewriteModule,
  ShaderError,
  storedValue,
  times,
  VEC3,
  type Block,
  type Host,
  type Instruction,
  type Module,
  type Store,
  type Structured,
  type Value,
  type Variable,
} from '@mordant/ir';

/** For each component of a vector: which channel of the light it holds once, plus what does not depend on it. */
type Channels = readonly (number | undefined)[];

/** What each local holds, on one path. */
type Locals = Map<Variable, Channels>;

const LIGHT: Channels = [0, 1, 2];

const hasLight = (channels: Channels): boolean => channels.some((channel) => channel !== undefined);

const areAlike = (a: Channels = [], b: Channels = []): boolean =>
  times(4, (index) => a[index] === b[index]).every(Boolean);

/** `live` is the same stage with no dead code and no calls. */
export function finishAsEmission(module: Module, live: Module, host: Host): Module {
  const { isLit } = new LightFollower(live.body, host);
  return rewriteModule(module, (instruction, rewriter) => {
    const name = hostValueAt(instruction);
    if (name === 'reflected') return filled(VEC3, 0);
    const isForLighting = instruction.op === 'store' && name !== undefined && !OF_ANY_PASS.includes(name);
    return isForLighting && !isLit ? undefined : rewriter.keep(instruction);
  });
}

const OF_ANY_PASS: readonly string[] = ['emissive', 'alpha', 'depth'] satisfies (keyof typeof HOST_OUTPUTS.surface)[];

/** Follows the reflected light through a stage, and throws at the first instruction that does more than add to it. */
class LightFollower {
  isLit = false;
  private readonly channels = new Map<Value, Channels>();
  private readonly lastStores = new Map<Variable, Instruction>();

  constructor(
    body: Block,
    private readonly host: Host,
  ) {
    this.follow(body, new Map(), undefined);
  }

  private of(value: Value): Channels {
    return (
      this.channels.get(value) ?? times(value.type.kind === 'vector' ? componentCount(value.type) : 0, () => undefined)
    );
  }

  /** Gives the locals at the block's end, unless it jumps. `exits` receives those at each jump of the loop around it. */
  private follow(block: Block, start: Locals, exits: Locals[] | undefined): Locals | undefined {
    let locals: Locals | undefined = new Map(start);
    for (const instruction of block) {
      if (!locals || instruction.op === 'discard') return undefined;
      if (instruction.op === 'break' || instruction.op === 'continue') return void exits?.push(locals);
      if (isStructured(instruction)) locals = this.enter(instruction, locals, exits);
      else if (instruction.op === 'store') this.store(instruction, locals);
      else this.channels.set(instruction, this.compute(instruction, locals));
    }
    return locals;
  }

  private enter(structured: Structured, before: Locals, exits: Locals[] | undefined): Locals | undefined {
    const ends: Locals[] = structured.op === 'loop' ? [before] : [];
    for (const block of structured.blocks) {
      const end = this.follow(block, before, structured.op === 'loop' ? ends : exits);
      if (end) ends.push(end);
    }
    const [first] = ends;
    // A local that was first stored inside is not read outside, unless every path has stored it.
    const outer = [...this.lastStores.keys()].filter((variable) => ends.every((end) => end.has(variable)));
    const mixed = outer.find((variable) => !ends.every((end) => areAlike(end.get(variable), first!.get(variable))));
    if (mixed) this.refuse(this.lastStores.get(mixed)!);
    return first;
  }

  private store(store: Store, locals: Locals): void {
    const { variable, operands } = store;
    const stored = this.of(storedValue(store));
    if (variable.space === 'local') {
      const isWhole = operands.length === 1;
      if (!isWhole && (hasLight(stored) || hasLight(locals.get(variable) ?? []))) this.refuse(store);
      if (isWhole) locals.set(variable, stored);
      this.lastStores.set(variable, store);
    } else if (hasLight(stored)) {
      if (hostValueAt(store) !== 'emissive' || !areAlike(stored, LIGHT)) this.refuse(storedValue(store) as Instruction);
      this.isLit = true;
    }
  }

  private compute(instruction: Instruction, locals: Locals): Channels {
    if (hostValueAt(instruction) === 'reflected') return LIGHT;
    const held = instruction.op === 'load' ? locals.get(instruction.variable) : undefined;
    if (held && hasLight(held)) return instruction.operands.length === 0 ? held : this.refuse(instruction);
    const operands = instruction.operands.map((operand) => this.of(operand));
    if (!operands.some(hasLight)) return this.of(instruction);
    return passedOn(instruction, operands) ?? this.refuse(instruction);
  }

  private refuse(instruction: Instruction): never {
    const need = 'a hook on the lit colour, since it does more than add to it';
    throw new ShaderError(lackedBy(this.host, need, instruction, 'Change the surface in `apply` instead'));
  }
}

function passedOn(
  instruction: Instruction,
  [a = [], b = [], c = [], ...rest]: readonly Channels[],
): Channels | undefined {
  if (instruction.op === 'extract') return [a[instruction.index]];
  if (instruction.op === 'swizzle') return instruction.components.map((index) => a[index]);
  if (instruction.op === 'construct') return instruction.type.kind === 'vector' ? [a, b, c, ...rest].flat() : undefined;
  if (instruction.op !== 'apply') return undefined;
  switch (instruction.builtin) {
    case 'add':
      return a.some((channel, index) => channel !== undefined && b[index] !== undefined)
        ? undefined
        : a.map((channel, index) => channel ?? b[index]);
    case 'sub':
      return hasLight(b) ? undefined : a;
    case 'mix':
      return areAlike(a, b) && !hasLight(c) ? a : undefined;
    case 'select':
      return areAlike(b, c) ? b : undefined;
    default:
      return undefined;
  }
}
