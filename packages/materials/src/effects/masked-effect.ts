import { checkKeys, f32, type F32 } from '@mordant/dsl/public';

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

/** The options of an effect that covers the whole surface, unless it is given a mask. */
export interface CoveringEffectOptions {
  readonly name?: string;
  /** A mask that limits it. Default: none. */
  readonly mask?: string | undefined;
}

export const coverageOf = (masks: Readonly<Record<string, F32>>, mask: string | undefined): F32 =>
  mask === undefined ? f32(1) : masks[mask]!;
