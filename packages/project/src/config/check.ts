import { suggest, type Diagnostic } from '@mordant/ir';
import * as v from 'valibot';

export interface Flaw extends Pick<Diagnostic, 'message' | 'fix'> {
  /** The keys that lead to it. */
  readonly path: readonly string[];
}

/** What a schema finds wrong. `subject` names the whole, as in "The config". */
export function flawsIn(schema: v.GenericSchema, value: unknown, subject: string): Flaw[] {
  return (v.safeParse(schema, value).issues ?? []).map((issue) => {
    const path = (issue.path ?? []).map(({ key }) => String(key));
    const place = `\`${path.join('.')}\``;
    if (issue.expected === 'never')
      return {
        path,
        message: `${subject} has no key ${place}.`,
        fix: suggest(path.at(-1)!, JSON.parse(issue.message) as string[]),
      };
    const choices =
      issue.type === 'picklist' ? [...issue.expected!.matchAll(/"([^"]*)"/g)].map(([, choice]) => choice!) : undefined;
    return {
      path,
      message: `${subject} is wrong${path.length > 0 ? ` at ${place}` : ''}: ${issue.message.replace(/^Invalid \w+: /, '')}.`,
      fix: choices ? suggest(String(issue.input), choices) : 'Correct it, or leave it out.',
    };
  });
}
