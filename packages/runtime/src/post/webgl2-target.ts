import { targetOfFormat, type OutputTarget } from './output.js';

const PLAIN = /* @__PURE__ */ targetOfFormat('rgba8unorm');
const SRGB = /* @__PURE__ */ targetOfFormat('rgba8unorm-srgb');

/** Finds out what the bound framebuffer holds. Asking for a format waits for the GPU, so each attachment is asked once. */
export class TargetFinder {
  /** By texture or renderbuffer, or by the framebuffer itself where that hides them, as WebXR's does. */
  readonly #known = new WeakMap<object, OutputTarget>();

  constructor(readonly gl: WebGL2RenderingContext) {}

  targetOf(framebuffer: WebGLFramebuffer | null): OutputTarget {
    const { gl } = this;
    const known = this.#known;
    // A canvas shows encoded values, even one that holds floats.
    if (!framebuffer) return Reflect.get(gl, 'drawingBufferFormat') === gl.SRGB8_ALPHA8 ? SRGB : PLAIN;
    if (known.has(framebuffer)) return PLAIN;
    const attached = this.#ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) as object | null;
    const key = attached ?? framebuffer;
    if (!known.has(key)) known.set(key, attached ? this.#describe() : PLAIN);
    return known.get(key)!;
  }

  #describe(): OutputTarget {
    const { gl } = this;
    const sizes = (['RED', 'GREEN', 'BLUE', 'ALPHA'] as const).map((channel) =>
      this.#ask(gl[`FRAMEBUFFER_ATTACHMENT_${channel}_SIZE`]),
    );
    const isSrgb = this.#ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB;
    const isFloat = this.#ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) === gl.FLOAT;
    return { channels: sizes.filter(Boolean).length, kind: isSrgb ? 'srgb' : isFloat ? 'float' : 'unorm' };
  }

  #ask(parameter: number): unknown {
    return this.gl.getFramebufferAttachmentParameter(this.gl.FRAMEBUFFER, this.gl.COLOR_ATTACHMENT0, parameter);
  }
}
