import type { Values } from '@mordant/evaluator';
import type { WebCode } from '@mordant/export';
import { allowedValues, type ShaderManifest, type TextureBinding } from '@mordant/format';
import { openBundle } from '@mordant/runtime';
import type { ViewInputs } from './inputs.js';
import { fillBlocks } from './engine-values.js';
import type { AnyBake, Stage } from './stages.js';

/** The side of the level in which `environmentBakes` puts a roughness of 1. */
const ROUGHEST_SIDE = 4;
const SKY = 'environmentSpecular';

export const texturesOf = ({ variants }: ShaderManifest): TextureBinding[] =>
  variants.flatMap(({ passes }) => passes.flatMap(({ textures }) => textures));

/** The bakes that the shader reads, directly or through another bake. */
export function bakesUnder(shader: ShaderManifest, all: readonly ShaderManifest[]): ShaderManifest[] {
  const readers = new Set([shader]);
  for (const reader of readers)
    for (const other of all)
      if (other.bake && texturesOf(reader).some(({ name }) => name === other.name)) readers.add(other);
  return [...readers].slice(1);
}

interface Entry {
  readonly manifest: ShaderManifest;
  readonly job: AnyBake;
  /** The one whose values it has. */
  inputs?: ViewInputs;
}

/** The bakes that the subject reads, kept up with the images and values that the user chooses. */
export class Bakes {
  failure: Error | undefined;
  private readonly jobs = new Map<string, Entry>();
  private inputs: ViewInputs | undefined;

  /** For the engine's blocks, where the scene has a sky of its own or the module bakes one. */
  get values(): Values {
    const given = this.inputs?.imageFor(SKY, undefined);
    const side = given && 'width' in given ? given.width : this.jobs.get(SKY)?.manifest.bake!.width;
    return side === undefined ? {} : { environmentMaxLevel: Math.log2(side / ROUGHEST_SIDE) };
  }

  /** Whether each has a result, without which its readers cannot draw. */
  get areReady(): boolean {
    return [...this.jobs.keys()].every((name) => this.resultOf(name));
  }

  async load(stage: Stage, code: WebCode, subject: string): Promise<void> {
    const { manifest, files } = code[stage.target]!;
    const bundle = openBundle({ manifest, read: (file) => files[file]! });
    const shader = manifest.shaders.find(({ name }) => name === subject)!;
    for (const bake of bakesUnder(shader, manifest.shaders))
      this.jobs.set(bake.name, { manifest: bake, job: await stage.createBake(bundle.shader(bake.name)) });
  }

  resultOf(name: string): object | undefined {
    return this.jobs.get(name)?.job.texture;
  }

  update(inputs: ViewInputs, studio: Values): void {
    if (inputs !== this.inputs) this.failure = undefined;
    this.inputs = inputs;
    for (const entry of this.jobs.values()) {
      const { manifest, job } = entry;
      const isAwaited = ({ name }: TextureBinding): boolean =>
        name !== manifest.name && this.jobs.has(name) && !this.resultOf(name);
      if (texturesOf(manifest).some(isAwaited)) continue;
      const isNew = inputs !== entry.inputs;
      entry.inputs = inputs;
      if (isNew) job.params.reset(allowedValues(manifest.parameters, inputs.valuesOfBake(manifest)) as object);
      fillBlocks({ variant: manifest.variants[0]!, block: (name) => job.block(name) }, studio, inputs.uniforms);
      for (const { name } of texturesOf(manifest))
        job.setTexture(name, inputs.imageFor(name, inputs.model.parts[0]?.images.get(name)) ?? this.resultOf(name));
      // Only `finish` hands a failure to its caller, and only new inputs can cause one.
      if (isNew) job.finish().catch((error: Error) => (this.failure = error));
      else job.update();
    }
  }

  dispose(): void {
    for (const { job } of this.jobs.values()) job.dispose();
  }
}
