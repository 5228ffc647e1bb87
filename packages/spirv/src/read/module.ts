import type { Module, Parameter, ShaderFunction, Signature } from '@mordant/ir';
import type { SpirvModule } from '../binary.js';
import { Op } from '../grammar.js';
import { Declarations } from './declarations.js';
import { OperationReader } from './operations.js';
import { IdTable, refuse, splitInstructions, type RawInstruction } from './stream.js';
import { readBody } from './structure.js';

/** Reads the SPIR-V that `writeSpirv` writes. Anything else is refused with a `SpirvError`. */
export function readSpirv(spirv: SpirvModule): Module {
  const declarations = new Declarations();
  const signatures = new IdTable<Signature>('a function that is defined before its use');
  const functions: ShaderFunction[] = [];
  let code: RawInstruction[] | undefined;
  for (const instruction of splitInstructions(spirv)) {
    if (instruction.opcode === Op.Function) code = [];
    if (!code) declarations.read(instruction);
    else if (instruction.opcode !== Op.FunctionEnd) code.push(instruction);
    else functions.push(readFunction(code, declarations, signatures));
  }
  const { id, stage } = declarations.entry ?? refuse('it has no entry point');
  const entry =
    functions.find(({ signature }) => signature === signatures.get(id)) ?? refuse('its entry point has no body');
  return { stage, functions: functions.filter((candidate) => candidate !== entry), body: entry.body };
}

function readFunction(
  code: readonly RawInstruction[],
  declarations: Declarations,
  signatures: IdTable<Signature>,
): ShaderFunction {
  const { types, names, values } = declarations;
  const firstBlock = code.findIndex((instruction) => instruction.opcode === Op.Label);
  const parameters = code.slice(1, firstBlock).map(({ operands: [type, id] }) => {
    const parameter: Parameter = { op: 'parameter', type: types.get(type), name: names.find(id) ?? 'parameter' };
    values.set(id, parameter);
    return parameter;
  });
  const [result, id] = code[0]!.operands;
  const signature: Signature = { name: names.find(id) ?? 'function', parameters, result: types.get(result) };
  const body = readBody(code.slice(firstBlock), declarations, new OperationReader(declarations, signatures));
  signatures.set(id, signature);
  return { signature, body };
}
