/** Turns authors' names, which may be any text, into distinct identifiers that a target accepts. */
export class Names {
  private readonly taken = new Set<string>();
  private readonly resources = new Set<string>();
  private readonly nextSuffixes = new Map<string, number>();
  private readonly owners = new Map<unknown, string>();

  constructor(
    private readonly isReserved: (name: string) => boolean,
    private readonly isTakenOutside: (name: string) => boolean = () => false,
  ) {}

  /** A scope for the entry point's own names, which must not shadow anything declared here. */
  inner(): Names {
    return new Names(this.isReserved, (name) => this.has(name));
  }

  /** A scope for another function's names. It touches no resource, so it may shadow their names. */
  innerWithoutResources(): Names {
    return new Names(this.isReserved, (name) => this.has(name) && !this.resources.has(name));
  }

  ofResource(owner: unknown, wanted: string): string {
    const name = this.of(owner, wanted);
    this.resources.add(name);
    return name;
  }

  /** A scope for a struct's members, which must not shadow the names that their own declarations need. */
  separate(needed: readonly string[] = []): Names {
    return new Names(this.isReserved, (name) => needed.includes(name));
  }

  /** The identifier of `owner`: the same one each time. */
  of(owner: unknown, wanted: string): string {
    let name = this.owners.get(owner);
    if (name === undefined) this.owners.set(owner, (name = this.claim(wanted)));
    return name;
  }

  /** Gives `owner` a name that the target accepts although others would not, if it is free. */
  insist(owner: unknown, name: string): void {
    if (this.owners.has(owner) || this.has(name) || this.isReserved(name)) return;
    this.owners.set(owner, name);
    this.taken.add(name);
  }

  claim(wanted: string): string {
    const plain = toIdentifier(wanted);
    const name = this.has(plain) || this.isReserved(plain) ? this.variantOf(plain) : plain;
    this.taken.add(name);
    return name;
  }

  private variantOf(plain: string): string {
    const stem = /\d$/.test(plain) ? `${plain}_` : plain;
    let name = this.isReserved(plain) ? `${plain}_` : plain;
    let suffix = this.nextSuffixes.get(stem) ?? 2;
    while (this.has(name) || this.isReserved(name)) name = `${stem}${suffix++}`;
    this.nextSuffixes.set(stem, suffix);
    return name;
  }

  private has(name: string): boolean {
    return this.taken.has(name) || this.isTakenOutside(name);
  }
}

const PLAIN = /^(?!gl_|GL_|webgl_|METAL_)[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)*$/;

/** WebGL 2 refuses tokens of more than 1024 characters. */
const MAX_LENGTH = 200;

/** Both C++ and GLSL reserve names with two underscores in a row, and each reserves some prefixes. */
function toIdentifier(text: string): string {
  if (text.length <= MAX_LENGTH && PLAIN.test(text)) return text;
  const ascii = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^\p{ASCII}]/gu, (letter) => `u${letter.codePointAt(0)!.toString(16)}`);
  const words =
    ascii
      .slice(0, MAX_LENGTH)
      .match(/[A-Za-z\d]+/g)
      ?.join('_') ?? 'unnamed';
  return PLAIN.test(words) ? words : `n${words}`;
}

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The macros of C's library that the pattern below misses. */
const MACROS = wordSet('FP_ILOGB0 HUGE INFINITY MAXFLOAT M_LN2 M_LN10 M_PI_2 M_PI_4 M_SQRT2 M_SQRT1_2 NAN NULL');

/** Matches names such as `SIZE_MAX`, but none that ends in an underscore or a digit, so renaming avoids a clash. */
export const mayBeMacro = (name: string): boolean => MACROS.has(name) || /^[A-Z][A-Z\d]*_[A-Z\d_]*[A-Z]$/.test(name);
