import { instructionsOf, rewrite, storedValue, type Block, type Value, type Variable } from '@mordant/ir';

/** How code that runs for each light gets at the locals that only the surface writes. */
export interface Snapshots {
  readonly body: Block;
  /** Loads of whole locals, each just before per-light code that reads the local and so cannot change it. */
  readonly loads: ReadonlySet<Value>;
  /** Locals that only ever hold one constant, such as tables. These need no snapshot. */
  readonly tables: ReadonlySet<Variable>;
}

export function takeSnapshots(original: Block, perLight: ReadonlySet<Value>): Snapshots {
  const stores = instructionsOf(original).filter((store) => store.op === 'store');
  const storesOf = (variable: Variable) => stores.filter((store) => store.variable === variable);
  const ofSurface = stores.filter((store) => store.variable.space === 'local' && !perLight.has(store));
  const tables = new Set(
    ofSurface
      .filter((store) => storesOf(store.variable).length === 1 && storedValue(store).op === 'constant')
      .map(({ variable }) => variable),
  );
  const changing = new Set(ofSurface.map(({ variable }) => variable).filter((variable) => !tables.has(variable)));
  const loads = new Set<Value>();
  const body = rewrite(original, (instruction, rewriter) => {
    if (!perLight.has(instruction)) return void rewriter.keep(instruction);
    const read = instructionsOf([instruction]).flatMap((load) => (load.op === 'load' ? [load.variable] : []));
    for (const variable of new Set(read)) if (changing.has(variable)) loads.add(rewriter.load(variable));
    return void rewriter.emit(instruction);
  });
  return { body, loads, tables };
}
