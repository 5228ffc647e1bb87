/** GLSL ES 3.00 has no arrays of arrays, and nor has the DSL, so each inner array goes into a struct. */

import {
  arrayType,
  bodiesOf,
  constant,
  contains,
  indexConstant,
  indexedBy,
  revise,
  rewrite,
  structType,
  typeAtPath,
  withOperands,
  type Block,
  type Atomic,
  type Builder,
  type Instruction,
  type Module,
  type Parameter,
  type Read,
  type Signature,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';

const holdsArrays = (type: Type): boolean => type.kind === 'array' && type.element.kind === 'array';

function wrapped(type: Type): Type {
  if (type.kind === 'struct')
    return structType(
      type.name,
      type.members.map((member) => ({ ...member, type: wrapped(member.type) })),
    );
  if (type.kind !== 'array') return type;
  const element = wrapped(type.element);
  return arrayType(
    element.kind === 'array' ? structType('Row', [{ name: 'items', type: element }]) : element,
    type.length,
  );
}

const changes = ({ type }: { readonly type: Type }): boolean =>
  (type.kind === 'array' || type.kind === 'struct') && wrapped(type) !== type;

export function wrapNestedArrays(module: Module): Module {
  const isAffected = (instruction: Instruction): boolean =>
    [instruction, ...instruction.operands, indexedBy(instruction) ?? instruction].some(changes);
  if (!bodiesOf(module).some((body) => contains(body, isAffected))) return module;
  const wrapper = new Wrapper();
  return {
    ...module,
    functions: module.functions.map(({ signature, body }) => ({
      signature: wrapper.signature(signature),
      body: wrapper.body(body),
    })),
    body: wrapper.body(module.body),
  };
}

class Wrapper {
  private readonly retyped = new Map<object, unknown>();

  signature(original: Signature): Signature {
    const parameters = original.parameters.map((parameter) => this.retype(parameter));
    if (!this.retyped.has(original))
      this.retyped.set(original, { ...original, parameters, result: wrapped(original.result) });
    return this.retyped.get(original) as Signature;
  }

  body(body: Block): Block {
    return rewrite(body, (instruction, rewriter, original) => {
      const operands = instruction.operands.map((operand) => {
        if (operand.op === 'constant') return constant(wrapped(operand.type), operand.components);
        return operand.op === 'parameter' ? this.retype(operand) : operand;
      });
      const revised = revise<Instruction>(instruction, { operands, type: wrapped(instruction.type) });
      return this.acrossRows(revised, original, rewriter) ?? rewriter.keep(revised);
    });
  }

  /** Emits the instructions that need more than new types. */
  private acrossRows(revised: Instruction, original: Instruction, builder: Builder): Value | undefined {
    const { operands, type } = revised;
    if (revised.op === 'call') return builder.emit(revise(revised, { callee: this.signature(revised.callee) }));
    if (revised.op === 'extract' && holdsArrays(original.operands[0]!.type))
      return builder.extract(builder.extract(operands[0]!, revised.index), 0);
    if (revised.op === 'construct' && holdsArrays(original.type) && type.kind === 'array')
      return builder.compose(type, (row) => builder.construct(type.element, [operands[row]!]));
    const indexed = indexedBy(revised);
    if (!indexed) return undefined;
    const { type: root, path } = indexed;
    const longer = path.flatMap((index, depth) =>
      holdsArrays(typeAtPath(root, path.slice(0, depth))) ? [index, indexConstant(0)] : [index],
    );
    const access = withOperands(revised, [...longer, ...operands.slice(path.length)]);
    if (access.op === 'load' || access.op === 'store')
      return builder.emit(revise(access, { variable: this.retype(access.variable) }));
    const { memory } = access as Read;
    return builder.emit(revise(access as Read, { memory: this.retype(memory as Atomic['memory']) }));
  }

  private retype<T extends Parameter | Variable | Atomic['memory']>(original: T): T {
    if (!this.retyped.has(original))
      this.retyped.set(original, changes(original) ? { ...original, type: wrapped(original.type) } : original);
    return this.retyped.get(original) as T;
  }
}
