/**
 * Authors' code can read files, the environment and the clock, so its text says nothing certain about what it builds.
 * The compiler, though, sees only a shader's declaration and what it records. So the callbacks always run, and the
 * cache stands in for everything after them.
 */

import type { Shader, Variant } from '@mordant/ir';
import type { CompiledVariant } from '../compile-variant.js';
import { Fingerprint, type Digest } from './fingerprint.js';
import { SiteMarks, withMarks, withPositions } from './site-marks.js';
import { Transcript, type StoredRequest } from './transcript.js';

/** Where results wait between builds. It must give back only what this very build of Mordant stored, and whole. */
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
  readonly compiled: CompiledVariant;
}

export interface CachedWork {
  readonly guarded: boolean;
  /** All that the result depends on besides the shader. */
  readonly settings: unknown;
  /** Whether a result without code will not do. */
  readonly needsCode: boolean;
  /** Absent where a new result is not worth storing. */
  readonly compile: ((shader: Shader) => CompiledVariant) | undefined;
}

/** The cache as the variants of one shader use it. */
export class VariantCache {
  private declaration: { readonly fingerprint: Fingerprint; readonly digest: string } | undefined;

  constructor(
    private readonly store: CacheStore,
    private readonly shader: Shader,
  ) {}

  /** Undefined for a variant that is faulty or cannot be keyed, which the caller then compiles in the plain way. */
  obtain(variant: Variant, work: CachedWork): CompiledVariant | undefined {
    try {
      return this.findOrCompile(variant, work);
    } catch {
      return undefined;
    }
  }

  private findOrCompile(variant: Variant, work: CachedWork): CompiledVariant | undefined {
    const { store } = this;
    let { transcript, key } = this.begin(variant, work);
    const stored = store.read(key) as Entry | undefined;
    if (stored && (stored.compiled.emitted || !work.needsCode)) {
      for (const request of stored.requests) transcript.replay(request);
      if (transcript.digest(store.digest) === stored.digest) return located(stored.compiled, transcript);
      ({ transcript, key } = this.begin(variant, work));
    }
    if (!work.compile) return undefined;
    const compiled = compileWithMarks(this.shader, transcript, work.compile);
    if (compiled.diagnostics.length > 0) return undefined;
    store.write(key, {
      requests: transcript.requests,
      digest: transcript.digest(store.digest),
      compiled,
    } satisfies Entry);
    return located(compiled, transcript);
  }

  /** The key covers the passes that ship. Which other recordings matter is known only from compiling them. */
  private begin(variant: Variant, { guarded, settings }: CachedWork): { transcript: Transcript; key: string } {
    const { shader } = this;
    const { digest } = this.store;
    if (!this.declaration) {
      const fingerprint = new Fingerprint().add(shader);
      this.declaration = { fingerprint, digest: fingerprint.digest(digest) };
    }
    const transcript = new Transcript(shader, variant, this.declaration.fingerprint);
    for (const pass of shader.passes) transcript.record({ variant, pass, without: [], guarded, allSites: false });
    return { transcript, key: digest(this.declaration.digest, transcript.digest(digest), JSON.stringify(settings)) };
  }
}

function compileWithMarks(
  shader: Shader,
  transcript: Transcript,
  compile: NonNullable<CachedWork['compile']>,
): CompiledVariant {
  const marks = new SiteMarks();
  const record: Shader['record'] = (request) => {
    const program = transcript.record(request);
    marks.mark(transcript.sites);
    return program;
  };
  try {
    const compiled = compile({ ...shader, record });
    return { ...compiled, findings: withMarks(compiled.findings) };
  } finally {
    marks.restore();
  }
}

const located = (compiled: CompiledVariant, { sites }: Transcript): CompiledVariant => ({
  ...compiled,
  findings: withPositions(compiled.findings, sites),
});
