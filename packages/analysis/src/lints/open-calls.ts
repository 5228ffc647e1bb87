import { inlineFunctions, mapBodies, walk, type Block, type Module, type Signature } from '@mordant/ir';
import { foldModule, mergeValues, removeDeadCode, totalOf } from '@mordant/passes';

/** Calls within calls can double a stage at each level. Past this, each function is checked once, for all its arguments. */
const MAX_OPENED_SIZE = 20_000;

/** Inlines every call, so that each is checked with its own arguments, the tests around it and the use of its result. */
export function openCalls(module: Module): Module {
  if (module.functions.length === 0) return module;
  const sizes = new Map<Signature, number>();
  const sizeOf = (body: Block): number => {
    let size = 0;
    walk(body, (instruction) => void (size += instruction.op === 'call' ? sizes.get(instruction.callee)! : 1));
    return size;
  };
  for (const { signature, body } of module.functions) sizes.set(signature, sizeOf(body));
  if (totalOf([...sizes.values()]) + sizeOf(module.body) > MAX_OPENED_SIZE) return module;
  const opened = foldModule(inlineFunctions(module, () => true));
  return mapBodies(removeDeadCode(opened), (body) => mergeValues(body));
}
