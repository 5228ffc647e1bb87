/** In three.js too, `uv`, `fragCoord` and every texture start at the top left. No picture here is symmetric. */

import { bake, base, dFdy, effect, fn, ivec2, material, sign, sin, texture2d, vec2, vec3, vec4 } from 'mordant';
import { overlays, pbr, unlit } from 'mordant/materials';
import { threeEngine } from 'mordant/three';
import { describe, expect, test } from 'vitest';
import { difference, keep, pixelOf, useThreePage } from '../support/three/rig.js';

const engine = threeEngine({ shadows: 0, pointShadows: 0 });
const picture = texture2d('picture', { mipmap: 'none', wrap: 'clamp-to-edge' });
const baseColor = texture2d('baseColor', { colorSpace: 'linear' });

const showing = (name, pick, options = [[]]) =>
  material(name, {
    engine,
    options,
    base: base(name, { surface: () => ({}), passes: { main: { fragment: (pixel) => vec4(pick(pixel), 1) } } }),
  });

const onScreen = ({ geometry, viewport }) => geometry.fragCoord.xy.div(viewport());
const lookUp = fn('lookUp', { params: { at: vec2 }, returns: vec3, body: ({ at }) => picture.sample(at).rgb });

/** Each must show its texture as the image looks. */
const READS = {
  sample: (pixel) => picture.sample(onScreen(pixel)).rgb,
  rippled: (pixel) => lookUp({ at: onScreen(pixel).add(sin(pixel.uv).mul(0.01)) }),
  gradient: (pixel) => picture.sampleGrad(onScreen(pixel), vec2(0.01, 0), vec2(0, 0.01)).rgb,
  fetch: (pixel) => picture.fetch(ivec2(onScreen(pixel).mul(vec2(picture.size())))).rgb,
  // The images have 8 rows.
  offset: (pixel) => picture.sample(onScreen(pixel).sub(vec2(0, 0.5)).add(vec2(0, 0.125)), { offset: [0, 3] }).rgb,
  world: ({ geometry }) => picture.sample(geometry.position.xy.mul(vec2(0.5, -0.5)).add(0.5)).rgb,
};

const stripes = bake('stripes', { width: 4, texel: ({ uv }) => vec4(uv, 0, 1) });
const behind = effect('behind', {
  apply({ surface, ...pixel }) {
    surface.albedo = surface.albedo.mul(READS.sample(pixel));
  },
});

const inPage = useThreePage({
  main: [
    ...Object.entries(READS).map(([name, read]) => showing(name, read)),
    showing('uv', ({ uv, geometry }) => vec3(uv, geometry.uv2.y)),
    showing('coordinates', (pixel) => vec3(onScreen(pixel), sign(dFdy(pixel.geometry.position.y)).neg())),
    showing('map', ({ uv }) => lookUp({ at: uv })),
    showing('parallax', ({ uv, view }) => lookUp({ at: uv.add(view.xy.mul(0.1)) })),
    showing('tiled', ({ uv }) => baseColor.sample(uv.mul(2)).rgb),
    showing('baked', ({ uv }) => stripes.texture.sample(uv).rgb),
    showing('normal', ({ geometry }) => geometry.normal.mul(0.5).add(0.5), [[], ['skinning'], ['instancing']]),
    showing('tangent', ({ geometry }) => geometry.tangent.xyz.mul(0.5).add(0.5), [[], ['morphing']]),
    material('glass', { engine, base: unlit({ baseColor }), effects: [behind] }),
    material('mapped', { engine, base: pbr({ normal: texture2d('bump') }) }),
    material('overlaid', { engine, base: pbr(), effects: [overlays({ layers: { bump: { target: 'normal' } } })] }),
  ],
});

const CORNERS = [0.2, 0.8].flatMap((y) => [0.2, 0.8].map((x) => [x, y]));
const cornersOf = (drawn) => CORNERS.map(([x, y]) => pixelOf(drawn, x, y).slice(0, 3));
const about = (rows) => rows.map((row) => row.map((byte) => expect.closeTo(byte, -0.7)));

const QUARTERS = [
  [200, 40, 40],
  [40, 200, 40],
  [40, 40, 200],
  [200, 200, 40],
];

describe.each(['canvas', 'target'])('drawn to a %s', (destination) => {
  test.each(Object.keys(READS))(
    'the read `%s` sees every kind of texture upright, on both kinds of mesh',
    async (name) => {
      const { pictures, errors } = await inPage(
        async (shader, to) => {
          const drawn = {};
          for (const [kind, texture] of Object.entries(await rig.uprightTextures())) {
            for (const geometry of ['plane', 'gltf']) {
              const view = rig.poster(await rig.create(shader), geometry);
              view.mesh.material.setTexture('picture', texture);
              drawn[`${kind} on ${geometry}`] = rig.drawTo(to, view);
            }
          }
          return { pictures: drawn, errors: rig.errors };
        },
        name,
        destination,
      );
      await keep(`${name} to ${destination}`, Object.values(pictures));
      expect([errors, Object.keys(pictures).length]).toEqual([[], 12]);
      for (const [kind, drawn] of Object.entries(pictures)) expect(cornersOf(drawn), kind).toEqual(about(QUARTERS));
    },
  );

  test('uv starts at the top left of a geometry of three.js, of a glTF, and of a model with flipped maps', async () => {
    const pictures = await inPage(async (to) => {
      const views = await Promise.all(['plane', 'gltf'].map(async (kind) => rig.poster(await rig.create('uv'), kind)));
      const loaded = rig.poster(await rig.create('glass'), 'loaded');
      loaded.mesh.material.setTexture('baseColor', rig.textureOf(8, rig.quarters));
      rig.renderer.outputColorSpace = rig.three.LinearSRGBColorSpace;
      return [...views, loaded].map((view) => rig.drawTo(to, view));
    }, destination);
    const expected = about(CORNERS.map(([x, y]) => [255 * x, 255 * y, 255 * y]));
    expect(pictures.map(cornersOf)).toEqual([expected, expected, about(QUARTERS)]);
  });

  test('fragCoord and derivatives run down the viewport, also where that is a part of the target', async () => {
    const drawn = await inPage(
      async (to) => rig.drawTo(to, rig.poster(await rig.create('coordinates')), [64, 16, 32, 64]),
      destination,
    );
    const inViewport = CORNERS.map(([x, y]) => pixelOf(drawn, (64 + 32 * x) / 128, (48 + 64 * y) / 128).slice(0, 3));
    expect(inViewport).toEqual(
      about([
        [52, 50, 255],
        [203, 50, 255],
        [52, 205, 255],
        [203, 205, 255],
      ]),
    );
  });
});

test('a map of every kind lies as it does on a material of three.js', async () => {
  const pairs = await inPage(async () => {
    const { three } = rig;
    rig.renderer.outputColorSpace = three.LinearSRGBColorSpace;
    const drawn = [];
    for (const map of Object.values(await rig.uprightTextures())) {
      for (const geometry of ['plane', 'gltf', 'loaded']) {
        const ours = await rig.create('map');
        ours.setTexture('picture', map);
        drawn.push([ours, new three.MeshBasicMaterial({ map })].map((each) => rig.draw(rig.poster(each, geometry))));
      }
    }
    return drawn;
  });
  expect(pairs).toHaveLength(18);
  for (const [ours, theirs] of pairs) expect(cornersOf(ours)).toEqual(about(cornersOf(theirs)));
});

test('a flipped image that is read with parallax lies upright on a model that was loaded with it', async () => {
  const drawn = await inPage(async () => {
    const view = rig.poster(await rig.create('parallax'), 'loaded');
    view.mesh.material.setTexture('picture', rig.textureOf(8, rig.quarters));
    return rig.draw(view);
  });
  expect(cornersOf(drawn)).toEqual(about(QUARTERS));
});

test("a glTF's map keeps its place and its repeat beside a render target that is read on the screen", async () => {
  const { drawn, errors } = await inPage(async () => {
    rig.renderer.outputColorSpace = rig.three.LinearSRGBColorSpace;
    const view = rig.poster(await rig.create('glass'), 'gltf');
    const map = rig.textureOf(64, (_, v) => (v < 0.25 ? [255, 255, 255] : [0, 0, 0]), { flipY: false });
    map.repeat.set(1, 0.5);
    view.mesh.material.setTexture('baseColor', map);
    view.mesh.material.setTexture('picture', (await rig.uprightTextures()).target);
    return { drawn: rig.draw(view), errors: rig.errors };
  });
  expect([errors, cornersOf(drawn)]).toEqual([[], about([...QUARTERS.slice(0, 2), [0, 0, 0], [0, 0, 0]])]);
});

test("an overlay's normals tilt the way that a base's do", async () => {
  const [mapped, overlaid, level] = await inPage(async () => {
    const drawWith = async (name, texel) => {
      const view = rig.poster(await rig.create(name));
      view.mesh.geometry.computeTangents();
      view.mesh.material.setTexture(
        'bump',
        rig.textureOf(4, () => texel),
      );
      view.scene.add(rig.placed(new rig.three.DirectionalLight(), 0, 3, 1));
      return rig.draw(view);
    };
    const up = [128, 210, 225];
    return [await drawWith('mapped', up), await drawWith('overlaid', up), await drawWith('mapped', [128, 128, 255])];
  });
  expect(difference(mapped, overlaid).most).toBeLessThanOrEqual(1);
  expect(pixelOf(mapped)[0]).toBeGreaterThan(pixelOf(level)[0] + 30);
});

test('a render target repeats where the shader declares that, and keeps its own settings', async () => {
  const [ours, theirs] = await inPage(async () => {
    rig.renderer.outputColorSpace = rig.three.LinearSRGBColorSpace;
    const { target } = await rig.uprightTextures();
    const view = rig.poster(await rig.create('tiled'));
    view.mesh.material.setTexture('baseColor', target);
    const tiled = rig.draw(view);
    target.repeat.set(2, 2);
    return [tiled, rig.draw(rig.poster(new rig.three.MeshBasicMaterial({ map: target })))];
  });
  expect([ours, theirs].map((drawn) => pixelOf(drawn, 0.62, 0.37).slice(0, 3))).toEqual(
    about([QUARTERS[2], QUARTERS[1]]),
  );
});

test('a material is not drawn, and says so, until it has the bake that it reads', async () => {
  const { pictures, errors } = await inPage(async () => {
    const view = rig.poster(await rig.create('baked'));
    const before = rig.draw(view);
    view.mesh.material.setTexture('stripes', (await rig.uprightTextures()).data);
    return { pictures: [before, rig.draw(view)], errors: rig.errors };
  });
  expect(errors).toEqual([expect.stringContaining('baked is not drawn until it has the bake stripes')]);
  expect(pictures.map(cornersOf)).toEqual([about(QUARTERS.map(() => [0, 0, 0])), about(QUARTERS)]);
});

describe('directions', () => {
  const encoded = (...vector) =>
    vector.map((component) => expect.closeTo(127.5 + (127.5 * component) / Math.hypot(...vector), -0.5));

  test('a zero normal faces the eye, and what is scaled flat or has no skin weights keeps its own', async () => {
    const pictures = await inPage(async () => {
      const { three } = rig;
      const shown = await rig.create('normal');
      const [zero, flat, instanced, skinned] = [0, 1, 2, 3].map(() => rig.poster(shown));
      const wear = (view, mesh) => (view.scene.clear().add(Object.assign(mesh, { frustumCulled: false })), mesh);
      zero.mesh.geometry.attributes.normal.array.fill(0);
      flat.mesh.scale.z = 0;
      wear(instanced, new three.InstancedMesh(instanced.mesh.geometry, shown, 1)).setMatrixAt(
        0,
        new three.Matrix4().makeScale(1, 1, 0),
      );
      for (const name of ['skinIndex', 'skinWeight'])
        skinned.mesh.geometry.setAttribute(name, new three.Float32BufferAttribute(new Float32Array(16), 4));
      wear(skinned, new three.SkinnedMesh(skinned.mesh.geometry, shown)).bind(new three.Skeleton([new three.Bone()]));
      return [zero, flat, instanced, skinned].map(
        (view) => ((view.camera.rotation.y = Math.atan(0.75)), rig.draw(view)),
      );
    });
    const forward = encoded(0, 0, 1);
    expect(pictures.map((drawn) => pixelOf(drawn).slice(0, 3))).toEqual([encoded(3, 0, 4), forward, forward, forward]);
  });

  test("a tangent takes a morph target's own, and otherwise turns with the normal", async () => {
    const pictures = await inPage(async () => {
      const shown = await rig.create('tangent');
      const everywhere = (...vector) => [
        new rig.three.Float32BufferAttribute(
          [0, 1, 2, 3].flatMap(() => vector),
          3,
        ),
      ];
      const changes = [{ tangent: everywhere(-1, 2, 0) }, { normal: everywhere(2, 0, -2) }];
      return [...changes, changes[0]].map((change) => {
        const view = rig.poster(shown);
        view.mesh.geometry.computeTangents();
        Object.assign(view.mesh.geometry, {
          morphTargetsRelative: true,
          morphAttributes: { position: everywhere(0, 0, 0), ...change },
        });
        view.mesh.morphTargetInfluences = [0.5];
        return rig.draw(view);
      });
    });
    expect(pictures.map((drawn) => pixelOf(drawn).slice(0, 3))).toEqual([
      encoded(1, 2, 0),
      encoded(0, 0, -1),
      encoded(1, 2, 0),
    ]);
  });
});
