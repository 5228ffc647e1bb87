import type { Stage } from '@mordant/format';
import {
  structType,
  VOID,
  type Member,
  type Sampler,
  type ShaderFunction,
  type Texture,
  type Value,
} from '@mordant/ir';
import { declaredStorage } from './compute/declared-storage.js';
import { byPath } from './compute/layouts.js';
import { declaredTextures } from './declared-textures.js';
import { describe, fail } from './errors.js';
import { CALL_ON_PLAIN } from './evaluable.js';
import { toType } from './recording/operands.js';
import { builder, requireRecorder } from './recording/recorder.js';
import { given } from './recording/run.js';
import { termOf, use } from './recording/term.js';
import { captureSite } from './site.js';
import { unfiltered } from './texture-reads.js';
import { wrap } from './values/objects.js';
import { typeOfSchema } from './values/schema.js';

/** What `mordant/import` needs in order to put the IR of another language into a recording. Authors never call these. */
export const importHooks = {
  CALL_ON_PLAIN,
  builder,
  byPath,
  captureSite,
  describe,
  fail,
  toType,
  typeOfSchema,
  wrap,

  /** A loader sets this, to learn which files a build has looked for. */
  onInput: undefined as ((file: string) => void) | undefined,

  valueOf(candidate: unknown): Value | undefined {
    const term = termOf(candidate);
    return term && use(term);
  },

  /** Plain values as shader values, by name. `subject` names them in an error. */
  fromPlain: (subject: string, members: readonly Member[], values: object): object =>
    members.length === 0
      ? {}
      : Object.fromEntries(Object.entries(given<object>(structType(subject, members), values, subject))),

  /** A depth texture's own sampler compares, so it has another for reading it as it is. */
  textureOf(candidate: unknown): { texture: Texture; sampler: Sampler; rawSampler?: Sampler } | undefined {
    const declared = declaredTextures.get(candidate as object);
    return declared?.texture.depth ? { ...declared, rawSampler: unfiltered(declared.sampler.state!) } : declared;
  },

  storageOf: (candidate: unknown): ReturnType<typeof declaredStorage.get> => declaredStorage.get(candidate as object),

  stage: (): Stage => requireRecorder('An imported function').stage,

  /** Gives a sample or a derivative the author's line, as the DSL's own have. */
  withSite<T>(subject: string, emit: () => T): T {
    const recorder = requireRecorder(subject);
    return recorder.withOrigin(recorder.newOrigin('other'), emit);
  },

  /** Calls the last of the functions, which come after those that they call. */
  call(functions: readonly ShaderFunction[], operands: readonly Value[]): Value | undefined {
    const { signature } = functions.at(-1)!;
    const recorder = requireRecorder(`\`${signature.name}\``);
    for (const needed of functions) {
      recorder.functions.set(needed.signature, needed);
      recorder.imported.add(needed);
    }
    const result = recorder.withOrigin(recorder.newOrigin(), () => recorder.call(signature, operands));
    return signature.result === VOID ? undefined : result;
  },
};
