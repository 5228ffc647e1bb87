/**
 * Rewrites JavaScript's operators so that shader values can take them. `a * b` becomes
 *
 *     (l = a, r = b, (typeof l === 'object' || typeof r === 'object') && FIND?.(l, r)?.('*', [l, r]) || l * r)
 *
 * The operator stays in the author's function, where the engine optimises it for the numbers that it meets there. A call
 * of one shared hook would be several times slower.
 */

import { loaderHooks } from '@mordant/dsl';
import type { AssignmentExpression, BinaryExpression, Node, Span, UnaryExpression, UpdateExpression } from 'oxc-parser';
import { isEquality, mayBeShaderOperation, mayBeShaderValue, operatorOf, type Operation } from './formulas.js';
import { markOf } from './marks.js';
import type { Scope } from './scopes.js';
import { isFunction, isPin, unwrapped } from './syntax.js';
import type { Weave } from './weave.js';

const FIND = `globalThis.${loaderHooks.operatorGlobal}`;

export function weaveOperators(weave: Weave, node: Node, scope: Scope): void {
  if (!mayBeShaderOperation(node)) return;
  // In a test, `!` only passes the test on. Without the checks, `===` there stays a question of identity.
  if (weave.tested.has(node) && (node.type === 'UnaryExpression' || (!weave.isChecked && isEquality(node)))) return;
  const rewrite = new Rewrite(weave, node, scope);
  if (node.type === 'BinaryExpression') rewrite.binary(node as BinaryExpression);
  else if (node.type === 'UnaryExpression') rewrite.unary(node);
  else if (node.type === 'UpdateExpression') rewrite.update(node);
  else rewrite.assignment(node);
}

class Rewrite {
  private readonly operator: Span;
  private readonly left: string;
  /** Nothing else runs in this call of the function between a write to it and its last read, so one serves all operators. */
  private readonly right: string;
  /** What the hook is told of where the result goes: a variable's name, or the object that is assigned to. */
  private target: string | undefined;
  private readonly declare: (name: string) => string;

  constructor(
    private readonly weave: Weave,
    private readonly node: Operation,
    { owner }: Scope,
  ) {
    this.operator = operatorOf(weave.source, node);
    // A field's initialiser has no place for variables, and a parameter's default cannot see those of its function.
    const isHomeless = owner && (!isFunction(owner) || node.start < owner.body!.start);
    const own = isHomeless && weave.surround(node, '(() => { return ', ' })()');
    this.declare = (name) => {
      if (own) own.closing = `; var ${name}${own.closing}`;
      else weave.declare(owner, name);
      return name;
    };
    this.target = JSON.stringify(weave.names.get(node));
    this.left = this.temporary('l');
    this.right = this.declare(`${weave.prefix}r`);
  }

  binary({ left, right, operator }: BinaryExpression): void {
    const unknown = [mayBeShaderValue(left) && this.left, mayBeShaderValue(right) && this.right].filter(
      (name) => name !== false,
    );
    const result = this.choice([this.left, this.right], unknown, `${this.left} ${operator} ${this.right}`);
    this.weave.surround(this.node, `(${this.left} = `, `, ${result})`);
    this.weave.replace(this.operator, `, ${this.right} =`);
  }

  unary({ operator }: UnaryExpression): void {
    this.weave.surround(
      this.node,
      `(${this.left} = `,
      `, ${this.choice([this.left], [this.left], operator + this.left)})`,
    );
    this.weave.replace(this.operator, ' ');
  }

  assignment({ left, right, operator }: AssignmentExpression): void {
    const read = this.readAgain(left);
    const unknown = mayBeShaderValue(right) ? [this.left, this.right] : [this.left];
    const result = this.choice([this.left, this.right], unknown, `${this.left} ${operator.slice(0, -1)} ${this.right}`);
    this.weave.surround(this.node, '', `, ${result})`);
    this.weave.replace(this.operator, `= (${this.left} = ${read}, ${this.right} =`);
  }

  update({ argument, operator, prefix }: UpdateExpression): void {
    const { left } = this;
    const plain = prefix
      ? operator + left
      : `(${this.right} = ${left}, ${left} = ${this.right}${operator}, ${this.right})`;
    const wrap = this.weave.surround(this.node, '(', '');
    const value = `${left} = ${this.readAgain(argument)}, ${this.choice([left], [left], plain)}`;
    wrap.closing = ` = (${value})${prefix ? '' : `, ${left}`})`;
    this.weave.replace(this.operator, ' ');
  }

  /** Asks the operands in `unknown`, which may be shader values, to apply the operator. If none does, `plain` is the result. */
  private choice(operands: readonly string[], unknown: readonly string[], plain: string): string {
    const { weave, node } = this;
    const isObject = unknown.map((name) => `typeof ${name} === 'object'`).join(' || ');
    const method = `${FIND}?.(${unknown.join(', ')})`;
    const call = `${method}?.('${node.operator}', [${operands.join(', ')}]${this.target ? `, ${this.target}` : ''})`;
    const checked = weave.isChecked && weave.tested.has(node) ? weave.call('test', call) : call;
    const { start } = 'right' in node && isPin(node.right) ? node.right : this.operator;
    return `${markOf(start)}(${isObject}) && ${checked} || ${plain}`;
  }

  /** Text that reads the target of an assignment. Its object and its key are kept, so that each is evaluated once. */
  private readAgain(target: Node): string {
    const place = unwrapped(target);
    if (place.type !== 'MemberExpression') return this.weave.textOf(place);
    const { object, property, computed } = place;
    const holder = object.type === 'Super' ? 'super' : this.keep(object, 'o');
    if (holder !== 'super') this.target = holder;
    return computed ? `${holder}[${this.keep(property, 'k')}]` : `${holder}.${this.weave.textOf(property)}`;
  }

  private keep(node: Node, letter: string): string {
    const name = this.temporary(letter);
    this.weave.surround(node, `(${name} = (`, '))');
    return name;
  }

  private temporary(letter: string): string {
    return this.declare(`${this.weave.prefix}${letter}${this.operator.start}`);
  }
}
