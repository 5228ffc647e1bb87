/** Gives the inputs and outputs of one function the names that a wrapper knows them by. */

import {
  getOrInsert,
  HOST_BLOCK,
  hostValueOf,
  instructionsOf,
  interfaceOf,
  isLocation,
  revise,
  slotOfHostValue,
  storedValue,
  withDistinctNames,
  type HostedFunction,
  type HostFunctionName,
  type Load,
  type Module,
  type StageVariable,
  type Store,
} from '@mordant/ir';

/** The names of the material's own inputs and outputs, by slot. */
export type OwnNames = { readonly [Space in StageVariable['space']]?: ReadonlyMap<StageVariable['slot'], string> };

/** A name comes from what the variable holds, so that it means the same in every pass. */
export function namesOfOutputs(prefix: string, module: Module): Map<StageVariable['slot'], string> {
  const own = interfaceOf(module).outputs.filter(({ slot }) => isLocation(slot));
  const named = own.map(({ name, type }) => ({ name: `${prefix}_${name}`.replace(/[^A-Za-z0-9]+/g, '_'), type }));
  return new Map(withDistinctNames(named).map(({ name }, index) => [own[index]!.slot, name]));
}

/** That one is the last of the host's values. */
const FIRST_FRAME_SLOT = Number(slotOfHostValue('reflected')) + 1;

export class FunctionVariables {
  private readonly bySlot = new Map<string, StageVariable>();

  constructor(private readonly names: OwnNames) {}

  /** The input that stands for a member of `HOST_BLOCK`. */
  ofFrame(member: number): StageVariable {
    const { name, type } = HOST_BLOCK.type.members[member]!;
    return this.intern({ space: 'input', name, type, slot: FIRST_FRAME_SLOT + member });
  }

  access(access: Load | Store): Load | Store {
    const { variable } = access;
    if (variable.space !== 'input' && variable.space !== 'output') return access;
    const name = hostValueOf(variable) ?? this.names[variable.space]!.get(variable.slot)!;
    return revise<Load | Store>(access, { variable: this.intern({ ...variable, name }) });
  }

  private intern(variable: StageVariable): StageVariable {
    return getOrInsert(this.bySlot, `${variable.space} ${variable.slot}`, () => variable);
  }
}

const ofHost = (variables: readonly StageVariable[]): Record<string, StageVariable> =>
  Object.fromEntries(variables.filter(({ slot }) => !isLocation(slot)).map((variable) => [variable.name, variable]));

export function describeFunction<Name extends HostFunctionName>(module: Module): HostedFunction<Name> {
  const { inputs, outputs } = interfaceOf(module);
  const stores = instructionsOf(module.body).filter((store) => store.op === 'store');
  const constants = Object.values(ofHost(outputs)).flatMap((output) => {
    const [value, ...others] = stores.filter(({ variable }) => variable === output).map(storedValue);
    return value?.op === 'constant' && others.length === 0 ? [[output.name, value.components]] : [];
  });
  const described = { inputs: ofHost(inputs), outputs: ofHost(outputs), constants: Object.fromEntries(constants) };
  return { module, ...described } as HostedFunction<Name>;
}
