/** Which storage each material and kernel has, and whether it suits what they declare. */

import {
  describeChoices,
  passesAndKernelsOf,
  type ShaderManifest,
  type StorageBufferBinding,
  type StorageTextureBinding,
} from '@mordant/format';
import { checkLimits, countIn, mostInOneStage } from '../drawing/limits.js';
import type { Material, Program } from '../drawing/material.js';
import { entryOf } from '../webgpu/layouts.js';
import type { StorageBinder } from '../webgpu/runtime.js';

export type Declaration = StorageBufferBinding | StorageTextureBinding;

/** A material or a kernel. */
export type StorageUser = Pick<Material, 'manifest' | 'ready' | 'textures'>;

/** A buffer, a part of one, or a texture, as it is bound. */
export interface Storage {
  /** The `GPUBuffer` or `GPUTexture` that it is in, if that is known. */
  readonly memory: object | undefined;
  /** The kernel or material whose declaration it follows, if the runtime made it. */
  readonly owner?: StorageUser;
  /** Why it cannot be bound there, as the end of a sentence about it. */
  faultFor(declaration: Declaration, device: GPUDevice): string | undefined;
  /** The same object until it changes, since bind groups are cached by it. */
  resourceFor(declaration: Declaration): object;
  /** Of two in the same memory. Default: true. */
  overlaps?(other: Storage): boolean;
}

const NONE: readonly never[] = [];

const buffersOf = (program: Pick<Program, 'storageBuffers'>): readonly StorageBufferBinding[] =>
  program.storageBuffers ?? NONE;

const imagesOf = (program: object): readonly StorageTextureBinding[] =>
  (program as { storageTextures?: readonly StorageTextureBinding[] }).storageTextures ?? NONE;

export const isImage = (declaration: Declaration): declaration is StorageTextureBinding => 'format' in declaration;

const kindOf = (declaration: Declaration): string => (isImage(declaration) ? 'storage texture' : 'storage buffer');

/** Those of every tier, so that a name stays valid in a tier that does not use it. */
export const declarationsOf = ({ variants }: ShaderManifest): Declaration[] =>
  variants.flatMap(passesAndKernelsOf).flatMap((program) => [...buffersOf(program), ...imagesOf(program)]);

const errorOf = ({ manifest }: StorageUser, declaration: Declaration, fault: string): Error =>
  new Error(`The ${kindOf(declaration)} ${declaration.name} of ${manifest.name} ${fault}.`);

const bound = /* @__PURE__ */ new WeakMap<object, Map<string, Storage>>();
const declared = /* @__PURE__ */ new WeakMap<ShaderManifest, Declaration[]>();

/** It throws unless the storage suits every declaration of that name. */
export function checkStorage(device: GPUDevice, user: StorageUser, name: string, storage: Storage | undefined): void {
  const { manifest } = user;
  if (!declared.has(manifest)) declared.set(manifest, declarationsOf(manifest));
  let isDeclared = false;
  for (const declaration of declared.get(manifest)!) {
    if (declaration.name !== name) continue;
    isDeclared = true;
    const fault = storage?.faultFor(declaration, device);
    if (fault) throw errorOf(user, declaration, fault);
  }
  if (!isDeclared) throw new Error(describeChoices('storage', name, declared.get(manifest)!));
}

export function setStorage(user: StorageUser, name: string, storage: Storage | undefined): void {
  if (!bound.has(user)) bound.set(user, new Map());
  if (storage) bound.get(user)!.set(name, storage);
  else bound.get(user)!.delete(name);
}

function storageFor(user: StorageUser, declaration: Declaration): Storage {
  const storage = bound.get(user)?.get(declaration.name);
  if (!storage) throw errorOf(user, declaration, 'is not bound. Give it to `bind`');
  return storage;
}

const writes = ({ access }: Declaration): boolean => access !== 'read';

/** The declaration through which a kernel writes this memory, if any. */
export function writerOf(user: StorageUser, program: Program, memory: object): Declaration | undefined {
  for (const declaration of storageOf(program))
    if (writes(declaration) && storageFor(user, declaration).memory === memory) return declaration;
  return undefined;
}

const lists = /* @__PURE__ */ new WeakMap<Program, readonly Declaration[]>();

function storageOf(program: Program): readonly Declaration[] {
  if (!lists.has(program)) lists.set(program, [...buffersOf(program), ...imagesOf(program)]);
  return lists.get(program)!;
}

/** WebGPU refuses a whole submission in which one dispatch writes what it also reads in another way. */
function checkAliases(user: StorageUser, program: Program, written: Declaration): void {
  const storage = storageFor(user, written);
  if (!storage.memory) return;
  for (const declaration of storageOf(program)) {
    const other = storageFor(user, declaration);
    if (declaration === written || other.memory !== storage.memory) continue;
    if (!writes(declaration) || storage.overlaps?.(other) !== false)
      throw errorOf(user, written, `is written, so it cannot also be bound as ${declaration.name}`);
  }
  for (const { name } of program.textures) {
    const sampled = user.textures.get(name);
    if (sampled === storage || sampled === storage.memory)
      throw errorOf(user, written, `is written, so it cannot also be the texture ${name}`);
  }
}

const awaited = /* @__PURE__ */ new WeakSet<Declaration>();

/** Shaders that share storage get a new build one by one. So a fault is reported only if it outlasts their loads. */
function reportIfLasting(device: GPUDevice, user: StorageUser, declaration: Declaration, owner: StorageUser): void {
  if (awaited.has(declaration)) return;
  awaited.add(declaration);
  const check = (): void => checkStorage(device, user, declaration.name, bound.get(user)!.get(declaration.name));
  Promise.allSettled([user.ready, owner.ready])
    .then(check)
    .then(() => awaited.delete(declaration), reportError);
}

const ACCESS = { write: 'write-only', read: 'read-only', 'read-write': 'read-write' } as const;

export const STORAGE: StorageBinder = {
  entriesOf(device, program) {
    const [buffers, images] = [buffersOf(program), imagesOf(program)];
    checkLimits(
      [
        ['maxStorageBuffersPerShaderStage', mostInOneStage(buffers)],
        // A browser that lacks these two has no compatibility mode, where they may be 0.
        ['maxStorageBuffersInVertexStage', countIn(buffers, 'vertex')],
        ['maxStorageBuffersInFragmentStage', countIn(buffers, 'fragment')],
        ['maxStorageBufferBindingSize', Math.max(0, ...buffers.map(({ byteLength }) => byteLength ?? 0))],
        ['maxStorageTexturesPerShaderStage', images.length],
      ],
      (name) => device.limits[name as keyof GPUSupportedLimits] as number,
    );
    return [
      ...buffers.map((buffer) =>
        entryOf(buffer, { buffer: { type: writes(buffer) ? 'storage' : 'read-only-storage' } }),
      ),
      ...images.map(({ format, dimension: viewDimension, access, ...binding }) =>
        entryOf(binding, { storageTexture: { format, viewDimension, access: ACCESS[access ?? 'write'] } }),
      ),
    ];
  },

  add(device, material, { manifest, groups }) {
    const user = material as StorageUser;
    const declarations = storageOf(manifest);
    for (const declaration of declarations) {
      const storage = storageFor(user, declaration);
      const fault = storage.faultFor(declaration, device);
      if (fault) {
        if (!storage.owner) throw errorOf(user, declaration, fault);
        reportIfLasting(device, user, declaration, storage.owner);
        return false;
      }
      groups[declaration.group]!.add(declaration.binding, storage.resourceFor(declaration));
    }
    for (const declaration of declarations) if (writes(declaration)) checkAliases(user, manifest, declaration);
    return true;
  },
};
