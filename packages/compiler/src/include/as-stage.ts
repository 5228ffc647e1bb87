/** The passes and SPIR-V work on stages. So a function becomes a stage whose inputs are its arguments, and then a function again. */

import {
  arrayType,
  Builder,
  getOrInsert,
  interfaceOf,
  matrixType,
  partType,
  revise,
  rewrite,
  rewriteModule,
  storedValue,
  structType,
  VOID,
  type Module,
  type Sampler,
  type ShaderFunction,
  type Signature,
  type Texture,
  type Type,
  type Value,
} from '@mordant/ir';
import { samplerNameOf } from '@mordant/targets';

function transposedType(type: Type): Type {
  if (type.kind === 'matrix') return matrixType(type.rows, type.columns);
  if (type.kind === 'array') return arrayType(transposedType(type.element), type.length);
  if (type.kind !== 'struct' || !holdsMatrix(type)) return type;
  return structType(
    type.name,
    type.members.map(({ name, type: own }) => ({ name, type: transposedType(own) })),
  );
}

function holdsMatrix(type: Type): boolean {
  if (type.kind === 'struct') return type.members.some((member) => holdsMatrix(member.type));
  return type.kind === 'array' ? holdsMatrix(type.element) : type.kind === 'matrix';
}

/** Transposes each matrix in a value, which gives one of the type `wanted`. */
function transposed(builder: Builder, value: Value, wanted: Type): Value {
  if (!holdsMatrix(wanted)) return value;
  if (wanted.kind === 'matrix') return builder.apply('transpose', value);
  return builder.compose(wanted, (index) =>
    transposed(builder, builder.extract(value, index), partType(wanted, index)),
  );
}

export interface Staged {
  readonly module: Module;
  /** As a caller sees it. */
  readonly signature: Signature;
}

/** The stage calls the last of the functions. */
export function asStage(functions: readonly ShaderFunction[], transposes: boolean): Staged {
  const { signature: own, body } = functions.at(-1)!;
  const builder = new Builder();
  builder.origins = body[0]?.origins.map(({ owner }) => ({ owner })) ?? [];
  const outerType = (type: Type): Type => (transposes ? transposedType(type) : type);
  const convert = (value: Value, type: Type): Value => (transposes ? transposed(builder, value, type) : value);
  const parameters = own.parameters.map((parameter) => ({ ...parameter, type: outerType(parameter.type) }));
  const args = parameters.map(({ name, type }, slot) =>
    convert(builder.load({ space: 'input', name, type, slot }), own.parameters[slot]!.type),
  );
  const [returned, result] = [builder.call(own, args), outerType(own.result)];
  if (result !== VOID)
    builder.store({ space: 'output', name: 'result', type: result, slot: 0 }, convert(returned, result));
  const module: Module = { stage: 'fragment', functions, body: builder.instructions };
  return { module: withoutUniformClaims(module), signature: { name: own.name, parameters, result } };
}

/** Nothing checks what a hand-written caller passes, so each branch must be right for arguments that differ by pixel. */
const withoutUniformClaims = (module: Module): Module =>
  rewriteModule(module, (found, rewriter) =>
    rewriter.keep(found.op === 'if' && found.uniform ? revise(found, { uniform: false }) : found),
  );

/** Gives each texture a sampler of its own, which the caller passes, and both a place, which SPIR-V demands. */
export function withPlacedTextures(module: Module): Module {
  const placed = new Map<string, { texture: Texture; sampler: Sampler }>();
  return rewriteModule(module, (read, rewriter) => {
    if (read.op !== 'texture') return rewriter.keep(read);
    const { texture, sampler } = getOrInsert(placed, read.texture.name, () => ({
      texture: { ...read.texture, placement: { group: 0, binding: placed.size } },
      sampler: { name: samplerNameOf(read.texture), placement: { group: 1, binding: placed.size } },
    }));
    return rewriter.emit(revise(read, { texture, sampler: read.sampler && sampler }));
  });
}

/** The stage's own body, as a function. */
export function asFunction(module: Module, signature: Signature): ShaderFunction {
  const { inputs, outputs } = interfaceOf(module);
  const parameters = new Map<unknown, Value>(
    inputs.map((input) => [input, signature.parameters[input.slot as number]!]),
  );
  const body = rewrite(module.body, (access, rewriter) => {
    if (access.op === 'store' && access.variable === outputs[0]) return rewriter.jump('return', storedValue(access));
    return (access.op === 'load' && parameters.get(access.variable)) || rewriter.keep(access);
  });
  return { signature, body };
}

/** The function to which a body only hands its parameters on, if that is all that it does. */
export function soleCalleeOf({ signature, body }: ShaderFunction): Signature | undefined {
  const [call, end] = body;
  if (call?.op !== 'call' || body.length !== 2 || end?.op !== 'return' || end.operands[0] !== call) return undefined;
  const handsOn =
    call.operands.length === signature.parameters.length &&
    call.operands.every((operand, index) => operand === signature.parameters[index]);
  return handsOn && call.callee.name === signature.name ? call.callee : undefined;
}
