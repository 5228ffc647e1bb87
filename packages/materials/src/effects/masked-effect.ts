import { checkKeys } from '@mordant/dsl/public';

/** Give a second instance of an effect another name, and it has parameters of its own. */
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
