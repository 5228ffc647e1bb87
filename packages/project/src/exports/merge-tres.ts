/**
 * A three-way merge of Godot's text resources. The editor rewrites a whole file when it saves: it adds ids, makes paths
 * absolute and spells numbers in its own way. So values are compared by what they mean, and only real edits are carried over.
 */

import type { Merged } from './changes.js';

interface Section {
  /** The line in brackets. */
  readonly heading: string;
  readonly values: Map<string, string>;
}

/** By the text that refers to each, such as `ExtResource("shader")`, or else by its tag. */
type Resource = Map<string, Section>;

const [FILE, MAIN] = ['gd_resource', 'resource'];

const STRING = /"(?:[^"\\]|\\[^])*"/.source;
const PIECES = new RegExp(`${STRING}|;.*|[^]`, 'g');
const REFERENCE = new RegExp(`(?:Ext|Sub)Resource\\(${STRING}\\)`, 'g');
const TOKENS = new RegExp(`${REFERENCE.source}|${STRING}|[^\\s,()[\\]{}]+`, 'g');
const ASSIGNMENT = new RegExp(`^(${STRING}|[^=]+?)\\s*=\\s*([^]+)$`);

/** Godot keeps 32-bit floats, and some versions write only six digits. */
const TOLERANCE = 1e-5;

/** A statement ends with its line, unless a string or a bracket is still open. */
function statementsOf(text: string): string[] {
  const statements = [''];
  let depth = 0;
  for (const [piece] of text.matchAll(PIECES)) {
    depth += Number('([{'.includes(piece)) - Number(')]}'.includes(piece));
    if (piece === '\n' && depth === 0) statements.push('');
    else if (!piece.startsWith(';')) statements[statements.length - 1] += piece;
  }
  return statements.map((statement) => statement.trim()).filter(Boolean);
}

const attributeOf = (heading: string, name: string): string | undefined =>
  new RegExp(`\\s${name}=(${STRING})`).exec(heading)?.[1];

function keyOf(heading: string): string {
  const tag = /\w+/.exec(heading)?.[0] ?? '';
  if (tag !== 'ext_resource' && tag !== 'sub_resource') return tag;
  return `${tag === 'ext_resource' ? 'Ext' : 'Sub'}Resource(${attributeOf(heading, 'id')})`;
}

function parse(text: string): Resource | undefined {
  const resource: Resource = new Map();
  let section: Section | undefined;
  for (const statement of statementsOf(text)) {
    const [, name, value] = ASSIGNMENT.exec(statement) ?? [];
    if (statement.startsWith('['))
      resource.set(keyOf(statement), (section = { heading: statement, values: new Map() }));
    else if (section && name && value && !/^[<=>]{7}/.test(statement)) section.values.set(name, value);
    else return undefined;
  }
  return resource.has(FILE) && resource.has(MAIN) ? resource : undefined;
}

class Merge {
  readonly conflicts: string[] = [];
  /** The sections of the edited file that the result takes, each after those that it refers to. */
  private readonly taken: Resource = new Map();

  constructor(
    private readonly base: Resource,
    private readonly edited: Resource,
    private readonly next: Resource,
  ) {}

  /** False if some edit has no place in the new file. */
  run(): boolean {
    return [...this.base].every(([key, before]) => {
      const after = this.edited.get(key);
      const names = after ? [...new Set([...before.values.keys(), ...after.values.keys()])] : [];
      return names.every((name) => this.carry(key, name, before.values.get(name), after!.values.get(name)));
    });
  }

  spell(): string {
    const sections = [...this.taken, ...this.next];
    const ofKind = (start: string): Section[] =>
      sections.filter(([key]) => key.startsWith(start)).map(([, section]) => section);
    const spellSection = ({ heading, values }: Section): string =>
      [heading, ...[...values].map(([name, value]) => `${name} = ${value}`)].join('\n');
    // The heading has the id by which scenes find the file. Its count of steps is optional, and may be wrong by now.
    const heading = this.edited.get(FILE)!.heading.replace(/ load_steps=\d+/, '');
    const parts = [
      heading,
      ofKind('Ext').map(spellSection).join('\n'),
      ...[...ofKind('Sub'), this.next.get(MAIN)!].map(spellSection),
    ];
    return `${parts.filter(Boolean).join('\n\n')}\n`;
  }

  private carry(key: string, name: string, before: string | undefined, after: string | undefined): boolean {
    if (this.areSame(before, this.base, after, this.edited)) return true;
    const values = this.next.get(key)?.values;
    if (!values) return before === undefined && isDefault(name, after);
    const exported = values.get(name);
    if (this.areSame(exported, this.next, after, this.edited)) return true;
    if (!this.areSame(before, this.base, exported, this.next)) {
      if (before === undefined && isDefault(name, after)) return true;
      this.conflicts.push(name);
    }
    if (after === undefined) values.delete(name);
    else values.set(name, this.adopt(after));
    return [...(values.get(name) ?? '').matchAll(REFERENCE)].every(
      ([found]) => this.taken.has(found) || this.next.has(found),
    );
  }

  /** Brings along what a value refers to. A file gets an id of its own, since ours may mean another file by now. */
  private adopt(value: string): string {
    return value.replace(REFERENCE, (key) => {
      const section = this.edited.get(key);
      if (!section || (key.startsWith('Sub') && this.base.has(key))) return key;
      let heading = section.heading;
      while (this.next.has(keyOf(heading))) heading = heading.replace(/\sid="/, '$&own_');
      const values = new Map([...section.values].map(([name, inner]) => [name, this.adopt(inner)]));
      this.taken.set(keyOf(heading), { heading, values });
      return keyOf(heading);
    });
  }

  private areSame(a: string | undefined, ofA: Resource, b: string | undefined, ofB: Resource): boolean {
    const [left, right] = [this.meaningOf(a, ofA), this.meaningOf(b, ofB)];
    const isClose = (x: number, y: number): boolean => Math.abs(x - y) <= TOLERANCE * Math.abs(x);
    return (
      left.length === right.length &&
      left.every((token, at) => token === right[at] || isClose(Number(token), Number(right[at])))
    );
  }

  /** Godot leaves out a value that is null. */
  private meaningOf(value = 'null', resource: Resource): string[] {
    return [...value.matchAll(TOKENS)].map(([token]) => {
      const [path, exported] = [pathOf(resource.get(token)), pathOf(this.base.get(token))];
      // The editor keeps a file's id when it makes its path absolute, and gives another file another id.
      const isRespelt =
        resource === this.edited && exported && path?.endsWith(`/${exported.replace(/^(?:\.\.?\/)+/, '')}`);
      return isRespelt ? exported : (path ?? token);
    });
  }
}

const pathOf = (section: Section | undefined): string | undefined =>
  section && attributeOf(section.heading, 'path')?.slice(1, -1);

/** The editor writes this into every material. */
const isDefault = (name: string, value: string | undefined): boolean => name === 'render_priority' && value === '0';

/** Applies to `next` the edits that made `edited` out of `base`. Undefined if that would lose one. */
export function mergeTres(...texts: readonly [base: string, edited: string, next: string]): Merged | undefined {
  const [base, edited, next] = texts.map(parse);
  if (!base || !edited || !next) return undefined;
  const merge = new Merge(base, edited, next);
  return merge.run() ? { text: merge.spell(), conflicts: merge.conflicts } : undefined;
}

/** Artists tune materials. Another resource, such as a baked table, is data that nobody edits. */
export const isMaterialResource = (contents: string | Uint8Array): boolean =>
  typeof contents === 'string' && /^\[gd_resource type="ShaderMaterial"/m.test(contents);
