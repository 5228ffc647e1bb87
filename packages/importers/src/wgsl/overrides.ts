import { fault, positionAt, type Source } from '../text/source.js';

const OVERRIDE =
  /(?:@id\s*\(\s*(\d+)\s*\)\s*)?\boverride\s+([\p{XID_Start}_]\p{XID_Continue}*)\s*(:[^=;]+)?(?:=([^;]*))?;/gu;

/** naga cannot write an `override`, so each becomes a `const` on the same lines. */
export function withoutOverrides(
  source: Source,
  code: string,
  constants: ReadonlyMap<string, number | boolean>,
): string {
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
