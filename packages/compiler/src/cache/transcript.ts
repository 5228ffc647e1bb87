import type { Program, RecordableShader, RecordRequest, Site, Variant } from '@mordant/ir';
import { Fingerprint, OpaqueValue, type Digest } from './fingerprint.js';

/** A request as it is stored: the variant is implied, and the pass is given by its index. */
export type StoredRequest = Omit<RecordRequest, 'variant' | 'pass'> & { readonly pass: number };

/** All that the compiler has learnt from one variant's callbacks. Each request is recorded once. */
export class Transcript {
  readonly requests: StoredRequest[] = [];
  private readonly programs = new Map<string, Program>();
  private readonly fingerprint: Fingerprint;

  constructor(
    private readonly shader: RecordableShader,
    private readonly variant: Variant,
    private readonly declaration: Fingerprint,
  ) {
    this.fingerprint = new Fingerprint(declaration).add(variant);
  }

  get sites(): Site[] {
    return this.declaration.sites.concat(this.fingerprint.sites);
  }

  record({ variant, pass, ...rest }: RecordRequest): Program {
    if (variant !== this.variant) throw new OpaqueValue();
    return this.replay({ ...rest, pass: this.shader.passes.indexOf(pass) });
  }

  replay(request: StoredRequest): Program {
    const key = JSON.stringify(Object.entries(request).toSorted());
    let program = this.programs.get(key);
    if (program) return program;
    program = this.shader.record({ ...request, variant: this.variant, pass: this.shader.passes[request.pass]! });
    this.programs.set(key, program);
    this.requests.push(request);
    this.fingerprint.add(key).add(program);
    return program;
  }

  digest(digest: Digest): string {
    return this.fingerprint.digest(digest);
  }
}
