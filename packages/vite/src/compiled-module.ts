import type { WebCode } from '@mordant/export';
import type { MaskLock } from '@mordant/format';
import type { Diagnostic } from '@mordant/ir';

export interface CompiledModule {
  /** For each export that is a shader its name, and for each list of them their names. */
  readonly exports: Readonly<Record<string, string | readonly string[]>>;
  readonly code: WebCode;
  /** The interface `Shaders`, and the record of the masks. */
  readonly types: string;
  readonly masks: MaskLock;
  readonly warnings: readonly Diagnostic[];
}
