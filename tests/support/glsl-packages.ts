/** The shaders of three packages on npm, each completed as its own documentation says. */

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';

const require = createRequire(import.meta.url);

export const SIZE = 24;

export const OPENING = `precision highp float;\n`;
const main = (color) => `\nvoid main() {\n  vec2 at = gl_FragCoord.xy / ${SIZE}.0;\n  gl_FragColor = ${color};\n}\n`;

/** Smooth and tiling, and different in each channel, so that a wrong coordinate shows and a rounded one does not. */
function waves(phase) {
  const texel = (index) => {
    const [x, y, channel] = [(index >> 2) % 16, index >> 6, index % 4];
    const angle = (Math.PI / 8) * [x, y, x + y, x - y][channel];
    return channel === 3 ? 255 : Math.round(128 + 100 * Math.sin(angle + phase + channel));
  };
  return { width: 16, height: 16, levels: [Uint8Array.from({ length: 1024 }, (_, index) => texel(index))] };
}

function transitions() {
  const host = `uniform sampler2D from, to;
uniform float progress, ratio;
vec4 getFromColor(vec2 uv) { return texture2D(from, uv); }
vec4 getToColor(vec2 uv) { return texture2D(to, uv); }
`;
  return require('gl-transitions').map(({ name, glsl, defaultParams }) => {
    const own = Object.entries(defaultParams).map(([key, value]) => [key, [value].flat().map(Number)]);
    const images = [...glsl.matchAll(/uniform sampler2D (\w+)/g)].map(([, key]) => [key, waves(4)]);
    return {
      name: `gl-transitions ${name}`,
      fragment: OPENING + host + glsl + main('transition(at)'),
      uniforms: [0.31, 0.68].map((progress) => ({ ...Object.fromEntries(own), progress: [progress], ratio: [1.25] })),
      textures: { from: waves(0), to: waves(2), ...Object.fromEntries(images) },
    };
  });
}

/** A file of a glslify package, after those that it requires. */
function bundle(file, seen = new Set()) {
  if (seen.has(file)) return '';
  seen.add(file);
  const text = readFileSync(file, 'utf8');
  const required = [...text.matchAll(/require\((.+?)\)/g)].map(([, path]) =>
    bundle(join(dirname(file), `${path}.glsl`), seen),
  );
  return [...required, text].join('\n');
}

/** `colorOf` is given the exported function's name and the parameters of its last overload. */
function modulesOf(name, colorOf) {
  const folder = dirname(require.resolve(`${name}/package.json`));
  return globSync('**/*.glsl', { cwd: folder })
    .toSorted()
    .map((file) => {
      const library = bundle(join(folder, file));
      const [, exported] = [...library.matchAll(/export\((\w+)\)/g)].at(-1);
      const [, parameters] = [...library.matchAll(new RegExp(`(?:float|vec3) ${exported}\\s*\\((.*?)\\)`, 'g'))].at(-1);
      return {
        name: `${name} ${file}`,
        library,
        exported,
        fragment: OPENING + library + main(colorOf(exported, parameters)),
        uniforms: [{}],
        textures: {},
      };
    });
}

function noiseColor(name, parameters) {
  const [size] = /\d/.exec(parameters);
  const period = parameters.includes(',') ? `, vec${size}(3.0)` : '';
  return `vec4(vec3(0.5 + 0.4 * ${name}(vec${size}(vec4(7.0 * at - 3.1, 1.3 + at.x, 0.4 - at.y))${period})), 1.0)`;
}

function blendColor(name, parameters) {
  const mode = parameters.includes('int') ? '1 + int(at.y * 25.0), ' : '';
  return `vec4(${name}(${mode}vec3(at, 0.3), vec3(0.93 - 0.9 * at.y, 0.6, at.x)${parameters.includes('float') ? ', 0.8' : ''}), 1.0)`;
}

export const PACKAGE_SHADERS = [
  ...transitions(),
  ...modulesOf('glsl-noise', noiseColor),
  ...modulesOf('glsl-blend', blendColor),
];

/** The bytes of a block, as a host would fill it from the layout that Mordant describes. */
export function bytesOf({ byteLength, members }, uniforms) {
  const bytes = new Uint8Array(byteLength);
  for (const { name, type, offset } of members)
    new (/[iu]32/.test(type) ? Int32Array : Float32Array)(bytes.buffer, offset).set(uniforms[name] ?? []);
  return bytes;
}
