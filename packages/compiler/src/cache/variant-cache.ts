/**
 * Authors' code can read files, the environment and the clock, so its text says nothing certain about what it builds.
 * The compiler, though, sees only a shader's declaration and what it records. So the callbacks always run, and the
 * cache stands in for everything after them.
 */

import { ShaderError, type RecordableShader, type Variant } from '@mordant/ir';
import type { CompiledVariant } from '../compile-variant.js';
import { Fingerprint, OpaqueValue, type Digest } from './fingerprint.js';
import { withPositions, withSiteIds } from './site-ids.js';
import { Transcript, type StoredRequest } from './transcript.js';

/** Stores results between builds. It must return only complete entries that this exact build of Mordant wrote. */
export interface CacheStore {
  readonly digest: Digest;
  read(key: string): unknown;
  /** The entry is plain data and byte arrays. */
  write(key: string, entry: unknown): void;
}

interface Entry {
  /** Every recording that the result came from, the proof's included, and their digest. */
  readonly requests: readonly StoredRequest[];
  readonly digest: string;
  /** The findings, with the ids of sites in place of positions. */
  readonly findings: unknown;
  readonly emitted: CompiledVariant['emitted'];
}

export interface CachedWork {
  readonly instrumented: boolean;
  /** All that the result depends on besides the shader. */
  readonly settings: unknown;
  /** Whether the caller needs code, so that a result without it is a miss. */
  readonly needsCode: boolean;
  compile(shader: RecordableShader): CompiledVariant;
}

/** The cache as the variants of one shader use it. */
export class VariantCache {
  private declaration: { readonly fingerprint: Fingerprint; readonly digest: string } | undefined;

  constructor(
    private readonly store: CacheStore,
    private readonly shader: RecordableShader,
  ) {}

  /** A variant with errors is never stored, and nor is one that holds something that a key cannot describe. */
  obtain(variant: Variant, work: CachedWork): CompiledVariant {
    try {
      return this.findOrCompile(variant, work);
    } catch (error) {
      // Only a full build gives every error in a recording its line.
      if (error instanceof OpaqueValue || error instanceof ShaderError) return work.compile(this.shader);
      throw error;
    }
  }

  private findOrCompile(variant: Variant, work: CachedWork): CompiledVariant {
    const { store } = this;
    let { transcript, key } = this.begin(variant, work);
    const stored = store.read(key) as Entry | undefined;
    if (stored && (stored.emitted || !work.needsCode)) {
      for (const request of stored.requests) transcript.replay(request);
      if (transcript.digest(store.digest) === stored.digest) return restore(stored, transcript);
      ({ transcript, key } = this.begin(variant, work));
    }
    const compiled = work.compile({ ...this.shader, record: (request) => transcript.record(request) });
    if (compiled.diagnostics.length > 0) return compiled;
    store.write(key, {
      requests: transcript.requests,
      digest: transcript.digest(store.digest),
      findings: withSiteIds(compiled.findings, transcript.sites),
      emitted: compiled.emitted,
    } satisfies Entry);
    return compiled;
  }

  /** The key covers the passes that ship. Which other recordings matter is known only from compiling them. */
  private begin(variant: Variant, { instrumented, settings }: CachedWork): { transcript: Transcript; key: string } {
    const { shader } = this;
    const { digest } = this.store;
    if (!this.declaration) {
      const fingerprint = new Fingerprint().add(shader);
      this.declaration = { fingerprint, digest: fingerprint.digest(digest) };
    }
    const transcript = new Transcript(shader, variant, this.declaration.fingerprint);
    for (const pass of shader.passes) transcript.record({ variant, pass, without: [], instrumented, allSites: false });
    return { transcript, key: digest(this.declaration.digest, transcript.digest(digest), JSON.stringify(settings)) };
  }
}

const restore = ({ findings, emitted }: Entry, { sites }: Transcript): CompiledVariant => ({
  findings: withPositions(findings, sites) as CompiledVariant['findings'],
  diagnostics: [],
  emitted,
});
