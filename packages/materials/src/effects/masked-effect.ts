import { checkKeys } from '@mordant/dsl/public';

/** The options of an effect with one mask. A second instance needs another name, and has parameters of its own. */
export interface MaskedEffectOptions {
  readonly name?: string;
  /** The mask that it reads. Default: its name. */
  readonly mask?: string;
}

export function nameAndMask(kind: string, options: MaskedEffectOptions): Required<MaskedEffectOptions> {
  checkKeys(`\`${kind}\``, options, ['name', 'mask']);
  const { name = kind, mask = name } = options;
  return { name, mask };
}
