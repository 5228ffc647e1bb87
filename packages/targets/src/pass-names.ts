import { Names } from './text/names.js';

/** Leaves room in an identifier for a number and a stage. */
const MAX_PASS_NAME = 180;

/** A bundle's MSL files link into one library, so its passes need names that stay distinct as identifiers. */
export function createPassNamer(): (path: readonly string[]) => string {
  const names = new Names(() => false);
  return (path) => names.claim(names.separate().claim(path.join('_')).slice(0, MAX_PASS_NAME));
}
