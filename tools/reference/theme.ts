/** A short entry for each export. The plug-in's own entries spell out each type parameter, which takes 17,000 lines. */

import { Comment, CommentTag, Converter, ReflectionKind, TypeScript as ts } from 'typedoc';
import type { Application, Context, DeclarationReflection, Reflection } from 'typedoc';
import { MarkdownTheme, MarkdownThemeContext, type MarkdownPageEvent } from 'typedoc-plugin-markdown';
import { declarationOf, membersOf, mentionedBy, memberOf, summaryOf } from './spelling.js';

/** The exports of these files are listed in tables, without their types, which are written for `tsc` and not for people. */
const TABLES: Readonly<Record<string, string>> = {
  'dsl/src/builtins.ts': 'Built-in functions',
  'dsl/src/values/constructors.ts': 'Constructors',
  'dsl/src/values/types.ts': 'Value types',
  'dsl/src/values/schema.ts': 'Schemas',
};

/** Those of them whose members are worth an entry. */
const WITH_METHODS = new Set(['Operators', 'Matrix', 'ArrayValue']);

export const GROUP_ORDER = ['Functions', 'Classes', 'Constants', ...Object.values(TABLES), 'Types'];

/** How the rows of the tables name their exports. */
const rowTitles = new WeakMap<Reflection, string>();

function assignGroup(context: Context, reflection: DeclarationReflection): void {
  const symbol = context.getSymbolFromReflection(reflection);
  if (!symbol || !reflection.parent?.kindOf(ReflectionKind.Module)) return;
  const file = symbol.declarations?.[0]?.getSourceFile().fileName.replace(/.*\/packages\//, '') ?? '';
  const table = WITH_METHODS.has(reflection.name) ? undefined : TABLES[file];
  const calls = context.checker.getTypeOfSymbol(symbol).getCallSignatures();
  const call = ({ parameters }: ts.Signature): string =>
    `\`${reflection.name}(${parameters.map(({ name }) => name).join(', ')})\``;
  if (table)
    rowTitles.set(reflection, table === 'Built-in functions' ? calls.map(call).join(', ') : `\`${reflection.name}\``);
  const kind = reflection.kindOf(ReflectionKind.Class)
    ? 'Classes'
    : calls.length > 0
      ? 'Functions'
      : reflection.kindOf(ReflectionKind.Variable)
        ? 'Constants'
        : 'Types';
  (reflection.comment ??= new Comment()).blockTags.push(
    new CommentTag('@group', [{ kind: 'text', text: table ?? kind }]),
  );
}

const table = (title: string, rows: readonly (readonly string[])[]): string =>
  [[title, 'Description'], ['---', '---'], ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

/** Anchors ignore case, so the word `type` keeps `Base` apart from `base`. */
function titleOf(reflection: Reflection): string {
  const target = reflection.isReference() ? reflection.getTargetReflectionDeep() : reflection;
  return target.kindOf([ReflectionKind.Interface, ReflectionKind.TypeAlias])
    ? `type ${reflection.name}`
    : reflection.name;
}

function linkTo(target: Reflection, from: Reflection): string {
  const page = target.parent === from.parent ? '' : `${target.parent!.name.replace('/', '.')}.md`;
  return `[${target.name}](${page}#${titleOf(target).toLowerCase().replace(' ', '-')})`;
}

function entryOf(reflection: DeclarationReflection): string {
  if (reflection.isReference())
    return `### ${titleOf(reflection)}\n\nThe same as ${linkTo(reflection.getTargetReflectionDeep(), reflection)}.`;
  const rows = membersOf(reflection).map((member) => [memberOf(member), summaryOf(member)]);
  const links = mentionedBy(reflection)
    .filter((other) => !rowTitles.has(other))
    .map((other) => linkTo(other, reflection));
  return [
    `### ${titleOf(reflection)}`,
    summaryOf(reflection),
    declarationOf(reflection),
    rows.length > 0 && table('Member', rows),
    links.length > 0 && `See ${links.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

class CompactContext extends MarkdownThemeContext {
  constructor(...args: ConstructorParameters<typeof MarkdownThemeContext>) {
    super(...args);
    this.partials.members = (members) =>
      members.every((member) => rowTitles.has(member))
        ? table(
            'Name',
            members.map((member) => [rowTitles.get(member)!, summaryOf(member)]),
          )
        : members
            .toSorted((a, b) => a.name.localeCompare(b.name, 'en'))
            .map(entryOf)
            .join('\n\n');
  }
}

class CompactTheme extends MarkdownTheme {
  override getRenderContext(page: MarkdownPageEvent<Reflection>): MarkdownThemeContext {
    return new CompactContext(this, page, this.application.options);
  }
}

export function useCompactTheme(app: Application): void {
  app.converter.on(Converter.EVENT_CREATE_DECLARATION, assignGroup);
  app.renderer.defineTheme('compact', CompactTheme);
}
