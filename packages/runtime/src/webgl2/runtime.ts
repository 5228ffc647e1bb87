import type { ShaderTypes } from '../compiled-shader.js';
import { textureUsesOf, type TextureImage, type TextureUse } from '../drawing/images.js';
import type { Material, PreparedPass } from '../drawing/material.js';
import { componentsOf, countVertices, dataOf, scalarOf, SCREEN, type DrawOptions, type Mesh } from '../drawing/mesh.js';
import { Runtime, SHADOW_PASS, type Code } from '../drawing/runtime.js';
import type { PassManifest } from '../manifest.js';
import type { Uniforms } from '../parameter-values.js';
import { linkProgram } from './program.js';
import { createSampler, stateSetterOf } from './state.js';
import { kindOf, uploadTexture } from './textures.js';

export interface WebGl2Pass extends PreparedPass {
  readonly program: WebGLProgram;
  readonly textures: readonly (TextureUse & { readonly samplerObject: WebGLSampler })[];
  readonly flip: WebGLUniformLocation | null;
  readonly canvasHeight: WebGLUniformLocation | null;
  /** Equal for passes that can share a vertex array. */
  readonly attributeKey: string;
  applyState(toTexture: boolean): void;
}

export type WebGl2Material<Types extends ShaderTypes = ShaderTypes> = Material<Types, WebGl2Pass, WebGLTexture>;

interface UniformBuffer {
  readonly buffer: WebGLBuffer;
  version: number;
  byteLength: number;
}

interface Geometry {
  readonly vertexArray: WebGLVertexArrayObject;
  readonly count: number;
}

/** Draws GLSL ES bundles on the app's own context. */
export class WebGl2Runtime extends Runtime<WebGl2Pass, WebGLTexture> {
  /**
   * Whether a draw is for a texture, and so goes upside down. Default: whenever a framebuffer is bound. Set it to false
   * for one that is shown as it is, by a blit or by WebXR.
   */
  toTexture: boolean | undefined;
  private readonly listening = new AbortController();
  private readonly deleteBuffer = (buffer: WebGLBuffer): void => this.gl.deleteBuffer(buffer);
  private readonly deleteUniforms = ({ buffer }: UniformBuffer): void => this.gl.deleteBuffer(buffer);
  private readonly deleteTexture = (texture: WebGLTexture): void => this.gl.deleteTexture(texture);
  private readonly deleteGeometry = ({ vertexArray }: Geometry): void => this.gl.deleteVertexArray(vertexArray);
  private readonly deleteSampler = (sampler: WebGLSampler): void => this.gl.deleteSampler(sampler);
  private readonly deleteProgram = (program: WebGLProgram): void => this.gl.deleteProgram(program);

  constructor(readonly gl: WebGL2RenderingContext) {
    super('glsl-es');
    const { signal } = this.listening;
    const onLoss = (event: Event): void => {
      // Otherwise the browser never restores it.
      event.preventDefault();
      this.lose();
    };
    gl.canvas.addEventListener('webglcontextlost', onLoss, { signal });
    gl.canvas.addEventListener('webglcontextrestored', () => void this.rebuild(), { signal });
  }

  /** Binds a pass's program, blocks, textures and render state, for a draw of the app's own. False while it cannot draw. */
  use<Types extends ShaderTypes>(material: WebGl2Material<Types>, pass: Types['passes'] = 'main'): boolean {
    const prepared = material.pass(pass);
    if (prepared) this.bind(material, prepared);
    return prepared !== undefined;
  }

  /** False while it cannot draw. It leaves all write masks open, so that `clear` works. */
  draw<Types extends ShaderTypes>(
    material: WebGl2Material<Types>,
    mesh = SCREEN,
    options?: DrawOptions<Types['passes']>,
  ): boolean {
    const { gl } = this;
    const chosen = options?.pass === undefined ? undefined : material.pass(options.pass);
    for (const pass of material.passes) {
      if (chosen ? pass !== chosen : pass.name === SHADOW_PASS) continue;
      const { vertexArray, count } =
        this.resources.get<Geometry>(mesh, pass.attributeKey) ?? this.createGeometry(mesh, pass);
      this.bind(material, pass);
      gl.bindVertexArray(vertexArray);
      if (mesh.indices) gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0, options?.instances ?? 1);
      else gl.drawArraysInstanced(gl.TRIANGLES, 0, count, options?.instances ?? 1);
    }
    gl.bindVertexArray(null);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    gl.stencilMask(0xff);
    return material.passes.length > 0;
  }

  override dispose(): void {
    this.listening.abort();
    super.dispose();
  }

  protected settingsOf(): undefined {}

  protected isNative(texture: unknown): texture is WebGLTexture {
    return texture instanceof WebGLTexture;
  }

  protected async prepare(manifest: PassManifest, code: Code): Promise<WebGl2Pass> {
    const { gl, resources } = this;
    const program = await linkProgram(gl, manifest, code);
    const samplerFor = ({ state }: TextureUse, key = JSON.stringify(state)): WebGLSampler =>
      resources.get(this, key) ?? resources.keep(this, key, createSampler(gl, state), this.deleteSampler);
    const pass = {
      name: manifest.name,
      manifest,
      program,
      textures: textureUsesOf(manifest).map((use) => ({ ...use, samplerObject: samplerFor(use) })),
      flip: gl.getUniformLocation(program, 'mordant_toTexture'),
      canvasHeight: gl.getUniformLocation(program, 'mordant_canvasHeight'),
      attributeKey: JSON.stringify(manifest.attributes),
      applyState: stateSetterOf(gl, manifest),
    };
    resources.keep(pass, '', program, this.deleteProgram);
    return pass;
  }

  private bind<Types extends ShaderTypes>(material: WebGl2Material<Types>, pass: WebGl2Pass): void {
    const { gl } = this;
    const toTexture = this.toTexture ?? gl.getParameter(gl.FRAMEBUFFER_BINDING) !== null;
    gl.useProgram(pass.program);
    gl.uniform1i(pass.flip, Number(toTexture));
    if (pass.canvasHeight) gl.uniform1f(pass.canvasHeight, gl.drawingBufferHeight);
    for (const block of pass.manifest.blocks) this.bindBlock(block.slot!, material.uniformsOf(block));
    for (const use of pass.textures) {
      gl.activeTexture(gl.TEXTURE0 + use.slot!);
      gl.bindTexture(kindOf(gl, use.dimension), this.textureOf(material.textures.get(use.name) ?? use.fallback, use));
      gl.bindSampler(use.slot!, use.samplerObject);
    }
    pass.applyState(toTexture);
  }

  private bindBlock(slot: number, uniforms: Uniforms): void {
    const { gl, resources } = this;
    const held =
      resources.get<UniformBuffer>(uniforms, '') ??
      resources.keep(uniforms, '', { buffer: gl.createBuffer(), version: -1, byteLength: 0 }, this.deleteUniforms);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, held.buffer);
    if (held.version === uniforms.version) return;
    const { bytes } = uniforms;
    if (held.byteLength === bytes.byteLength) gl.bufferSubData(gl.UNIFORM_BUFFER, 0, bytes);
    else gl.bufferData(gl.UNIFORM_BUFFER, bytes, gl.DYNAMIC_DRAW);
    held.version = uniforms.version;
    held.byteLength = bytes.byteLength;
  }

  private textureOf(given: TextureImage | WebGLTexture, use: TextureUse): WebGLTexture {
    if (this.isNative(given)) return given;
    const { gl, resources } = this;
    return (
      resources.get(given, use.key) ?? resources.keep(given, use.key, uploadTexture(gl, given, use), this.deleteTexture)
    );
  }

  private createGeometry(mesh: Mesh, { manifest: { attributes }, attributeKey }: WebGl2Pass): Geometry {
    const { gl, resources } = this;
    const geometry = { count: countVertices(mesh, attributes), vertexArray: gl.createVertexArray() };
    const bindBuffer = (kind: number, key: string, data: () => ArrayBufferView): void => {
      const known = resources.get<WebGLBuffer>(mesh, key);
      gl.bindBuffer(kind, known ?? resources.keep(mesh, key, gl.createBuffer(), this.deleteBuffer));
      if (!known) gl.bufferData(kind, data(), gl.STATIC_DRAW);
    };
    gl.bindVertexArray(geometry.vertexArray);
    if (mesh.indices) bindBuffer(gl.ELEMENT_ARRAY_BUFFER, '', () => new Uint32Array(mesh.indices!));
    for (const attribute of attributes) {
      const [{ name, location }, scalar, size] = [attribute, scalarOf(attribute), componentsOf(attribute)];
      bindBuffer(gl.ARRAY_BUFFER, `${scalar} ${name}`, () => dataOf(mesh, attribute));
      gl.enableVertexAttribArray(location);
      if (scalar === 'float') gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
      else gl.vertexAttribIPointer(location, size, scalar === 'sint' ? gl.INT : gl.UNSIGNED_INT, 0, 0);
    }
    return resources.keep(mesh, attributeKey, geometry, this.deleteGeometry);
  }
}
