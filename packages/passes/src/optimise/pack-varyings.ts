import {
  componentCount,
  interfaceOf,
  isLocation,
  rewriteModule,
  scalarOf,
  storedValue,
  times,
  vectorType,
  type Module,
  type Drawn,
  type StageVariable,
  type Value,
} from '@mordant/ir';

interface Seat {
  readonly group: readonly StageVariable[];
  readonly slot: number;
  /** Its first component within the location. */
  readonly first: number;
}

const sizeOf = (variables: readonly StageVariable[]): number =>
  variables.reduce((sum, { type }) => sum + componentCount(type), 0);

/** Varying packing: short varyings of one scalar type and interpolation share a location. Run `linkVaryings` first. */
export function packVaryings(program: Drawn<Module>): Drawn<Module> {
  const varyings = interfaceOf(program.fragment).inputs.filter(({ slot }) => isLocation(slot));
  const groups: StageVariable[][] = [];
  for (const varying of varyings.toSorted((a, b) => sizeOf([b]) - sizeOf([a]))) {
    const fits = ([first, ...rest]: StageVariable[]): boolean =>
      scalarOf(first!.type) === scalarOf(varying.type) &&
      !first!.flat === !varying.flat &&
      sizeOf([first!, ...rest, varying]) <= 4;
    const group = groups.find(fits);
    if (group) group.push(varying);
    else groups.push([varying]);
  }
  if (groups.length === varyings.length) return program;

  const seats = new Map<unknown, Seat>();
  groups.forEach((group, slot) =>
    group.forEach((varying, index) => seats.set(varying.slot, { group, slot, first: sizeOf(group.slice(0, index)) })),
  );
  return { vertex: packOutputs(program.vertex, seats), fragment: unpackInputs(program.fragment, seats) };
}

function packedVariables(space: StageVariable['space']): (seat: Seat) => StageVariable {
  const variables = new Map<number, StageVariable>();
  return ({ group, slot }) => {
    const type = vectorType(scalarOf(group[0]!.type), sizeOf(group));
    if (!variables.has(slot))
      variables.set(slot, { ...group[0]!, space, slot, type, name: group.map(({ name }) => name).join('_') });
    return variables.get(slot)!;
  };
}

/** Each varying is written once, at the end, so a location is written when its last member is. */
function packOutputs(vertex: Module, seats: ReadonlyMap<unknown, Seat>): Module {
  const variableOf = packedVariables('output');
  const written = new Map<unknown, Value>();
  return rewriteModule(vertex, (instruction, rewriter) => {
    const slot =
      instruction.op === 'store' && instruction.variable.space === 'output' ? instruction.variable.slot : undefined;
    const seat = seats.get(slot);
    if (instruction.op !== 'store' || !seat) return rewriter.keep(instruction);
    written.set(slot, storedValue(instruction));
    const parts = seat.group.flatMap((member) => written.get(member.slot) ?? []);
    if (parts.length < seat.group.length) return undefined;
    const variable = variableOf(seat);
    return rewriter.store(variable, parts.length === 1 ? parts[0]! : rewriter.construct(variable.type, parts));
  });
}

function unpackInputs(fragment: Module, seats: ReadonlyMap<unknown, Seat>): Module {
  const variableOf = packedVariables('input');
  return rewriteModule(fragment, (instruction, rewriter) => {
    const seat =
      instruction.op === 'load' && instruction.variable.space === 'input'
        ? seats.get(instruction.variable.slot)
        : undefined;
    if (!seat) return rewriter.keep(instruction);
    const whole = rewriter.load(variableOf(seat));
    return seat.group.length === 1
      ? whole
      : rewriter.swizzle(
          whole,
          times(componentCount(instruction.type), (index) => seat.first + index),
        );
  });
}
