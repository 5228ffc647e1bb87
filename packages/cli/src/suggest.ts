import { closest, distance } from 'fastest-levenshtein';

/** Names the likeliest of the choices if one is near, and otherwise all of them. */
export function suggest(given: string, choices: readonly string[]): string {
  if (choices.length === 0) return 'Remove it.';
  const folded = choices.map((choice) => choice.toLowerCase());
  const nearest = closest(given.toLowerCase(), folded);
  const isNear =
    distance(given.toLowerCase(), nearest) <= Math.max(2, given.length / 3) || nearest.startsWith(given.toLowerCase());
  return isNear ? `Did you mean \`${choices[folded.indexOf(nearest)]}\`?` : `Use one of: ${choices.join(', ')}.`;
}
