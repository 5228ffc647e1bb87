/** Sorts the preprocessor's tokens into the kinds that the grammar tells apart. */

import type { Token } from '../../text/tokens.js';

// prettier-ignore
const OWN_KINDS = [
  '(', ')', '[', ']', '{', '}', ',', ';', ':', '?', '.', '=', '<', '>',
  'if', 'else', 'for', 'while', 'do', 'switch', 'case', 'default', 'return', 'struct',
] as const;

// prettier-ignore
export const KINDS = [
  ...OWN_KINDS, 'name', 'generic', 'number', 'string', 'modifier', 'jump',
  'sign', 'prefix', 'increment', 'infix', 'compound', 'other',
] as const;

export type Kind = (typeof KINDS)[number];

/** Groups of token kinds that play the same part in the grammar. */
export const GROUPS = {
  binary: ['infix', 'sign', '<', '>'],
  unary: ['sign', 'prefix', 'increment'],
  assignment: ['=', 'compound'],
  argument: ['name', 'number', 'modifier'],
} as const satisfies Record<string, readonly Kind[]>;

export type Group = keyof typeof GROUPS;

/** Operators by precedence, from the lowest to the highest. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'];

export const PRECEDENCE = new Map(LEVELS.flatMap((texts, level) => texts.split(' ').map((text) => [text, level])));

/** The keywords of unsupported features, each with what to do instead. */
export const REFUSED_WORDS = new Map(
  Object.entries({
    'namespace using ::': 'Declare it at the top of the file, with a prefix to its name.',
    'template typename': 'Write an overload for each type, or use a macro.',
    'class interface this operator': 'Use a struct, and functions that take it.',
    enum: 'Use `static const int`.',
    goto: 'Use a loop, `break` or `return`.',
    'technique technique10 technique11 sampler_state compile': 'State this in the material or the texture.',
    'asm sizeof': 'Write it another way.',
  }).flatMap(([words, fix]) => words.split(' ').map((word) => [word, fix])),
);

const SPELLINGS: Partial<Record<Kind, string>> = {
  infix: [...PRECEDENCE.keys()].join(' '),
  sign: '+ -',
  prefix: '! ~',
  increment: '++ --',
  compound: '+= -= *= /= %= &= |= ^= <<= >>=',
  jump: 'break continue discard',
  modifier:
    'const static inline uniform extern volatile precise typedef in out inout row_major column_major groupshared ' +
    'nointerpolation noperspective unsigned snorm unorm export',
  other: [...REFUSED_WORDS.keys()].join(' '),
};

const KIND_OF_TEXT = new Map<string, Kind>([
  ...Object.entries(SPELLINGS).flatMap(([kind, texts]) =>
    texts.split(' ').map((text) => [text, kind as Kind] as const),
  ),
  ...OWN_KINDS.map((kind) => [kind, kind] as const),
]);

/** These modifiers can also be used as names. */
const SOFT_MODIFIERS = new Set(['linear', 'centroid', 'sample', 'shared']);

const GENERIC =
  /^(?:vector|matrix|SubpassInput(?:MS)?|(?:RW)?Texture(?:[123]D|Cube)\w*|(?:RW|Append|Consume)?(?:Structured|Constant)?Buffer|(?:Point|Line|Triangle)Stream)$/;

export function kindAt(tokens: readonly Token[], index: number): Kind {
  const { kind, text } = tokens[index]!;
  if (kind === 'number' || kind === 'string') return kind;
  const fixed = KIND_OF_TEXT.get(text);
  if (fixed || kind !== 'word') return fixed ?? 'other';
  if (SOFT_MODIFIERS.has(text) && tokens[index + 1]?.kind === 'word' && tokens[index + 2]?.kind === 'word')
    return 'modifier';
  return tokens[index + 1]?.text === '<' && tokens[index + 2]?.kind === 'word' && GENERIC.test(text)
    ? 'generic'
    : 'name';
}
