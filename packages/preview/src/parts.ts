/** What the preview's server tells its page. Each part is replaced on its own, so a fault leaves the last build in place. */

import type { JSONDocument } from '@gltf-transform/core';
import type { Report } from '@mordant/analysis';
import type { ModelName } from '@mordant/evaluator';
import type { WebCode } from '@mordant/export';
import type { Mesh } from '@mordant/format';
import type { Texels } from '@mordant/runtime';

export interface SceneData {
  readonly mesh?: Mesh | ModelName | undefined;
  readonly textures: Readonly<Record<string, Texels>>;
  readonly uniforms?: Readonly<Record<string, object>> | undefined;
  readonly params?: object | undefined;
}

export interface Parts {
  readonly title: string;
  readonly studio: {
    readonly code: WebCode;
    readonly textures: Readonly<Record<string, Texels>>;
    readonly environmentMaxLevel: number;
  };
  /** The last one in which every variant compiled. */
  readonly build: { readonly code: WebCode; readonly report: Report };
  readonly faults: readonly string[];
  /** The same shaders, showing where they compute NaN. */
  readonly nan: WebCode;
  readonly costs: { readonly report: Report; readonly warnings: readonly string[] };
  /** By shader. */
  readonly scenes: Readonly<Record<string, SceneData>>;
  /** The files that the materials' own presets name. */
  readonly presetImages: readonly {
    readonly shader: string;
    readonly path: string;
    readonly bytes: Uint8Array<ArrayBuffer>;
  }[];
  readonly model: { readonly name: string; readonly document: JSONDocument };
}

export interface EncodedPart {
  readonly name: keyof Parts;
  readonly text: string;
}

const ARRAYS = {
  Uint8Array,
  Uint8ClampedArray,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  Float32Array,
  Float64Array,
};

/** Few enough to be a function's arguments. */
const CHUNK = 0x4000;

/** JSON, with typed arrays in base 64. */
export function encodePart<Name extends keyof Parts>(name: Name, part: Parts[Name]): EncodedPart {
  const text = JSON.stringify(part, function (this: Record<string, unknown>, key, value: unknown) {
    // By now a Node buffer has made a list of itself, and a `Color` of three.js a number.
    const original = this[key];
    if (typeof value === 'number' && Object(original).isColor) return { ...(original as object) };
    if (!ArrayBuffer.isView(original)) return value;
    const bytes = new Uint8Array(original.buffer, original.byteOffset, original.byteLength);
    const chunks = Array.from({ length: Math.ceil(bytes.length / CHUNK) }, (_, index) =>
      String.fromCharCode(...bytes.subarray(index * CHUNK, (index + 1) * CHUNK)),
    );
    return { $array: (original as Uint8Array)[Symbol.toStringTag], base64: btoa(chunks.join('')) };
  });
  return { name, text };
}

export const decodePart = (text: string): unknown =>
  JSON.parse(text, (_, value: { $array?: keyof typeof ARRAYS; base64: string } | null) => {
    if (value?.$array === undefined) return value;
    const binary = atob(value.base64);
    const bytes = new Uint8Array(binary.length).map((__, index) => binary.charCodeAt(index));
    return new ARRAYS[value.$array](bytes.buffer);
  });
