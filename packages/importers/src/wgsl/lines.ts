/**
 * naga's build writes no lines into SPIR-V. So each statement gets a call before it, whose argument is its line, and
 * those calls then become `OpLine`.
 */

import { callsToLines } from '@mordant/spirv';

const MARK = 'mordant0line';

/** These follow a brace or a semicolon, but start no statement. */
const NOT_A_STATEMENT = new Set(['}', 'else', 'case', 'default']);

/** `code` is valid WGSL without comments. */
export function markLines(code: string): string {
  let [line, headingLine, braces, brackets] = [1, 0, 0, 0];
  let [isInFunction, startsStatement] = [false, false];
  const marked = code.replace(/\p{XID_Continue}+|\S|\n/gu, (token) => {
    if (token === '\n') return (line++, token);
    const before = startsStatement && !NOT_A_STATEMENT.has(token) ? `${MARK}(${line}u);` : '';
    if (token === 'fn') [isInFunction, headingLine] = [true, line];
    braces += Number(token === '{') - Number(token === '}');
    brackets += Number(token === '(') - Number(token === ')');
    isInFunction &&= token !== '}' || braces > 0;
    startsStatement = isInFunction && brackets === 0 && '{};'.includes(token);
    const opensBody = isInFunction && token === '{' && braces === 1;
    return before + token + (opensBody ? `${MARK}(${headingLine}u);` : '');
  });
  return `${marked}\nfn ${MARK}(line: u32) {}`;
}

export const marksToLines = (words: Uint32Array): Uint32Array => callsToLines(words, MARK);
