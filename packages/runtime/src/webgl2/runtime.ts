import type { PassManifest, SamplerState, Uniforms } from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { Code, Material, PreparedPass } from '../drawing/material.js';
import { Runtime } from '../drawing/runtime.js';
import { textureUsesOf, type TextureUse } from '../drawing/texture-uses.js';
import { linkProgram } from './program.js';
import { createSampler, stateSetterOf } from './state.js';
import { createNeutral, kindOf, mostLevelsOf } from './textures.js';

/** A linked program, with its samplers and render state. */
export interface WebGl2Pass extends PreparedPass {
  readonly manifest: PassManifest;
  readonly program: WebGLProgram;
  readonly textures: readonly (TextureUse & {
    readonly samplerObject: WebGLSampler;
    /** Takes the number of mip levels, which GLSL ES cannot ask for. */
    readonly levels: WebGLUniformLocation | null;
  })[];
  readonly flip: WebGLUniformLocation | null;
  readonly canvasHeight: WebGLUniformLocation | null;
  applyState(toTexture: boolean): void;
}

/** A material of a `WebGl2Runtime`. */
export type WebGl2Material<Types extends ShaderTypes = ShaderTypes, Texture = WebGLTexture> = Material<
  Types,
  Texture,
  WebGl2Pass
>;

interface UniformBuffer {
  readonly buffer: WebGLBuffer;
  version: number;
  byteLength: number;
}

/** Binds GLSL ES bundles on the app's own context, for its own textures and draws. */
export class WebGl2Runtime<Texture = WebGLTexture> extends Runtime<WebGl2Pass, Texture> {
  /**
   * Whether a draw is for a texture, and so goes upside down. Default: whenever a framebuffer is bound. Set it to false
   * for one that is shown as it is, by a blit or by WebXR.
   */
  toTexture: boolean | undefined;
  readonly #listening = new AbortController();
  readonly #deleteUniforms = ({ buffer }: UniformBuffer): void => this.gl.deleteBuffer(buffer);
  protected readonly deleteTexture = (texture: WebGLTexture): void => this.gl.deleteTexture(texture);
  readonly #deleteSampler = (sampler: WebGLSampler): void => this.gl.deleteSampler(sampler);
  readonly #deleteProgram = (program: WebGLProgram): void => this.gl.deleteProgram(program);

  constructor(readonly gl: WebGL2RenderingContext) {
    super('glsl-es');
    const { signal } = this.#listening;
    const onLoss = (event: Event): void => {
      // Otherwise the browser never restores it.
      event.preventDefault();
      this.lose();
    };
    gl.canvas.addEventListener('webglcontextlost', onLoss, { signal });
    gl.canvas.addEventListener('webglcontextrestored', () => void this.rebuild(), { signal });
  }

  /** Binds a pass's program, blocks, textures and render state, for a draw of the app's own. False while it cannot draw. */
  use<Types extends ShaderTypes>(material: WebGl2Material<Types, Texture>, pass: Types['passes'] = 'main'): boolean {
    const prepared = material.pass(pass);
    if (prepared) this.bind(material, prepared);
    return prepared !== undefined;
  }

  override dispose(): void {
    this.#listening.abort();
    super.dispose();
  }

  protected settingsOf(): undefined {}

  protected isNative(texture: unknown): boolean {
    return texture instanceof WebGLTexture;
  }

  protected async prepare(manifest: PassManifest, code: Code): Promise<WebGl2Pass> {
    const { gl, resources } = this;
    const program = await linkProgram(gl, manifest, code);
    const samplerFor = (state: SamplerState, key = JSON.stringify(state)): WebGLSampler =>
      resources.get(this, key) ?? resources.keep(this, key, createSampler(gl, state), this.#deleteSampler);
    const pass = {
      name: manifest.name,
      manifest,
      program,
      textures: textureUsesOf(manifest).map((use) => {
        const levels = use.levelsIdentifier ? gl.getUniformLocation(program, use.levelsIdentifier) : null;
        // With a mipmap filter GL reads zeros from a texture that has only one level, as a depth buffer does.
        return {
          ...use,
          levels,
          samplerObject: samplerFor(use.sampler || levels ? use.state : { ...use.state, mipmap: 'none' }),
        };
      }),
      flip: gl.getUniformLocation(program, 'mordant_toTexture'),
      canvasHeight: gl.getUniformLocation(program, 'mordant_canvasHeight'),
      applyState: stateSetterOf(gl, manifest),
    };
    resources.keep(pass, '', program, this.#deleteProgram);
    return pass;
  }

  protected bind<Types extends ShaderTypes>(material: WebGl2Material<Types, Texture>, pass: WebGl2Pass): void {
    const { gl } = this;
    const toTexture = this.toTexture ?? gl.getParameter(gl.FRAMEBUFFER_BINDING) !== null;
    gl.useProgram(pass.program);
    gl.uniform1i(pass.flip, Number(toTexture));
    if (pass.canvasHeight) gl.uniform1f(pass.canvasHeight, gl.drawingBufferHeight);
    for (const block of pass.manifest.blocks) this.#bindBlock(block.slot!, material.uniformsOf(block));
    for (const use of pass.textures) {
      gl.activeTexture(gl.TEXTURE0 + use.slot!);
      const given = material.textureFor(use.name) as Texture | undefined;
      const kind = kindOf(gl, use.dimension);
      gl.bindTexture(kind, given ? this.textureOf(given, use) : this.#neutralOf(use));
      if (use.levels) gl.uniform1i(use.levels, mostLevelsOf(gl, kind));
      gl.bindSampler(use.slot!, use.samplerObject);
    }
    pass.applyState(toTexture);
  }

  #bindBlock(slot: number, uniforms: Uniforms): void {
    const { gl, resources } = this;
    const held =
      resources.get<UniformBuffer>(uniforms, '') ??
      resources.keep(uniforms, '', { buffer: gl.createBuffer(), version: -1, byteLength: 0 }, this.#deleteUniforms);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, held.buffer);
    if (held.version === uniforms.version) return;
    const { bytes } = uniforms;
    if (held.byteLength === bytes.byteLength) gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes);
    else gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
    held.version = uniforms.version;
    held.byteLength = bytes.byteLength;
  }

  protected textureOf(given: Texture, _use: TextureUse): WebGLTexture {
    return given as WebGLTexture;
  }

  #neutralOf(use: TextureUse): WebGLTexture {
    const { gl, resources } = this;
    return (
      resources.get(this, use.neutralKey) ??
      resources.keep(this, use.neutralKey, createNeutral(gl, use), this.deleteTexture)
    );
  }
}
