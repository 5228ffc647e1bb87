import { primary, type Expression } from '../text/expression.js';
import type { Syntax } from '../text/syntax.js';

/** WGSL reads `a < b, c > d` as the template `a<b, c>`. */
export function bracketLessThan(operands: Expression[]): Expression[] {
  const mayOpenTemplate = ({ text, precedence }: Expression): boolean => precedence > 0 && text.includes(' < ');
  return operands.map((operand, position) =>
    mayOpenTemplate(operand) && operands.slice(position + 1).some(({ text }) => text.includes(' >'))
      ? primary(`(${operand.text})`)
      : operand,
  );
}

/** A declaration with a value needs no type: a bare literal becomes an `f32` or an `i32`, and a `u32` has its suffix. */
export const WGSL_SYNTAX: Syntax = {
  jumpIf: (test, jump) => `if ${test.text} { ${jump} }`,
  branch: (test) => `if ${test.text}`,
  endlessLoop: 'loop',
  define: ({ name, typed, isVariable }, initial) =>
    initial ? `${isVariable ? 'var' : 'let'} ${name} = ${initial.text}` : `var ${typed}`,
  heading: (name, parameters, result) => `fn ${name}(${parameters})${result && ` -> ${result}`}`,
  separate: bracketLessThan,
};
