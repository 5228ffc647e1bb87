import { Builder, F32, filled, interfaceOf, revise, rewrite, type LocalVariable, type Module } from '@mordant/ir';

/** After early tests a stage's own depth has no effect. Vulkan ignores it, but compilers of text refuse it. */
export function dropLateDepth(module: Module): Module {
  const output = interfaceOf(module).outputs.find(({ slot }) => slot === 'fragDepth');
  if (!module.earlyFragmentTests || !output) return module;
  const variable: LocalVariable = { space: 'local', name: 'ignoredDepth', type: F32 };
  const start = new Builder();
  start.store(variable, filled(F32, 0));
  const rest = rewrite(module.body, (access, rewriter) =>
    (access.op === 'load' || access.op === 'store') && access.variable === output
      ? rewriter.emit(revise(access, { variable }))
      : rewriter.keep(access),
  );
  return { ...module, body: [...start.instructions, ...rest] };
}
