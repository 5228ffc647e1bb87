/** Shows a material every texture with its top row at v = 0, on an engine whose host stores some bottom row first. */

import {
  bakeOf,
  contains,
  eachStage,
  F32,
  filled,
  I32,
  inlineFunctions,
  isCube,
  isGather,
  isQuery,
  mapStages,
  positionOf,
  revise,
  rewrite,
  ShaderError,
  textureOperands,
  textureSignature,
  walk,
  type Builder,
  type Drawn,
  type Instruction,
  type MaterialShader,
  type Module,
  type Pass,
  type Program,
  type TextureRead,
  type Value,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { isPlace, termOf, use } from '../recording/term.js';
import { INPUT_SOURCES, isPlaceOnMap, sourcesIn, type Source, type Sources } from './coordinates.js';
import type { Engine } from './engine.js';

/** Gives `record` as it is, unless the engine has a `rowOrder`. */
export function withUprightRows(
  record: MaterialShader['record'],
  passes: readonly Pass[],
  engine: Engine,
): MaterialShader['record'] {
  const { rowOrder } = engine.definition;
  if (!rowOrder) return record;
  // The passes of a variant share their blocks, so the flags are for the images of all of them.
  const flagsByVariant = new Map<string, Readonly<Record<string, unknown>>>();
  return (request) =>
    turnRowsUpright(record(request), engine, (image) => {
      const { name } = request.variant;
      if (!flagsByVariant.has(name)) {
        const names = imagesReadBy(
          passes.map((pass) => record({ ...request, pass, without: [] })),
          engine,
        );
        flagsByVariant.set(name, names.length > 0 ? rowOrder.images(names) : {});
      }
      return flagsByVariant.get(name)![image];
    });
}

/** One stage, with its reads of the material's own textures, and for each whether it reads a map. */
interface Survey {
  readonly module: Module;
  readonly reads: ReadonlyMap<Instruction, boolean>;
}

function survey({ vertex, fragment }: Program, engine: Engine): Drawn<Survey> {
  const first = surveyStage(vertex!, INPUT_SOURCES, engine);
  const varyings = [...first.sources].flatMap(([holder, source]) =>
    'space' in holder && holder.space === 'output' ? [[holder.name, source] as const] : [],
  );
  return { vertex: first, fragment: surveyStage(fragment!, new Map([...varyings, ...INPUT_SOURCES]), engine) };
}

function surveyStage(
  recorded: Module,
  inputs: ReadonlyMap<string, Source>,
  { definition }: Engine,
): Survey & { readonly sources: Sources } {
  const module = inlineFunctions(recorded, (body) =>
    contains(body, (inner) => inner.op === 'texture' || (inner.op === 'load' && inner.variable.space === 'input')),
  );
  const sources = sourcesIn(module, inputs);
  const reads = new Map<Instruction, boolean>();
  walk(module.body, (read) => {
    if (read.op !== 'texture' || isQuery(read.mode) || isCube(read.texture.dimension)) return;
    if (definition.textures?.some(({ name }) => name === read.texture.name)) return;
    // A bake was drawn for Mordant's coordinates, whatever the mesh's are.
    reads.set(read, isPlaceOnMap(sources.get(read.operands[0]!)) && !bakeOf(read.texture));
  });
  return { module, reads, sources };
}

/** The names of the textures that these passes read as anything but maps. */
function imagesReadBy(programs: readonly Program[], engine: Engine): string[] {
  const reads = programs.flatMap((program) => eachStage(survey(program, engine))).flatMap((stage) => [...stage.reads]);
  return [...new Set(reads.flatMap(([read, isMap]) => (isMap ? [] : (read as TextureRead).texture.name)))].toSorted();
}

/** `flagOf` is asked only about textures that are not read as maps. */
function turnRowsUpright(program: Program, engine: Engine, flagOf: (image: string) => unknown): Program {
  return mapStages(survey(program, engine), ({ module, reads }) => {
    const body = rewrite(module.body, (instruction, rewriter, original) => {
      if (instruction.op !== 'texture' || !reads.has(original)) return rewriter.keep(instruction);
      const flag =
        (reads.get(original) ? undefined : flagOf(instruction.texture.name)) ?? engine.definition.rowOrder!.maps;
      rewriter.relaxed = false;
      return readUpright(rewriter, instruction, loadFlag(rewriter, flag, engine));
    });
    return { ...module, body };
  });
}

function loadFlag(builder: Builder, flag: unknown, { owner }: Engine): Value {
  const term = termOf(flag);
  if (!term || !isPlace(term) || term.variable.space !== 'uniform' || term.type !== F32)
    fail('bad-option', 'A flag of `rowOrder` must be an `f32` in a uniform block.', 'Declare it in one.', {
      site: owner.site,
    });
  const { origins } = builder;
  builder.origins = [{ owner }];
  const value = builder.load(term.variable, term.path.map(use));
  builder.origins = origins;
  return value;
}

function readUpright(builder: Builder, read: TextureRead, flag: Value): Value {
  const direction = builder.apply('sub', filled(F32, 1), builder.apply('add', flag, flag));
  const isFlipped = (): Value => builder.apply('lt', direction, filled(F32, 0));
  const turned = (y: Value): Value => builder.apply('mul', y, direction);
  const { level } = textureOperands(read);
  const rowOf = (y: Value): Value => {
    if (read.mode !== 'fetch') return builder.apply('add', turned(y), flag);
    const size = builder.readTexture({ ...read, mode: 'size' }, [level!]);
    const lastRow = builder.apply('sub', builder.extract(size, 1), filled(I32, 1));
    return builder.apply('select', isFlipped(), builder.apply('sub', lastRow, y), y);
  };
  const changes = new Map([
    ['coordinates', rowOf],
    ['dx', turned],
    ['dy', turned],
  ]);
  const operands = textureSignature(read.texture, read.mode).operands.map(([role], index) => {
    const [operand, change] = [read.operands[index]!, changes.get(role)];
    if (!change) return operand;
    const parts = builder.parts(operand);
    return builder.construct(operand.type, parts.with(1, change(parts[1]!)));
  });
  const upright = revise(read, { operands });
  const result = read.offset?.[1] ? withEitherOffset(builder, upright, isFlipped()) : builder.emit(upright);
  // A gather gives its lower row first.
  return isGather(read.mode) ? builder.select(isFlipped(), builder.swizzle(result, [3, 2, 1, 0]), result) : result;
}

/** An offset must be a constant, so each order of rows has a sample of its own. */
function withEitherOffset(builder: Builder, read: TextureRead, isFlipped: Value): Value {
  const rows = read.offset![1]!;
  if (rows === -8) {
    throw new ShaderError({
      code: 'bad-option',
      message: 'This engine may turn the texture over, and no target has an offset of 8 rows.',
      position: positionOf(read),
      fix: 'Keep the offset from -7 to 7, or add it to the coordinates.',
    });
  }
  const texel = { space: 'local', name: 'texel', type: read.type } as const;
  const readAt = (offset: readonly number[]): Instruction[] =>
    builder.nested(() => builder.store(texel, builder.emit(revise(read, { offset }))));
  builder.branch(isFlipped, readAt(read.offset!.with(1, -rows)), readAt(read.offset!), true);
  return builder.load(texel);
}
