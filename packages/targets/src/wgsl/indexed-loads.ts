import { isConstant, mapBodies, memberNameOf, revise, rewrite, walk, type Module, type Value } from '@mordant/ir';

const isIndexedUniform = (value: Value): boolean =>
  value.op === 'load' && value.variable.space === 'uniform' && !value.operands.every(isConstant);

/**
 * The printer writes an unnamed load out at each use. With a computed index, Tint and the driver then really read the
 * block each time, which made the dye loop 17% slower on an NVIDIA GPU. A name makes it one `let`.
 */
export const nameIndexedLoads = (module: Module): Module =>
  mapBodies(module, (body) => {
    const uses = new Map<Value, number>();
    walk(body, ({ operands }) => {
      for (const operand of operands) if (isIndexedUniform(operand)) uses.set(operand, (uses.get(operand) ?? 0) + 1);
    });
    return rewrite(body, (load, rewriter, original) =>
      load.op === 'load' && load.name === undefined && (uses.get(original) ?? 0) > 1
        ? rewriter.emit(revise(load, { name: memberNameOf(load) }))
        : rewriter.keep(load),
    );
  });
