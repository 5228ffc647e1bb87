import type { TextureDimension } from '@mordant/format';
import { vectorType, type Budget, type DeclaredShader, type Owner, type RecordRequest } from '@mordant/ir';
import { floor } from '../builtins.js';
import { checkChoice, checkKeys } from '../declarations.js';
import { blaming, fail } from '../errors.js';
import { checkBudget } from '../material/variants.js';
import type { Params, ParamValues } from '../param.js';
import { recordModule } from '../recording/module.js';
import { toType } from '../recording/operands.js';
import { activeRecorder } from '../recording/recorder.js';
import { SAMPLER_OPTIONS } from '../sampler.js';
import { fullscreen } from '../shaders/fullscreen.js';
import type { ParameterLayout } from '../shaders/parameter-block.js';
import type { None } from '../shaders/program.js';
import { declarePlatforms, type PlatformOption } from '../platforms.js';
import type { Table } from '../tabulate.js';
import type { TextureOptions } from '../texture.js';
import type { Vec4 } from '../values/types.js';
import { i32, vec2 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import { variable } from '../variable.js';
import type { Bake } from './baked.js';
import { titleOf } from './isolation.js';
import { KERNEL_PASS, kernelOf } from './kernel.js';
import { declareResult, LAYOUT_OPTIONS, resolveLayout, type BakedTextures, type BakeLayout } from './layout.js';
import { bakeOnCpu, bindParameters, type BakeInputs } from './on-cpu.js';
import { Sources } from './sources.js';
import { describeTexel, layerOnGpu, levelOnGpu, sizeAt, type BakeTexel, type Whereabouts } from './texel.js';

/** What `bake` takes. */
export interface BakeDefinition<P extends Params, D extends TextureDimension> extends BakeLayout<D>, PlatformOption {
  readonly params?: P | undefined;
  /** Limits the bake's own textures, samples and arithmetic. */
  readonly budget?: Budget | undefined;
  /** How other shaders sample the result, and what stands in for it until the first bake is done. */
  readonly texture?: Omit<TextureOptions, 'colorSpace'> | undefined;
  /** Returns the texel as linear RGBA, whatever the format. */
  texel(texel: BakeTexel<P>): Vec4;
}

/** A texture that shader code fills: as a kernel, as a fragment pass, or on the CPU. */
export function bake<P extends Params = None, const D extends TextureDimension = '2d'>(
  name: string,
  definition: BakeDefinition<P, D>,
): Bake<D> {
  checkKeys(
    '`bake`',
    definition,
    [...LAYOUT_OPTIONS, 'params', 'budget', 'texture', 'platforms', 'texel'],
    ['width', 'texel'],
  );
  checkChoice('The type of `texel`', typeof definition.texel, ['function']);
  checkKeys('`texture`', definition.texture ?? {}, ['neutral', ...SAMPLER_OPTIONS]);
  return declareBake(name, definition, false).baked;
}

export function declareBake<P extends Params, D extends TextureDimension>(
  name: string,
  definition: BakeDefinition<P, D>,
  isTable: boolean,
): { baked: Bake<D>; sources: Sources } {
  const layout = resolveLayout(definition);

  function colorAt(params: ParamValues<P>, whereabouts: Whereabouts): Vec4 {
    const color = definition.texel(describeTexel(layout, params, whereabouts));
    return blaming(drawn.site, () => wrap(toType(color, vectorType('f32', 4), 'The result of `texel`')));
  }

  const drawn = fullscreen<P>(name, {
    params: definition.params,
    fragment({ params, uv }) {
      sources.check();
      const level = levelOnGpu(layout);
      return colorAt(params, { position: floor(uv.mul(sizeAt(layout, level))), layer: layerOnGpu(layout), level });
    },
  });

  const owner: Owner = { kind: 'shader', name, site: drawn.site };
  const readParams = (): ParamValues<P> => (drawn.parameterBlock as ParameterLayout).read();
  const isolated = { name, site: drawn.site, isTable };
  const sources = new Sources(isolated, () =>
    recordModule('fragment', owner, { allSites: false, instrumented: true }, () => {
      const anywhere = { position: variable(vec2(0)).get(), layer: variable(i32(0)).get() };
      colorAt(readParams(), { ...anywhere, level: levelOnGpu(layout) });
    }),
  );

  function evaluate(inputs: BakeInputs = {}): Table {
    checkKeys('`evaluate`', inputs, ['params', 'textures', 'uniforms', 'half']);
    const bound = bindParameters<ParamValues<P>>(drawn.parameters, { ...inputs, textures: sources.evaluate(inputs) });
    return bakeOnCpu(layout, (whereabouts) => colorAt(bound.readParams(), whereabouts), bound.bindings);
  }

  if (activeRecorder()) {
    // It is usually there in order to use a pixel's values, and naming that value is the better error.
    sources.check();
    fail('not-bakeable', `${titleOf(isolated)} is declared inside a shader.`, 'Move it to the top of the module.');
  }
  const budget = checkBudget(definition.budget);
  const recordKernel = kernelOf(owner, layout, (whereabouts) => colorAt(readParams(), whereabouts));
  const shader = {
    ...drawn,
    ...declarePlatforms(definition),
    kind: 'bake' as const,
    bake: layout,
    variants: drawn.variants.map((variant) => ({ ...variant, budget })),
    passes: [...drawn.passes, { ...drawn.passes[0]!, name: KERNEL_PASS }],
    record: (request: RecordRequest) =>
      request.pass.name === KERNEL_PASS ? recordKernel(request) : drawn.record(request),
  };
  const texture = declareResult(name, layout, definition.texture ?? {}) as BakedTextures[D];
  const baked = withHidden(shader, { texture, evaluate });
  sources.belongTo(baked);
  return { baked, sources };
}

/** The cache's key is made of a shader's enumerable fields, and cannot describe functions. */
export function withHidden<S extends DeclaredShader, Members extends object>(shader: S, members: Members): S & Members {
  for (const [key, value] of Object.entries(members)) Object.defineProperty(shader, key, { value });
  return shader as S & Members;
}
