import { isAbsolute, relative, sep } from 'node:path';

/** A path as messages and reports give it: from the working folder, with forward slashes. */
export const displayPath = (file: string): string =>
  isAbsolute(file) ? relative(process.cwd(), file).split(sep).join('/') : file;
