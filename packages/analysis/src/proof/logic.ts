/**
 * Decides implications between conditions. `and`, `or`, `not` and `select` are understood; every other term is an unknown that
 * may be true or false. That can miss an implication, but never invents one.
 */

import { sameTerm, TRUE, type Term } from './terms.js';

/** A reduced, ordered binary decision diagram (Bryant, 1986). */
type Diagram =
  boolean | { readonly id: number; readonly unknown: number; readonly low: Diagram; readonly high: Diagram };

/** Values for some of the unknowns. The others do not matter. */
export type Setting = readonly { readonly test: Term; readonly holds: boolean }[];

/** Past these limits the solver gives up, and a claim that it cannot prove fails. */
const MAX_STEPS = 200_000;
const MAX_DEPTH = 500;

class TooHard extends Error {}

/** A setting in which `premise` holds and none of `conclusions` does, or undefined if there is none. */
export function findCounterexample(premise: Term, conclusions: readonly Term[]): Setting | undefined {
  if (conclusions.includes(TRUE)) return undefined;
  const solver = new Solver();
  try {
    let diagram = solver.translate(premise, 0);
    for (const conclusion of conclusions) diagram = solver.choose(solver.translate(conclusion, 0), false, diagram);
    return solver.satisfy(diagram);
  } catch (error) {
    if (error instanceof TooHard) return [];
    throw error;
  }
}

const keyOf = (diagram: Diagram): string => String(typeof diagram === 'boolean' ? diagram : diagram.id);
const topOf = (diagram: Diagram): number => (typeof diagram === 'boolean' ? Infinity : diagram.unknown);

class Solver {
  private readonly unknowns: Term[] = [];
  private readonly translated = new Map<Term, Diagram>([[TRUE, true]]);
  private readonly nodes = new Map<string, Diagram>();
  private readonly choices = new Map<string, Diagram>();

  translate(condition: Term, depth: number): Diagram {
    if (depth > MAX_DEPTH) throw new TooHard();
    if (!this.translated.has(condition))
      this.translated.set(
        condition,
        this.interpret(condition, (index) => this.translate(condition.parts[index]!, depth + 1)),
      );
    return this.translated.get(condition)!;
  }

  /** `test ? ifTrue : ifFalse`, from which every other operation follows. */
  choose(test: Diagram, ifTrue: Diagram, ifFalse: Diagram): Diagram {
    if (typeof test === 'boolean') return test ? ifTrue : ifFalse;
    const key = [test, ifTrue, ifFalse].map(keyOf).join();
    if (!this.choices.has(key)) {
      if (this.choices.size > MAX_STEPS) throw new TooHard();
      const unknown = Math.min(test.unknown, topOf(ifTrue), topOf(ifFalse));
      const given = (side: 'low' | 'high'): Diagram => {
        const restrict = (diagram: Diagram): Diagram =>
          typeof diagram !== 'boolean' && diagram.unknown === unknown ? diagram[side] : diagram;
        return this.choose(restrict(test), restrict(ifTrue), restrict(ifFalse));
      };
      this.choices.set(key, this.node(unknown, given('low'), given('high')));
    }
    return this.choices.get(key)!;
  }

  satisfy(root: Diagram): Setting | undefined {
    const setting: Setting[number][] = [];
    let diagram = root;
    while (typeof diagram !== 'boolean') {
      const holds = diagram.high !== false;
      setting.push({ test: this.unknowns[diagram.unknown]!, holds });
      diagram = holds ? diagram.high : diagram.low;
    }
    return diagram ? setting : undefined;
  }

  private interpret(condition: Term, part: (index: number) => Diagram): Diagram {
    if (condition.label === 'not bool') return this.choose(part(0), false, true);
    if (condition.label === 'and bool') return this.choose(part(0), part(1), false);
    if (condition.label === 'or bool') return this.choose(part(0), true, part(1));
    if (condition.label === 'select bool') return this.choose(part(0), part(1), part(2));
    if (condition.label.startsWith('number ')) return condition.text === '1';
    const known = this.unknowns.findIndex((unknown) => sameTerm(unknown, condition));
    if (this.unknowns.length > MAX_DEPTH) throw new TooHard();
    return this.node(known === -1 ? this.unknowns.push(condition) - 1 : known, false, true);
  }

  private node(unknown: number, low: Diagram, high: Diagram): Diagram {
    if (low === high) return low;
    const key = `${unknown} ${keyOf(low)} ${keyOf(high)}`;
    if (!this.nodes.has(key)) this.nodes.set(key, { id: this.nodes.size, unknown, low, high });
    return this.nodes.get(key)!;
  }
}

const COMPARISONS: Record<string, readonly [string, string]> = {
  'lt bool': ['>=', '<'],
  'le bool': ['>', '<='],
  'gt bool': ['<=', '>'],
  'ge bool': ['<', '>='],
  'eq bool': ['!=', '=='],
  'ne bool': ['==', '!='],
};

/** The part of a setting that a person can reproduce: switches, and parameters compared with numbers. */
export function describeSetting(setting: Setting): string[] {
  return setting.flatMap(
    ({
      test: {
        label,
        parts: [left, right],
      },
      holds,
    }) => {
      const comparison = COMPARISONS[label]?.[Number(holds)];
      if (!comparison || left?.text === undefined || right?.text === undefined) return [];
      const toggle = [left, right].find(({ isToggle }) => isToggle);
      return toggle
        ? `${toggle.text} is ${comparison === '!=' ? 'on' : 'off'}`
        : `${left.text} ${comparison} ${right.text}`;
    },
  );
}
