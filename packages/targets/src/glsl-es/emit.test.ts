import { program, texture2d, vec2, vec4 } from 'mordant';
import { expect, test } from 'vitest';
import { bundleOf } from '../../../../tests/support/shaders.js';

test('an attribute keeps a name that a texture shares, and the manifest has the name that the texture gets', async () => {
  const map = texture2d('normal');
  const shader = program('test', {
    attributes: { normal: vec2 },
    vertex: ({ attributes }) => ({ position: vec4(attributes.normal, 0, 1) }),
    fragment: ({ fragCoord }) => map.sample(fragCoord.xy),
  });
  const { manifest, files } = await bundleOf(shader, 'glsl-es');
  const [{ stages, textures }] = manifest.shaders[0].variants[0].passes;
  expect(files.get(stages.vertex.file)).toContain('in vec2 normal;');
  expect(files.get(stages.fragment.file)).toContain(`sampler2D ${textures[0].identifier};`);
});
