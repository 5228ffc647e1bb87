/** From HLSL text to functions that a `Library` can call. */

import { getOrInsert, ShaderError } from '@mordant/ir';
import type { FaultyOverload, FrontEnd, Overloads } from '../library/front-end.js';
import { preprocess, type PreprocessorOptions } from '../text/preprocess.js';
import type { Source } from '../text/source.js';
import { skipBrackets, type Token } from '../text/tokens.js';
import { foreignFunction } from './boundary.js';
import type { Term } from './context.js';
import { Definitions } from './definitions.js';
import { Work } from './faults.js';
import type { FileScope, Frame } from './frame.js';
import { Functions } from './functions.js';
import { Globals } from './globals.js';
import { MAX_FAULTS } from './limits.js';
import type { Overload } from './overloads.js';
import { MACROS } from './prelude.js';
import { isData, type HlslType } from './types.js';
import type { Shared } from './unit.js';

export function compileHlsl(source: Source, options: PreprocessorOptions): FrontEnd {
  // As defines, the macros give way to the caller's as well as to the source's.
  const { tokens } = preprocess([source], { ...options, defines: withPrelude(options.defines ?? {}) });
  return new HlslFile(new Definitions(withoutVulkanAttributes(tokens)));
}

/** DXC's `[[vk::binding(0)]]` and its like place a declaration in a pipeline. Those that start `ext_` change its meaning. */
function withoutVulkanAttributes(tokens: readonly Token[]): Token[] {
  let end = 0;
  return tokens.filter(({ text }, index) => {
    if (text === '[' && /^\[\[vk::(?!ext_)/.test(spellTightly(tokens.slice(index, index + 5))))
      end = skipBrackets(tokens, index);
    return index >= end;
  });
}

const spellTightly = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join('');

function withPrelude(defines: NonNullable<PreprocessorOptions['defines']>): PreprocessorOptions['defines'] {
  const kept = Object.entries(MACROS).filter(([head]) => !Object.hasOwn(defines, head.replace(/\(.*/, '')));
  return { ...Object.fromEntries(kept), ...defines };
}

class HlslFile implements FrontEnd, FileScope {
  readonly names: readonly string[];
  readonly work = new Work();
  private readonly globals: Globals;
  private readonly functions: Functions;
  private readonly statics = new Map<Token, Shared>();

  constructor(readonly definitions: Definitions) {
    this.names = [...definitions.functionNames];
    this.globals = new Globals(this, definitions);
    this.functions = new Functions(this, definitions);
  }

  overloadsOf(text: string): Overloads {
    try {
      return this.check(text);
    } catch (error) {
      if (error instanceof ShaderError)
        return { overloads: [], faulty: [{ faults: error.diagnostics, parameters: () => undefined }] };
      throw error;
    }
  }

  private check(text: string): Overloads {
    this.work.restart();
    const { functions, definitions } = this;
    const name = definitions.functions.get(text)?.[0]!.head.token;
    if (!name) throw new ShaderError(...(definitions.faultyFunctions.get(text) ?? definitions.mentions.get(text)!));
    const family = functions.familyOf(name);
    const overloads = family.overloads.filter(({ definition }) => definition.body);
    const checked = new Map(overloads.map((overload) => [overload, functions.check(overload, name)]));
    if (overloads.length === 0) throw new ShaderError(...family.faults.slice(0, MAX_FAULTS));
    const faulty = [...checked]
      .map(([overload, { facts }]) => ({ faults: facts.faults.all, parameters: () => dataParametersOf(overload) }))
      .filter(({ faults }) => faults.length > 0);
    // The DSL's types do not tell `half` from `float`, so a declaration that fits both gets the first, and more exact.
    const sound = overloads
      .filter((overload) => checked.get(overload)!.facts.faults.all.length === 0)
      .toSorted((a, b) => halfCount(a) - halfCount(b))
      .map((overload) => foreignFunction(functions, this.work, overload, checked.get(overload)!));
    return { overloads: sound, faulty };
  }

  findValue(frame: Frame, name: Token): Term | undefined {
    return this.globals.findValue(frame, name);
  }

  findType(name: Token): HlslType | undefined {
    return this.globals.findType(name);
  }

  callFunction(frame: Frame, name: Token, args: readonly Term[], hasIntrinsic: boolean): Term | undefined {
    return this.functions.call(frame, name, args, hasIntrinsic);
  }

  staticFor(name: Token, make: () => Shared): Shared {
    return getOrInsert(this.statics, name, make);
  }
}

const halfCount = ({ parameters }: Overload): number =>
  parameters.filter(({ type }) => type.name.startsWith('half')).length;

const dataParametersOf = ({ parameters }: Overload): ReturnType<FaultyOverload['parameters']> =>
  parameters.flatMap(({ name, type }) => (isData(type) ? [{ name: name.text, type: type.ir }] : []));
