/**
 * Before Metal 3 a matrix has no constructor in threadgroup memory, and a bool there can crash the compiler. So a matrix is
 * kept as an array of its columns and a bool as a `uint`, which have the same paths and the sizes that budgets count.
 */

import {
  arrayType,
  interfaceOf,
  partType,
  pathOf,
  rewriteModule,
  storedValue,
  structType,
  typeAtPath,
  vectorType,
  type Builder,
  type Memory,
  type Module,
  type Type,
  type Value,
  type WorkgroupMemory,
} from '@mordant/ir';

function storedType(type: Type): Type {
  if (type.kind === 'matrix') return arrayType(partType(type, 0), type.columns);
  if (type.kind === 'array') return arrayType(storedType(type.element), type.length);
  if (type.kind !== 'struct')
    return type.kind === 'vector' && type.scalar === 'bool' ? vectorType('u32', type.size) : type;
  const members = type.members.map((member) => ({ ...member, type: storedType(member.type) }));
  const isSame = members.every((member, index) => member.type === type.members[index]!.type);
  return isSame ? type : structType(`Shared${type.name}`, members);
}

/** Converts a value to its stored type, or back. */
function convert(builder: Builder, value: Value, type: Type): Value {
  if (value.type === type) return value;
  if (type.kind === 'vector') return builder.convert(value, type.scalar);
  const parts = builder.parts(value);
  return builder.compose(type, (index) => convert(builder, parts[index]!, partType(type, index)));
}

export function storeNumbersInThreadgroup(module: Module): Module {
  const changed = interfaceOf(module).workgroupMemory.filter(({ type }) => storedType(type) !== type);
  if (changed.length === 0) return module;
  const stored = new Map<Memory, WorkgroupMemory>(
    changed.map((memory) => [memory, { ...memory, type: storedType(memory.type) }]),
  );
  return rewriteModule(module, (access, rewriter) => {
    if (access.op !== 'read' && access.op !== 'write') return rewriter.keep(access);
    const [memory, path] = [stored.get(access.memory), pathOf(access)];
    if (!memory) return rewriter.keep(access);
    if (access.op === 'read') return convert(rewriter, rewriter.read(memory, path), access.type);
    return rewriter.write(memory, convert(rewriter, storedValue(access), typeAtPath(memory.type, path)), path);
  });
}
