/**
 * Makes every storage buffer an array of words, which a host binds as a view of format `R32_UINT`. Direct3D 11 can read a
 * writable typed buffer only in formats of one word. A structured buffer would need a stride that the manifest does not
 * have, and could not be a vertex buffer as well.
 */

import {
  arithmeticOf,
  arrayType,
  atomicOnWord,
  atomicValues,
  componentCount,
  interfaceOf,
  isMemoryAccess,
  pathOf,
  rewriteModule,
  scalarOf,
  storedValue,
  times,
  U32,
  vectorType,
  type Atomic,
  type Builder,
  type Memory,
  type Module,
  type Read,
  type StorageBuffer,
  type Value,
  type Write,
} from '@mordant/ir';

const FROM_WORDS = { f32: 'uintBitsToFloat', i32: 'toI32' } as const;
const TO_WORDS = { f32: 'floatBitsToUint', i32: 'toU32' } as const;

const wordsPerElement = ({ type }: StorageBuffer): number => componentCount(type.element);

export function accessBuffersAsWords(module: Module): Module {
  const asWords = new Map<Memory, StorageBuffer>(
    interfaceOf(module)
      .storageBuffers.filter(({ type }) => type.element !== U32)
      .map((buffer) => [buffer, { ...buffer, type: arrayType(U32, buffer.type.length * wordsPerElement(buffer)) }]),
  );
  return rewriteModule(module, (access, rewriter) => {
    const isAccess = isMemoryAccess(access) || access.op === 'extent';
    if (!isAccess || access.memory.space !== 'buffer' || !asWords.has(access.memory)) return rewriter.keep(access);
    const [words, stride] = [asWords.get(access.memory)!, wordsPerElement(access.memory)];
    if (access.op === 'extent') return arithmeticOf(rewriter)('div', rewriter.extent(words), stride);
    const indices = wordIndices(rewriter, access, stride);
    if (access.op === 'atomic')
      return atomicOnWord(
        rewriter,
        access.operation,
        words,
        indices[0]!,
        access.memory.type.element,
        atomicValues(access),
      );
    if (access.op === 'read') {
      const parts = indices.map((index) => rewriter.read(words, [index]));
      const bits = parts.length === 1 ? parts[0]! : rewriter.construct(vectorType('u32', parts.length), parts);
      const scalar = scalarOf(access.type);
      return scalar === 'f32' || scalar === 'i32' ? rewriter.apply(FROM_WORDS[scalar], bits) : bits;
    }
    const bits = bitsOf(rewriter, storedValue(access));
    const parts = indices.length === 1 ? [bits] : rewriter.parts(bits);
    return parts.forEach((part, position) => rewriter.write(words, part, [indices[position]!]));
  });
}

function bitsOf(builder: Builder, value: Value): Value {
  const scalar = scalarOf(value.type);
  return scalar === 'f32' || scalar === 'i32' ? builder.apply(TO_WORDS[scalar], value) : value;
}

function wordIndices(builder: Builder, access: Read | Write | Atomic, stride: number): Value[] {
  const apply = arithmeticOf(builder);
  const [element, component] = pathOf(access).map((index) => bitsOf(builder, index));
  if (stride === 1) return [element!];
  const first = apply('mul', element!, stride);
  return component
    ? [apply('add', first, component)]
    : times(stride, (position) => (position === 0 ? first : apply('add', first, position)));
}
