/** Runs glslang, which takes only Vulkan's GLSL, and maps its lines back to the author's. */

import { createRequire } from 'node:module';
import type { Stage } from '@mordant/format';
import { ShaderError, type Diagnostic, type SourcePosition } from '@mordant/ir';
import { fault } from '../text/source.js';
import { nestingOf, type Token } from '../text/tokens.js';
import { refuseFeatureIn } from './unsupported.js';

interface Glslang {
  compileGLSL(text: string, stage: Stage, withLines: boolean): Uint32Array;
}

type Print = (line: string) => void;

/** The deepest nesting of brackets of any kind. WebGL allows expressions 256 deep. */
export const MAX_BRACKET_DEPTH = 200;

let glslang: Glslang | undefined;
let log: string[] = [];

/** glslang's factory returns the module at once, and must not be awaited. It also adds handlers that would exit. */
function load(): Glslang {
  const create = createRequire(import.meta.url)('@webgpu/glslang') as (options: {
    print: Print;
    printErr: Print;
  }) => Glslang;
  const events: NodeJS.EventEmitter = process;
  const before = ['uncaughtException', 'unhandledRejection'].map((event) => [event, events.listeners(event)] as const);
  const module = create({ print: (line) => log.push(line), printErr: (line) => log.push(line) });
  for (const [event, listeners] of before)
    for (const added of events.listeners(event)) if (!listeners.includes(added)) events.off(event, added as Print);
  return module;
}

export interface Compiled {
  readonly words: Uint32Array;
  readonly saysPrecise: boolean;
  locate(this: void, line: number): SourcePosition | undefined;
}

/** `header` has the directives. `rename` undoes, in messages, what has been done to the author's names. */
export function compileGlsl(
  header: readonly string[],
  tokens: readonly Token[],
  stage: Stage,
  rename: (text: string) => string,
): Compiled {
  const lines = toLines(tokens);
  const locate = (line: number): SourcePosition | undefined => lines[line - header.length - 1]?.[0]!.position;
  const text = [...header, ...lines.map((line) => line.map((token) => token.text).join(' '))].join('\n');
  const saysPrecise = tokens.some((token) => token.text === 'precise');
  log = [];
  try {
    return { words: (glslang ??= load()).compileGLSL(text, stage, true), locate, saysPrecise };
  } catch {
    // The function that a link lacks is named on the next line.
    const joined = log
      .join('\n')
      .replace(/found: *\n\s*(\w+)\(.*/g, 'found for `$1`')
      .split('\n');
    const errors = joined.flatMap((line) => toDiagnostics(line, (number) => lines[number - header.length - 1], rename));
    if (errors.length > 0) throw new ShaderError(...errors);
    // A failure with no message means that glslang ran out of stack or memory, and cannot be used again.
    glslang = undefined;
    return fault(
      'too-large',
      'This GLSL is too large or too deeply nested for glslang.',
      tokens[0]?.position,
      'Split its longest expression.',
    );
  }
}

/** One for each line of the source, as near as macros allow. */
function toLines(tokens: readonly Token[]): Token[][] {
  const lines: Token[][] = [];
  let depth = 0;
  for (const token of tokens) {
    const { kind, text, position } = token;
    if (kind === 'stray' || kind === 'string' || text[0] === '#')
      fault(
        'syntax',
        `GLSL does not allow ${JSON.stringify(text)} here.`,
        position,
        'Remove it, or move it into a comment.',
      );
    if ((depth += nestingOf(token)) > MAX_BRACKET_DEPTH)
      fault(
        'too-deep',
        `Brackets nest more than ${MAX_BRACKET_DEPTH} deep here.`,
        position,
        'Put the inner expressions in variables.',
      );
    const first = lines.at(-1)?.[0]!.position;
    if (first?.line !== position.line || first.file !== position.file) lines.push([]);
    lines.at(-1)!.push(token);
  }
  return lines;
}

function toDiagnostics(
  line: string,
  tokensOn: (line: number) => readonly Token[] | undefined,
  rename: (text: string) => string,
): Diagnostic[] {
  const [, number, subject = '', problem] =
    /^ERROR: (?:\d+:(\d+): (?:'(.*?)' : *)?|Linking \w+ stage: )(.*?)\s*$/.exec(line) ?? [];
  if (!problem || problem === 'compilation terminated') return [];
  const tokens = tokensOn(Number(number));
  refuseFeatureIn(tokens ?? [], problem);
  const position = (tokens?.find(({ text }) => text === subject) ?? tokens?.[0])?.position;
  const message = rename(
    `${subject && `\`${subject}\`: `}${problem.replace(/ *\b(?:temp|global|const|smooth in|highp)\b */g, ' ').replace(/ +/g, ' ')}.`,
  );
  return [{ code: 'glsl', message, position, fix: 'Correct the GLSL here.' }];
}
