import {
  append,
  inlineFunctions,
  instructionsOf,
  walk,
  type Block,
  type Call,
  type Module,
  type ParameterBlock,
  type Signature,
  type Value,
} from '@mordant/ir';
import { Demand } from '../analyses/demand.js';
import { costOf, isHostWork, ParameterRates } from '../analyses/parameter-rates.js';
import { foldModule } from './fold.js';

/** The most instructions that inlining one function may copy. Past this, the driver decides. */
const MAX_GROWTH = 4000;

/** An inlined function may itself call one that is worth inlining. */
const MAX_DEPTH = 4;

/**
 * Inlines a function where that enables other passes: part of its result is unused, or part of its work depends only on
 * parameters. `block` is absent when nothing is to be hoisted. Other functions keep their names.
 */
export function inlineProfitable(original: Module, block: ParameterBlock | undefined): Module {
  let module = original;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const inlined = inlineOneLevel(module, block);
    if (inlined === module) break;
    module = foldModule(inlined);
  }
  return module;
}

function inlineOneLevel(module: Module, block: ParameterBlock | undefined): Module {
  if (module.functions.length === 0) return module;
  const calls = new Map<Signature, Call[]>();
  for (const call of instructionsOf(module.body)) if (call.op === 'call') append(calls, call.callee, call);
  const demand = new Demand(module.body);
  const rates = block && new ParameterRates(block, module.body);
  const chosen = module.functions.filter(({ signature, body }) => {
    const sites = calls.get(signature) ?? [];
    const pays = sites.some((call) => demand.isPartial(call) || (rates && hidesHostWork(call, body, rates)));
    return pays && sites.length * instructionsOf(body).length <= MAX_GROWTH;
  });
  return chosen.length === 0
    ? module
    : inlineFunctions(module, (_, signature) => chosen.some((candidate) => candidate.signature === signature));
}

function hidesHostWork({ callee, operands }: Call, body: Block, rates: ParameterRates): boolean {
  const isMixed = (value: Value): boolean =>
    value.op === 'construct' && !rates.of(value) && value.operands.some((part) => rates.isHoistable(part));
  if (operands.some(isMixed)) return true;
  const onHost = new Set<Value>(callee.parameters.filter((_, index) => rates.isHoistable(operands[index]!)));
  let pays = false;
  walk(onHost.size > 0 ? body : [], (instruction) => {
    const isKnown = instruction.operands.every((operand) => onHost.has(operand) || operand.op === 'constant');
    if (!isKnown || !(isHostWork(instruction) || instruction.op === 'call')) return;
    onHost.add(instruction);
    pays ||= instruction.op === 'call' || costOf(instruction) > 0;
  });
  return pays;
}
