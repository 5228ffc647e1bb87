/** WGSL as SPIR-V, through naga. */

import { createRequire } from 'node:module';
import { ShaderError, type SourcePosition } from '@mordant/ir';
import type * as Naga from 'naga-wasm';
import { fault, positionAt, unsupported, type Source } from '../text/source.js';
import { findCastFromHalves, findCastToHalves } from './bit-casts.js';
import { EditedText } from './edited-text.js';
import { respellForAround } from './for-loops.js';
import { markLines, marksToLines } from './lines.js';
import { respellAssignment } from './swizzles.js';

const OVERRIDE =
  /(?:@id\s*\(\s*(\d+)\s*\)\s*)?\boverride\s+([\p{XID_Start}_]\p{XID_Continue}*)\s*(:[^=;]+)?(?:=([^;]*))?;/gu;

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

function isValid(naga: typeof Naga, text: string): boolean {
  try {
    return withModule(naga, text, () => true);
  } catch (error) {
    if (error instanceof naga.NagaError) return false;
    throw error;
  }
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

/** naga counts columns in code points. */
function offsetOf({ formatted }: Naga.NagaError, text: string): number {
  const [, line = 1, column = 1] = /wgsl:(\d+):(\d+)/.exec(formatted) ?? [];
  const lines = text.split('\n', Number(line));
  return [
    ...lines.slice(0, -1),
    Array.from(lines.at(-1)!)
      .slice(0, Number(column) - 1)
      .join(''),
  ].join('\n').length;
}

/** The garbage collector would free these too, at a moment when nothing can catch what that throws. */
const stranded: object[] = [];

function withModule<T>(naga: typeof Naga, text: string, use: (module: Naga.Module, info: Naga.ModuleInfo) => T): T {
  const handles: { free(): void }[] = [];
  try {
    const module = (handles[0] = naga.parseWgsl(text));
    return use(module, (handles[1] = naga.validate(module)));
  } catch (error) {
    // After a crash Rust still holds them, and freeing one would throw in place of the real error.
    if (!(error instanceof naga.NagaError || error instanceof ShaderError)) stranded.push(...handles.splice(0));
    throw error;
  } finally {
    for (const handle of handles) handle.free();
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

function failAsNagaSays({ message, formatted }: Naga.NagaError, position: SourcePosition): never {
  throw new ShaderError({
    code: 'wgsl',
    message: `${message.trim()}.`,
    position,
    notes: [...formatted.matchAll(/^ *= (.+)/gm)].map(([, note]) => ({ message: note! })),
    fix: 'Correct the WGSL here.',
  });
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

/** naga cannot write an `override`, so each becomes a `const` on the same lines. */
function withoutOverrides(source: Source, code: string, constants: ReadonlyMap<string, number | boolean>): string {
  const unused = new Set(constants.keys());
  const pieces: string[] = [];
  let end = 0;
  for (const { 0: whole, 1: id = '', 2: name, 3: type, 4: usual, index } of code.matchAll(OVERRIDE)) {
    const key = [id, name!].find((candidate) => unused.delete(candidate));
    const given = key === undefined ? usual : String(constants.get(key));
    if (given === undefined)
      fault(
        'unsupported',
        `The override \`${name}\` has no default.`,
        positionAt(source, index),
        `Give it a value, as in \`--constant ${name}=1\`.`,
      );
    // Without a stated type, a given value takes that of the default.
    const value = type || key === undefined ? `${type ?? ''} = ${given}` : `= select(${usual}, ${given}, true)`;
    pieces.push(
      source.text.slice(end, index),
      `const ${name} ${value.replaceAll('\n', ' ')};`,
      whole.replace(/[^\n]/g, ''),
    );
    end = index + whole.length;
  }
  const [stray] = unused;
  if (stray !== undefined)
    fault('bad-option', `The shader has no override \`${stray}\`.`, source.start, 'Give its name or its id.');
  return pieces.join('') + source.text.slice(end);
}
