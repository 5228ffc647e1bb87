/** WGSL as SPIR-V, through naga. */

import { createRequire } from 'node:module';
import { ShaderError, type SourcePosition } from '@mordant/ir';
import type * as Naga from 'naga-wasm';
import { fault, positionAt, unsupported, type Source } from '../text/source.js';
import { findCastFromHalves, findCastToHalves } from './bit-casts.js';
import { EditedText } from './edited-text.js';
import { respellForAround } from './for-loops.js';
import { markLines, marksToLines } from './lines.js';
import { failAsNagaSays, isValid, offsetOf, withModule } from './naga.js';
import { withoutOverrides } from './overrides.js';
import { respellAssignment } from './swizzles.js';

/** Only naga asks for this, and its earlier versions did not, so few files have it. It may be repeated. */
const ENABLE_BINDING_ARRAYS = 'enable wgpu_binding_array;';

/** naga's parser recurses, and does not recover from running out of stack. */
const MAX_DEPTH = 120;

/** Comments become spaces. In WGSL they nest. */
function blankComments(text: string): string {
  const pieces: string[] = [];
  const [opening, bracket] = [/\/\/.*|\/\*/g, /\/\*|\*\/|$/g];
  let end = 0;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    pieces.push(text.slice(end, found.index));
    bracket.lastIndex = opening.lastIndex;
    for (let depth = Number(found[0] === '/*'); depth > 0;) depth += bracket.exec(text)![0] === '/*' ? 1 : -1;
    end = opening.lastIndex = bracket.lastIndex;
    pieces.push(text.slice(found.index, end).replace(/[^\n]/g, ' '));
  }
  return pieces.join('') + text.slice(end);
}

export function compileWgsl(source: Source, constants: ReadonlyMap<string, number | boolean>): Uint32Array {
  const naga = createRequire(import.meta.url)('naga-wasm') as typeof Naga;
  const code = { ...source, text: blankComments(source.text) };
  checkDepth(code);
  const original = {
    ...source,
    text: withoutRequirement(blankComments(withoutOverrides(source, code.text, constants))),
  };
  const toHalves = findCastToHalves(original.text);
  if (toHalves !== undefined) refuseBitCast(original, toHalves);
  const edited = new EditedText(original.text);
  if (/\bbinding_array\s*</.test(original.text)) edited.edit({ start: 0, end: 0, text: ENABLE_BINDING_ARRAYS });
  const locate = (error: Naga.NagaError): SourcePosition =>
    positionAt(original, edited.originalOffset(offsetOf(error, edited.text)));
  try {
    // Errors are found before the lines are marked, which would move the author's columns.
    respellSwizzles(naga, edited, locate);
    checkHasEntryPoint(code);
    const fromHalves = findCastFromHalves(edited.text, (text) => isValid(naga, text));
    if (fromHalves !== undefined) refuseBitCast(original, edited.originalOffset(fromHalves));
    const flags = { debug: true, adjustCoordinateSpace: false, clampFragDepth: false };
    const marked = markLines(edited.text);
    return marksToLines(withModule(naga, marked, (module, info) => naga.writeSpirv(module, info, { flags })));
  } catch (error) {
    if (error instanceof ShaderError) throw error;
    return error instanceof naga.NagaError ? failAsNagaSays(error, locate(error)) : explainCrash(code, error);
  }
}

function refuseBitCast(code: Source, offset: number): never {
  const fix = 'Use `vec2h(unpack2x16float(word))` or `pack2x16float(vec2f(halves))`.';
  throw new ShaderError(unsupported('a `bitcast` to or from `f16`', positionAt(code, offset), fix));
}

/** naga does not know this name of the language's extension. */
const withoutRequirement = (code: string): string =>
  code.replace(/\brequires\s[\w\s,]*;/g, (directive) => {
    const rest = directive.replace(/\bswizzle_assignment\s*,?/g, (name) => name.replace(/./g, ' '));
    return /^requires\s*;$/.test(rest) ? rest.replace(/./g, ' ') : rest;
  });

/** Each takes another parse of the whole file. */
const MAX_SWIZZLE_ASSIGNMENTS = 2000;

/** Respells assignments to swizzles until naga accepts the text, or refuses it for another reason. */
function respellSwizzles(
  naga: typeof Naga,
  edited: EditedText,
  locate: (error: Naga.NagaError) => SourcePosition,
): void {
  for (let count = 0; ; count++) {
    try {
      return withModule(naga, edited.text, () => undefined);
    } catch (error) {
      if (!(error instanceof naga.NagaError) || !/assignments to swizzles|increment\/decrement/.test(error.formatted))
        throw error;
      const start = offsetOf(error, edited.text);
      const edits = respellAssignment(edited.text, start);
      if (!edits && error.message.startsWith('increment')) throw error;
      if (!edits) fault('wgsl', 'This assignment writes one component twice.', locate(error), 'Name each only once.');
      if (count === MAX_SWIZZLE_ASSIGNMENTS)
        fault(
          'too-large',
          `This WGSL has more than ${count} assignments to swizzles.`,
          locate(error),
          'Split the file.',
        );
      const loop = edits.length > 1 ? respellForAround(edited.text, start) : undefined;
      for (const edit of loop ?? edits) edited.edit(edit);
    }
  }
}

function checkHasEntryPoint(code: Source): void {
  if (/@\s*(?:vertex|fragment|compute)\b/.test(code.text)) return;
  refuseWord(code, /(?<=@\s*)(?:mesh|task)\b/, 'a mesh or task stage');
  fault('wgsl', 'This WGSL has no entry point.', code.start, 'Mark a function `@vertex`, `@fragment` or `@compute`.');
}

function refuseWord(code: Source, pattern: RegExp, feature: string, fix?: string): void {
  const found = pattern.exec(code.text);
  if (found) throw new ShaderError(unsupported(`${feature} (\`${found[0]}\`)`, positionAt(code, found.index), fix));
}

/** naga panics on what it accepts but cannot write, and its build keeps no message. Other crashes are from lack of stack. */
function explainCrash(code: Source, error: unknown): never {
  if (!(error instanceof Error) || error.message !== 'unreachable')
    fault(
      'too-large',
      'This WGSL is too large or too deeply nested for naga.',
      code.start,
      'Split its longest expression.',
    );
  refuseWord(code, /\btexture_external\b/, 'an external texture', 'Copy the frame into a `texture_2d<f32>`.');
  const fix = 'Remove declarations until it translates, and rewrite the one that fails.';
  return fault('unsupported', 'naga accepts this WGSL, but cannot translate something in it.', code.start, fix);
}

function checkDepth(source: Source): void {
  let depth = 0;
  for (const { 0: bracket, index } of source.text.matchAll(/[()[\]{}]/g)) {
    depth += '([{'.includes(bracket) ? 1 : -1;
    if (depth > MAX_DEPTH)
      fault(
        'too-deep',
        `Brackets nest more than ${MAX_DEPTH} deep here.`,
        positionAt(source, index),
        'Put the inner expressions in variables.',
      );
  }
}
