import {
  componentsOf,
  countVertices,
  scalarOf,
  SCREEN,
  SHADOW_PASS,
  type Mesh,
  type PassManifest,
} from '@mordant/format';
import type { ShaderTypes } from '../compiled-shader.js';
import type { TextureImage } from '../drawing/images.js';
import { dataOf, layoutKeyOf, type DrawOptions } from '../drawing/mesh-data.js';
import { passToDraw } from '../drawing/pass-to-draw.js';
import type { TextureUse } from '../drawing/texture-uses.js';
import { WebGl2Runtime, type WebGl2Material } from './runtime.js';
import { uploadImage } from './upload.js';

type Texture = WebGLTexture | TextureImage;

interface Geometry {
  readonly vertexArray: WebGLVertexArrayObject;
  readonly count: number;
}

/** The runtime, for an app that has no engine: it also uploads images and meshes, and draws. */
export class WebGl2Renderer extends WebGl2Runtime<Texture> {
  readonly #deleteBuffer = (buffer: WebGLBuffer): void => this.gl.deleteBuffer(buffer);
  readonly #deleteGeometry = ({ vertexArray }: Geometry): void => this.gl.deleteVertexArray(vertexArray);

  /** False while it cannot draw. It leaves all write masks open, so that `clear` works. */
  draw<Types extends ShaderTypes>(
    material: WebGl2Material<Types, Texture>,
    mesh = SCREEN,
    options?: DrawOptions<Types['passes']>,
  ): boolean {
    const { gl } = this;
    const chosen = passToDraw(material, options?.pass);
    const instances = options?.instances ?? mesh.instanceCount ?? 1;
    for (const pass of material.passes) {
      if (chosen ? pass !== chosen : pass.name === SHADOW_PASS) continue;
      const { vertexArray, count } =
        this.resources.get<Geometry>(mesh, layoutKeyOf(pass.manifest)) ?? this.#createGeometry(mesh, pass.manifest);
      this.bind(material, pass);
      gl.bindVertexArray(vertexArray);
      if (mesh.indices) gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0, instances);
      else gl.drawArraysInstanced(gl.TRIANGLES, 0, count, instances);
    }
    gl.bindVertexArray(null);
    gl.colorMask(true, true, true, true);
    gl.depthMask(true);
    gl.stencilMask(0xff);
    return material.passes.length > 0;
  }

  protected override textureOf(given: Texture, use: TextureUse): WebGLTexture {
    if (this.isNative(given)) return given;
    const { gl, resources } = this;
    return (
      resources.get(given, use.key) ??
      resources.keep(given, use.key, uploadImage(gl, given as TextureImage, use), this.deleteTexture)
    );
  }

  #createGeometry(mesh: Mesh, pass: PassManifest): Geometry {
    const { attributes } = pass;
    const { gl, resources } = this;
    const geometry = { count: countVertices(mesh, attributes), vertexArray: gl.createVertexArray() };
    const bindBuffer = (kind: number, key: string, data: () => ArrayBufferView): void => {
      const known = resources.get<WebGLBuffer>(mesh, key);
      gl.bindBuffer(kind, known ?? resources.keep(mesh, key, gl.createBuffer(), this.#deleteBuffer));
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
    return resources.keep(mesh, layoutKeyOf(pass), geometry, this.#deleteGeometry);
  }
}
