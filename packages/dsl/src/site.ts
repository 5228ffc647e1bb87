/** Finds the author's line in a JavaScript stack. This file must stay at the top of the package's source. */

import type { Site, SourcePosition } from '@mordant/ir';

/** Enough to get from a call in the DSL, through a library function or two, to the author. Each frame costs time. */
const FRAME_LIMITS = { parameter: 6, operation: 8, other: 15, fault: 100 };

const engineErrors = Error as { stackTraceLimit?: number };

const toPath = (location: string): string =>
  (location.startsWith('file:')
    ? decodeURIComponent(new URL(location).pathname).replace(/^\/(?=\w:)/, '')
    : location
  ).replaceAll('\\', '/');

const LIBRARY_FOLDER = toPath(new URL('../../materials/', import.meta.url).href);
const MORDANT_FOLDER = toPath(new URL('../..', import.meta.url).href);

const isWithin = (folder: string, { file }: SourcePosition): boolean =>
  file.startsWith(folder) && !file.endsWith('.test.ts');

function parseFrames(stack: string): SourcePosition[] {
  return [...stack.matchAll(/^\s+at (?:[^(\n]* \((.+):(\d+):(\d+)\)|(?:async )?(.+):(\d+):(\d+))$/gm)]
    .map((match) => match.slice(1).filter((group) => group !== undefined))
    .map(([file, line, column]) => ({ file: toPath(file!), line: Number(line), column: Number(column) }))
    .filter(({ file }) => !file.startsWith('node:'));
}

/**
 * The innermost frame outside the DSL and the compiler. Where that is in the material library, the author's call into
 * the library is the better answer. A library callback that the DSL itself called has none, so there the answer is
 * `declaration`: the line at which the author asked for that effect, base or engine.
 */
export function authorPosition(error: Error, declaration?: Site): SourcePosition | undefined {
  let inLibrary: SourcePosition | undefined;
  for (const frame of parseFrames(error.stack ?? '')) {
    if (!isWithin(MORDANT_FOLDER, frame)) return frame;
    if (isWithin(LIBRARY_FOLDER, frame)) inLibrary ??= frame;
    else if (inLibrary) break;
  }
  return (inLibrary && declaration?.position()) ?? inLibrary;
}

const callsDsl = (frame: SourcePosition): boolean =>
  !isWithin(MORDANT_FOLDER, frame) || isWithin(LIBRARY_FOLDER, frame);

const isInstalled = ({ file }: SourcePosition): boolean => file.includes('/node_modules/');

/** Whether the code that called the DSL is the material library's or an installed package's, which the author cannot edit. */
export function isFromLibrary(error: Error): boolean {
  const frames = parseFrames(error.stack ?? '');
  const caller = frames.find(callsDsl);
  return caller !== undefined && (isWithin(LIBRARY_FOLDER, caller) || isInstalled(caller));
}

/** Where the innermost frame outside Mordant is an installed package's, the author's call that led there. */
export function callIntoPackage(error: Error): SourcePosition | undefined {
  const frames = parseFrames(error.stack ?? '').filter((frame) => !isWithin(MORDANT_FOLDER, frame));
  return frames[0] && isInstalled(frames[0]) ? frames.find((frame) => !isInstalled(frame)) : undefined;
}

/** The author's call of the function in which the error arose. Undefined if Mordant called that function. */
export function callOfHelper(error: Error): SourcePosition | undefined {
  const frames = parseFrames(error.stack ?? '');
  const helper = frames.findIndex((frame) => !isWithin(MORDANT_FOLDER, frame));
  const caller = helper < 0 ? undefined : frames[helper + 1];
  const isAuthors = caller && !isWithin(MORDANT_FOLDER, caller) && !isInstalled(caller);
  return callIntoPackage(error) ?? (isAuthors ? caller : undefined);
}

/** For a function that checks its own argument: where that function was called. */
export function callOfChecker(error: Error): SourcePosition | undefined {
  const checker = parseFrames(error.stack ?? '').find(callsDsl);
  return (checker && !isWithin(LIBRARY_FOLDER, checker) && callOfHelper(error)) || authorPosition(error);
}

export function captureStack(kind: keyof typeof FRAME_LIMITS): Error {
  const limit = engineErrors.stackTraceLimit;
  engineErrors.stackTraceLimit = FRAME_LIMITS[kind];
  const error = new Error();
  engineErrors.stackTraceLimit = limit;
  return error;
}

export function captureSite(kind: keyof typeof FRAME_LIMITS = 'other', declaration?: Site): Site {
  const error = captureStack(kind);
  return { position: () => authorPosition(error, declaration) };
}
