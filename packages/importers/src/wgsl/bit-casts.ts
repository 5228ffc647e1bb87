/**
 * naga keeps only the kind of a `bitcast`'s type, and not its width or size. So it gives a wrong value, with no error, for
 * one between a word and two halves.
 */

const BIT_CAST = /\bbitcast\s*<([^(]*)\(/g;

const HALF = /^(?:f16|vec[234]h)$/;

function namesHalves(code: string, type: string, depth = 0): boolean {
  return (type.match(/\p{XID_Continue}+/gu) ?? []).some((name) => {
    const aliased = new RegExp(`\\balias\\s+${name}\\s*=([^;]*)`).exec(code)?.[1];
    // An alias that names itself is naga's to report.
    return aliased === undefined ? HALF.test(name) : depth < 8 && namesHalves(code, aliased, depth + 1);
  });
}

/** The offset of the first `bitcast` to halves. `code` has no comments. */
export const findCastToHalves = (code: string): number | undefined =>
  [...code.matchAll(BIT_CAST)].find(([, type]) => namesHalves(code, type!))?.index;

/** The offset of the first `bitcast` from halves, in code that is otherwise valid. Their bits cannot be added to a `u32`. */
export function findCastFromHalves(code: string, isValid: (code: string) => boolean): number | undefined {
  const casts = /\benable\s[\w\s,]*\bf16\b/.test(code) ? [...code.matchAll(BIT_CAST)] : [];
  return casts.find(({ 0: opening, index }) => {
    const start = index + opening.length;
    let end = start;
    for (let depth = 1; depth > 0; end++) depth += Number(code[end] === '(') - Number(code[end] === ')');
    return !isValid(`${code.slice(0, start)}bitcast<u32>(${code.slice(start, end)} + 0u)${code.slice(end)}`);
  })?.index;
}
