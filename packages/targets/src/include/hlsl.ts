import type { Diagnostic } from '@mordant/ir';
import { REWRITES } from '../hlsl/emit.js';
import { Helpers } from '../hlsl/helpers.js';
import { HlslPrinter } from '../hlsl/printer.js';
import { isReservedInHlsl } from '../hlsl/reserved.js';
import { textureType } from '../hlsl/resources.js';
import { IncludeFile, NO_SLOTS } from './include-file.js';
import type { IncludeInput, PrintedInclude } from './include.js';
import { GraphNode, NODE_PRECISIONS } from './shader-graph.js';

/** Unity's includes come before ours, and define these. */
const UNITY_MACROS = /^(?:PI|(?:real|fixed)(?:[2-4](?:x[2-4])?)?)$/;

const isReserved = (name: string): boolean => isReservedInHlsl(name) || UNITY_MACROS.test(name);

export function printHlslInclude(input: IncludeInput): PrintedInclude {
  const file = new IncludeFile(input, { isReserved, rewrites: REWRITES, hasPreprocessor: true });
  const { names, identifiers } = file;
  const helpers = new Helpers(names.suffix);
  const printer = new HlslPrinter({ ...file.module, functions: [] }, [], NO_SLOTS, names, helpers);
  file.nameGlobals(printer);
  printer.types.declareValuesOf(file.module);
  const functions = file.functions(printer, ({ texture, name, samplerName }) => [
    `${textureType(texture)} ${name}`,
    ...(samplerName ? [`SamplerState ${samplerName}`] : []),
  ]);

  const warnings: [number, Diagnostic][] = [];
  const nodeNames = new Set<string>();
  const nodes = file.exported.map((exported, index) => {
    const node = new GraphNode(printer, identifiers[index]!, exported.signature, file.texturesOf(exported));
    const entryPoints = NODE_PRECISIONS.map((precision) => `${node.name}_${precision}`);
    const isTaken = nodeNames.has(node.name) || entryPoints.some((name) => identifiers.includes(name));
    const obstacle = isTaken
      ? { message: 'the name of its entry points is taken', fix: 'Rename it.' }
      : node.obstacle();
    nodeNames.add(node.name);
    if (!obstacle) return file.once(`${node.name} node`, exported.identity, node.print());
    const message = `\`${exported.name}\` has no entry points for Shader Graph, since ${obstacle.message}.`;
    warnings.push([index, { code: 'unsupported', message, fix: obstacle.fix }]);
    return [];
  });

  // The public structs were named first, and so they are declared first.
  const structs = [...file.publicStructs];
  const types = printer.types.declarations.map((lines, index) =>
    structs[index] ? file.struct(structs[index], lines) : lines,
  );
  return { code: file.print([...types, ...helpers.definitions, ...functions, ...nodes]), identifiers, warnings };
}
