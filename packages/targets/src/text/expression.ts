/** An expression's text with its precedence, so that brackets appear only where they are needed. */
export interface Expression {
  readonly text: string;
  readonly precedence: number;
}

const PRIMARY = 0;
const UNARY = 1;
const ADDITIVE = 3;
const CONDITIONAL = 12;

/** C's order, which GLSL, MSL and JavaScript share. A lower number binds more tightly. */
// prettier-ignore
const PRECEDENCES = {
  '*': 2, '/': 2, '%': 2, '+': ADDITIVE, '-': ADDITIVE, '<<': 4, '>>': 4, '<': 5, '<=': 5, '>': 5, '>=': 5,
  '==': 6, '!=': 6, '===': 6, '!==': 6, '&': 7, '^': 8, '|': 9, '&&': 10, '||': 11,
};

export type InfixOperator = keyof typeof PRECEDENCES;

export const primary = (text: string): Expression => ({ text, precedence: PRIMARY });

const within = ({ text, precedence }: Expression, loosest: number): string =>
  precedence > loosest ? `(${text})` : text;

export function list(items: readonly Expression[]): string {
  // Unlike `join`, this does not copy the text of nested operands again at each level.
  let text = items[0]?.text ?? '';
  for (let index = 1; index < items.length; index++) text += `, ${items[index]!.text}`;
  return text;
}

export const call = (callee: string, ...operands: Expression[]): Expression => primary(`${callee}(${list(operands)})`);

export const present = (...operands: (Expression | undefined)[]): Expression[] =>
  operands.filter((operand) => operand !== undefined);

export const postfix = (whole: Expression, suffix: string): Expression => primary(within(whole, PRIMARY) + suffix);

export const prefix = (operator: string, operand: Expression): Expression => ({
  text: operator + within(operand, PRIMARY),
  precedence: UNARY,
});

export function infix(operator: InfixOperator, left: Expression, right: Expression): Expression {
  const precedence = PRECEDENCES[operator];
  // Few readers know the order of shifts and bitwise operators, or of && against ||, and compilers warn about it.
  const isObscure = ['<<', '>>', '&', '^', '|'].includes(operator);
  const loosest = isObscure
    ? UNARY
    : operator === '||'
      ? PRECEDENCES['==']
      : precedence > ADDITIVE && operator !== '&&'
        ? ADDITIVE
        : precedence - 1;
  const chains = left.precedence === precedence && (precedence <= ADDITIVE || precedence >= PRECEDENCES['&']);
  return { text: `${chains ? left.text : within(left, loosest)} ${operator} ${within(right, loosest)}`, precedence };
}

export function conditional(test: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  const [first, second, third] = [test, ifTrue, ifFalse].map((operand) => within(operand, CONDITIONAL - 1));
  return { text: `${first} ? ${second} : ${third}`, precedence: CONDITIONAL };
}

export const signed = (digits: string): Expression =>
  digits.startsWith('-') ? { text: digits, precedence: UNARY } : primary(digits);
