/** The textures and storage that a call from the DSL passes to an imported function. */

import * as dsl from '@mordant/dsl';
import { importHooks } from '@mordant/dsl';
import {
  arrayType,
  changesMemory,
  instructionsOf,
  isKernelInstruction,
  isScalar,
  positionOf,
  ShaderError,
  STORAGE_FORMATS,
  UNSIZED,
  type DiagnosticCode,
  type Instruction,
  type Scalar,
  type ShaderFunction,
  type StorageBuffer,
  type StorageTexture,
  type Type,
} from '@mordant/ir';
import type { BufferArgument, Resource, ResourceShape } from './front-end.js';
import { spellResource } from './signatures.js';

/** For a function that is only being checked. No pass sees it, so its elements may have any type. */
export function standInBuffer(name: string, element: Type): BufferArgument {
  const memory: StorageBuffer = { space: 'buffer', name, type: arrayType(element, UNSIZED), isWritable: true };
  return { memory, layout: importHooks.byPath(memory), count: (builder) => builder.extent(memory) };
}

export function standInImage(name: string, dimension: StorageTexture['dimension'], scalar: Scalar): StorageTexture {
  const format = scalar === 'f32' ? 'r32float' : scalar === 'u32' ? 'r32uint' : 'r32sint';
  return { space: 'image', name, dimension, format, access: 'read-write' };
}

/** A declaration for a resource that no call passes, since the function is exported alone. */
export function standIn(name: string, shape: ResourceShape): unknown {
  if (shape.kind !== 'texture')
    return importHooks.fail(
      'unsupported',
      `\`${name}\` is storage, which a function in an include file cannot take.`,
      'Pass the values that it reads as arguments.',
    );
  const declare = dsl[spellResource(shape) as 'texture2d'] as (name: string, options: object) => unknown;
  return declare(name, shape.scalar ? { type: dsl[shape.scalar] } : {});
}

function describeArgument(given: unknown): { resource: Resource; shape: ResourceShape } | undefined {
  const texture = importHooks.textureOf(given);
  if (texture) return { resource: texture, shape: { ...texture.texture, kind: 'texture' } };
  const storage = importHooks.storageOf(given);
  if (!storage) return undefined;
  if ('layout' in storage) return { resource: storage, shape: { kind: 'buffer', element: storage.memory.element! } };
  const { dimension, format } = storage.memory;
  return { resource: storage.memory, shape: { kind: 'image', dimension, scalar: STORAGE_FORMATS[format].scalar } };
}

/** What a declaration leaves open, and the source does not. */
function contentsOf(shape: ResourceShape): Type | Scalar | undefined {
  return shape.kind === 'buffer' ? shape.element : shape.scalar;
}

const spellContents = (contents: ReturnType<typeof contentsOf>): string | undefined =>
  typeof contents === 'object' ? contents.name : contents;

/** `declared` is the kind that the declaration states, and `wanted` what the source has. */
export function resourceFor(name: string, given: unknown, declared: ResourceShape, wanted: ResourceShape): Resource {
  const found = describeArgument(given);
  const kind = spellResource(declared);
  if (!found || spellResource(found.shape) !== kind)
    importHooks.fail(
      'type-mismatch',
      `Argument \`${name}\` must be a ${kind}, but is ${found ? spellResource(found.shape) : importHooks.describe(given)}.`,
      `Declare one with \`${kind}('name')\`.`,
    );
  const [has, needs] = [contentsOf(found!.shape), contentsOf(wanted)];
  if (has !== needs)
    importHooks.fail(
      'type-mismatch',
      `Argument \`${name}\` must hold the source's ${spellContents(needs)}, but holds ${spellContents(has)}.`,
      'Declare it with the same type. A struct needs the same name and members.',
    );
  return found!.resource;
}

function failAt(access: Instruction, code: DiagnosticCode, message: string, fix: string): never {
  const notes = [{ message: 'The imported code does so here.', position: positionOf(access) }];
  throw new ShaderError({ code, message, position: importHooks.captureSite().position(), notes, fix });
}

/** The source does not know how its storage is declared, nor which stage calls it. */
export function checkStorage(functions: readonly ShaderFunction[]): void {
  for (const access of instructionsOf(...functions.map(({ body }) => body))) {
    if (!isKernelInstruction(access) || access.op === 'barrier' || access.memory.space === 'workgroup') continue;
    const { memory } = access;
    const [subject, changes] = [`\`${memory.name}\``, changesMemory(access)];
    if ((changes || memory.space === 'image') && importHooks.stage() !== 'compute')
      failAt(
        access,
        'wrong-stage',
        `Only a kernel can use ${subject} in this way.`,
        'Move the call to a `compute` shader.',
      );
    const isAllowed =
      memory.space === 'buffer'
        ? memory.isWritable || !changes
        : access.op === 'extent' || memory.access.includes(access.op);
    if (!isAllowed)
      failAt(
        access,
        'read-only',
        `${subject} cannot be ${changes ? 'written' : 'read'}.`,
        "Declare it with `access: 'read-write'`.",
      );
    if (access.op === 'atomic' && memory.space === 'buffer' && !isScalar(memory.type.element))
      failAt(access, 'type-mismatch', `${subject} holds vectors, which cannot be atomic.`, 'Use a struct of integers.');
  }
}
