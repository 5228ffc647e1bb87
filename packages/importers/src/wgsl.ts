/** WGSL as SPIR-V, through naga. */

import { createRequire } from 'node:module';
import { ShaderError } from '@mordant/ir';
import type * as Naga from 'naga-wasm';
import { fault, type Source } from './text/source.js';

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

function positionAt({ text, start }: Source, index: number): Source['start'] {
  const lines = text.slice(0, index).split('\n');
  return { ...start, line: lines.length, column: lines.at(-1)!.length + 1 };
}

export function compileWgsl(source: Source, constants: ReadonlyMap<string, number | boolean>): Uint32Array {
  const naga = createRequire(import.meta.url)('naga-wasm') as typeof Naga;
  const code = { ...source, text: blankComments(source.text) };
  checkDepth(code);
  const text = withoutOverrides(source, code.text, constants);
  const handles: { free(): void }[] = [];
  try {
    const module = (handles[0] = naga.parseWgsl(text));
    const info = (handles[1] = naga.validate(module));
    if (!/@\s*(?:vertex|fragment|compute)\b/.test(code.text))
      fault(
        'wgsl',
        'This WGSL has no entry point.',
        source.start,
        'Mark a function `@vertex`, `@fragment` or `@compute`.',
      );
    return naga.writeSpirv(module, info, {
      flags: { debug: true, adjustCoordinateSpace: false, clampFragDepth: false },
    });
  } catch (error) {
    if (error instanceof ShaderError) throw error;
    if (!(error instanceof naga.NagaError))
      return fault(
        'too-large',
        'This WGSL is too large or too deeply nested for naga.',
        source.start,
        'Split its longest expression.',
      );
    const [, line, column] = /wgsl:(\d+):(\d+)/.exec(error.formatted) ?? [];
    throw new ShaderError({
      code: 'wgsl',
      message: `${error.message.trim()}.`,
      position: line ? { ...source.start, line: Number(line), column: Number(column) } : undefined,
      notes: [...error.formatted.matchAll(/^ *= (.+)/gm)].map(([, note]) => ({ message: note! })),
      fix: 'Correct the WGSL here.',
    });
  } finally {
    for (const handle of handles) handle.free();
  }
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
        'Give inner parts names of their own.',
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
