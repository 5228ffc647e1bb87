import { decodeMaskLock, type MaskChannel, type MaskLock } from '@mordant/format';
import { masksOf, ShaderError, type Shader } from '@mordant/ir';

/** The result of `keepToLock`. */
export interface Locked<Given extends Shader = Shader> {
  /** The shader, with its masks where the lock file has them. */
  readonly shader: Given;
  /** Its masks that the lock does not have yet. */
  readonly added: readonly MaskChannel[];
}

/** Puts a material's masks where the lock has them. Throws a `ShaderError` if a pin would move one. */
export function keepToLock<Given extends Shader>(declared: Given, lock: MaskLock): Locked<Given> {
  const painted = lock.get(declared.name) ?? [];
  const shader = declared.kind === 'material' && painted.length > 0 ? (declared.withMasks(painted) as Given) : declared;
  const known = new Set(painted.map(({ name }) => name));
  return { shader, added: masksOf(shader).filter(({ name }) => !known.has(name)) };
}

/** Reads a lock file's text, for which `name` stands in errors. Throws a `ShaderError` unless it can be read whole. */
export const parseMaskLock = (text: string, name: string): MaskLock =>
  decodeMaskLock(text, (message, fix = 'Restore it from version control, or finish its merge.') => {
    throw new ShaderError({ code: 'bad-lock', message: `The lock file ${name} ${message}`, fix });
  });
