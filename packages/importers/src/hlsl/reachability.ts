/** Whether control can run off the end of a function. It is judged on the syntax, where a `return` in a loop is plain. */

import type { Expression, Statement } from './syntax.js';

export const canFinish = (statements: readonly Statement[]): boolean => statements.every(fallsThrough);

function fallsThrough(statement: Statement | undefined): boolean {
  switch (statement?.kind) {
    case 'return':
    case 'jump':
      return false;
    case 'block':
      return canFinish(statement.statements);
    case 'if':
      return statement.arms.some(({ body }) => fallsThrough(body)) || fallsThrough(statement.otherwise);
    case 'loop': {
      const { token, test, body } = statement;
      const reachesTest = token.text !== 'do' || fallsThrough(body) || jumps(body, 'continue');
      return jumps(body, 'break') || (reachesTest && !isAlwaysTrue(test));
    }
    case 'switch': {
      const { sections } = statement;
      const hasDefault = sections.some(({ labels }) => labels.some(({ value }) => !value));
      const breaks = sections.some(({ statements }) => anyJumps(statements, 'break'));
      return !hasDefault || breaks || canFinish(sections.at(-1)!.statements);
    }
    default:
      return true;
  }
}

const isAlwaysTrue = (test: Expression | undefined): boolean => !test || /^(?:true|1)$/.test(test.token.text);

/** Whether it holds such a jump that refers to a statement around it. */
function jumps(statement: Statement | undefined, jump: 'break' | 'continue'): boolean {
  switch (statement?.kind) {
    case 'jump':
      return statement.token.text === jump;
    case 'block':
      return anyJumps(statement.statements, jump);
    case 'if':
      return statement.arms.some(({ body }) => jumps(body, jump)) || jumps(statement.otherwise, jump);
    case 'switch':
      return jump === 'continue' && statement.sections.some(({ statements }) => anyJumps(statements, jump));
    default:
      return false;
  }
}

/** A `break` after a `return` is a common habit, and is unreachable. */
function anyJumps(statements: readonly Statement[], jump: 'break' | 'continue'): boolean {
  const end = statements.findIndex(({ kind }) => kind === 'return');
  return statements.slice(0, end < 0 ? undefined : end).some((statement) => jumps(statement, jump));
}
