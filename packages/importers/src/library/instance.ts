/** Builds the IR functions for a foreign function, specialised to the given resources. */

import {
  completeBody,
  FlowBuilder,
  structType,
  validate,
  VOID,
  walk,
  type LocalVariable,
  type Parameter,
  type ShaderFunction,
  type Signature,
  type Type,
} from '@mordant/ir';
import { isResource, type Argument, type ForeignFunction, type ForeignParameter, type Resource } from './front-end.js';
import { checkStorage } from './resources.js';
import { outputsOf } from './signatures.js';

/** Beside the outputs, the member that holds what the function returns. */
export const RESULT = 'returned';

/**
 * The last function stands for the foreign one, and the others are those that it calls. It takes the `given` parameters
 * that are not resources. If there are outputs, it returns them in a struct.
 */
export function instantiate(
  foreign: ForeignFunction,
  given: ReadonlyMap<string, unknown>,
  resources: ReadonlyMap<string, Resource>,
): ShaderFunction[] {
  const { name, position, result } = foreign;
  const builder = new FlowBuilder();
  const site = { position: () => position };
  const origins = (builder.origins = [{ owner: { kind: 'function', name, site }, site }] as const);
  const parameters: Parameter[] = [];
  const outputs: LocalVariable[] = [];

  function argumentFor({ name, type, direction }: ForeignParameter): Argument {
    if (isResource(type)) return resources.get(name);
    const parameter: Parameter | undefined = given.has(name) ? { op: 'parameter', name, type } : undefined;
    if (parameter) parameters.push(parameter);
    if (direction === 'in') return parameter;
    const local: LocalVariable = { space: 'local', name, type };
    if (parameter) builder.store(local, parameter);
    outputs.push(local);
    return local;
  }

  const returned = foreign.emit(builder, foreign.parameters.map(argumentFor));
  builder.origins = origins;
  const type = outputs.length === 0 ? result : outputType(foreign);
  const parts = [...outputs.map((local) => builder.load(local)), ...(returned ? [returned] : [])];
  if (type !== VOID) builder.jump('return', outputs.length === 0 ? returned! : builder.construct(type, parts));
  const functions = withCallees(
    { signature: { name, parameters, result: type }, body: completeBody(builder.instructions) },
    foreign,
  );
  checkStorage(functions);
  validate({ stage: 'compute', functions, body: [] });
  return functions;
}

function outputType(foreign: ForeignFunction): Type {
  const members = outputsOf(foreign).map(({ name, type }) => ({ name, type: type as Type }));
  if (foreign.result !== VOID) members.push({ name: RESULT, type: foreign.result });
  return structType(`${foreign.name}Outputs`, members);
}

function withCallees(root: ShaderFunction, foreign: ForeignFunction): ShaderFunction[] {
  const ordered = new Map<Signature, ShaderFunction>();
  const visit = (caller: ShaderFunction): void => {
    walk(caller.body, (call) => {
      if (call.op === 'call' && !ordered.has(call.callee))
        visit({ signature: call.callee, body: foreign.bodyOf(call.callee) });
    });
    ordered.set(caller.signature, caller);
  };
  visit(root);
  return [...ordered.values()];
}
