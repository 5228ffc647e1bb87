import type { Uniforms } from '@mordant/format';

/** A buffer that follows some bytes. It is made on first use, so it also comes back after `dispose`. */
export class UniformBuffer {
  private buffer: WebGLBuffer | undefined;
  private version: number | undefined;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  bind(point: number, uniforms: Uniforms): void {
    const { gl } = this;
    gl.bindBufferBase(gl.UNIFORM_BUFFER, point, (this.buffer ??= gl.createBuffer()));
    if (this.version === uniforms.version) return;
    // Unlike `bufferSubData`, this need not wait for the draws that still read the old bytes.
    gl.bufferData(gl.UNIFORM_BUFFER, uniforms.bytes, gl.DYNAMIC_DRAW);
    this.version = uniforms.version;
  }

  dispose(): void {
    if (this.buffer) this.gl.deleteBuffer(this.buffer);
    this.buffer = this.version = undefined;
  }
}
