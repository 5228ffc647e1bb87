/** A table and its length, as two initialisers. */
export type Span = `${string}, ${number}`;

/** The constants of one function, each declared once however many passes refer to it. */
export class Constants {
  readonly declarations: string[] = [];
  private readonly names = new Map<string, string>();

  /** Declares one constant, and returns its address. */
  one(type: string, stem: string, initialiser: string): string {
    return `&${this.declare(type, stem, ` = ${initialiser}`)}`;
  }

  /** C has no empty arrays. */
  table<T>(type: string, stem: string, items: readonly T[], rowOf: (item: T) => string = String): Span {
    const rows = items.map(rowOf);
    if (rows.length === 0) return 'NULL, 0';
    return `${this.declare(type, stem, `[] = {\n    ${rows.join(',\n    ')}\n  }`)}, ${rows.length}`;
  }

  private declare(type: string, stem: string, rest: string): string {
    let name = this.names.get(stem + rest);
    if (name === undefined) {
      this.names.set(stem + rest, (name = `${stem}_${this.names.size}`));
      this.declarations.push(`  static const ${type} ${name}${rest};`);
    }
    return name;
  }
}
