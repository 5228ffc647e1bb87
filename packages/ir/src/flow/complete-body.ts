import { draft, revise, withOperands } from '../allocate.js';
import { endsInJump, isStructured, type Block, type Branch, type Instruction } from '../instructions.js';
import { rewrite } from '../rewrite.js';
import { VOID } from '../types.js';
import { needsDerivatives } from '../walk.js';
import { carryEscapes } from './carry-escapes.js';
import { guardJumps, MAX_NESTED_GUARDS } from './guard-jumps.js';
import { initialiseLocals } from './initialise-locals.js';

/** Makes valid IR of what a `FlowBuilder` built for one function or stage. */
export const completeBody = (body: Block): Block => initialiseLocals(numberOrigins(carryEscapes(shortenChains(body))));

/** A longer `else if` chain would take most of the nesting that a shader may have. */
const MAX_CHAIN = 12;

function shortenChains(block: Block): Block {
  return rewrite(block, (instruction, rewriter) => {
    const links = instruction.op === 'if' ? chainFrom(instruction) : [];
    if (links.length <= MAX_CHAIN) return rewriter.keep(instruction);
    const exits = new Set<Instruction>();
    const tests = links.flatMap((link, position) => {
      const [taken = [], otherwise = []] = link.blocks;
      const exit = draft('break', VOID, [], link.origins);
      exits.add(exit);
      const arm = endsInJump(taken) ? shortenChains(taken) : [...shortenChains(taken), exit];
      const rest = position === links.length - 1 ? otherwise : otherwise.slice(0, -1);
      return [revise(link, { blocks: [arm, []] }), ...shortenChains(rest)];
    });
    for (const guarded of guardJumps(tests, (jump) => exits.has(jump), MAX_NESTED_GUARDS)) rewriter.emit(guarded);
    return undefined;
  });
}

function chainFrom(first: Branch): Branch[] {
  const links: Branch[] = [];
  for (let link: Instruction | undefined = first; link?.op === 'if'; link = link.blocks[1]!.at(-1)) links.push(link);
  return links;
}

/** Gives an id to each instruction that reports and proofs tell apart. */
function numberOrigins(body: Block): Block {
  let count = 0;
  return rewrite(body, (instruction, rewriter) => {
    const { op, operands, origins } = instruction;
    const needsId = op === 'texture' || op === 'call' || isStructured(instruction) || needsDerivatives(instruction);
    const numbered = needsId && origins.map((origin) => ({ ...origin, id: `#${count++}` }));
    return rewriter.keep(numbered ? withOperands(instruction, operands, numbered) : instruction);
  });
}
