/** What an effect can ask of three.js: its spaces, the scene behind it, and blocks that the app fills. */

import {
  base,
  depthTexture2d,
  effect,
  f32,
  i32,
  integerTexture2d,
  ivec2,
  material,
  texture2d,
  u32,
  uniformBlock,
  vec2,
  vec3,
  vec4,
} from 'mordant';
import { pbr, unlit } from 'mordant/materials';
import { threeEngine } from 'mordant/three';
import { describe, expect, test } from 'vitest';
import reed from '../../examples/three/weather.js';
import { waterOn } from '../../examples/water/water.js';
import { difference, keep, pixelOf, useThreePage } from '../support/three/rig.js';

const engine = threeEngine({ shadows: 0, pointShadows: 0, scene: true });
const options = [[], ['skinning'], ['instancing']];

const showing = (name, pick, rest = {}) =>
  material(name, {
    engine,
    base: base(name, { surface: () => ({}), passes: { main: { fragment: (pixel) => vec4(pick(pixel), 1) } } }),
    ...rest,
  });

const weather = uniformBlock('Weather', { fields: { sky: vec3, wind: f32 } });
const later = uniformBlock('Weather', { fields: { rain: f32, wind: f32, sky: vec3 } });
const blown = effect('blown', {
  vertex({ vertex }) {
    vertex.position = vertex.position.add(vec3(weather.wind, 0, 0));
  },
});

const [ids, offsets] = [integerTexture2d('ids', { type: u32 }), integerTexture2d('offsets', { type: i32 })];
const [depths, tiles] = [depthTexture2d('depths'), texture2d('tiles')];

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

const inPage = useThreePage({
  main: [
    material('glass', {
      engine,
      base: base('clear', { surface: () => ({}), unlit: ({ sceneColor }) => sceneColor() }),
    }),
    showing('light', ({ sceneColor }) => sceneColor().div(10)),
    showing('depths', ({ sceneDepth, viewDepth }) => vec3(sceneDepth(), viewDepth(), 0).div(10)),
    showing('origin', ({ modelMatrix }) => modelMatrix().at(3).xyz, { options }),
    showing('object', ({ geometry }) => geometry.objectPosition.mul(0.5).add(0.5), { options }),
    showing('integers', ({ screenUv }) => {
      const texel = ivec2(screenUv() * 2);
      return vec3(f32(ids.fetch(texel).x), -f32(offsets.fetch(texel).x), f32(tiles.levels())) / 255;
    }),
    showing('raw', ({ screenUv }) =>
      vec3(depths.sample(screenUv()), depths.fetch(ivec2(screenUv() * vec2(depths.size()))), 0),
    ),
    showing('sky', () => weather.sky),
    waterOn(engine),
    material('costume', {
      engine,
      base: unlit({ baseColor }),
      presets: { festival: { unlit: { color: '#ff0000' }, $textures: { baseColor: 'festival.png' } } },
    }),
    showing('dusk', () => weather.sky.mul(0.5)),
    material('tree', { engine, base: pbr({ castsShadow: true }), effects: [blown] }),
    material('plain', {
      engine: threeEngine(),
      base: pbr({ castsShadow: true }),
      tiers: { high: {}, low: { engine: threeEngine({ shadows: 0, pointShadows: 0 }) } },
    }),
  ],
  manual: [reed],
  beyond: [showing('gathered', ({ uv }) => tiles.gather(uv).rgb, { platforms: ['gles31'] })],
  later: [showing('sky', () => later.sky.add(later.rain))],
});

const about = (bytes) => bytes.map((byte) => expect.closeTo(byte, -0.7));
const rgbOf = (...place) => pixelOf(...place).slice(0, 3);

/** It runs in the page. A pane 2 from the camera fills the view, before a red wall at 4 above and a blue one at 8 below. */
async function panes(name, kind = 'perspective') {
  const { three, placed } = rig;
  const square = (paint, ...place) => placed(new three.Mesh(new three.PlaneGeometry(20, 20), paint), ...place);
  const wall = (color, ...place) => square(new three.MeshBasicMaterial({ color: new three.Color(...color) }), ...place);
  const pane = square(await rig.create(name), 0, 0, -1);
  const camera =
    kind === 'perspective'
      ? new three.PerspectiveCamera(60, 1, 0.5, 20)
      : new three.OrthographicCamera(-1, 1, 1, -1, 1, 9.5);
  const scene = new three.Scene().add(pane, wall([4, 0.2, 0.1], 0, 10, -3), wall([0.1, 0.3, 0.6], 0, -10, -7));
  return { scene, camera: placed(camera, 0, 0, 1), pane };
}

describe.each(['canvas', 'target'])('drawn to a %s', (destination) => {
  test('a pane that shows the scene cannot be seen, though the picture is tone-mapped and encoded', async () => {
    const { pictures, errors } = await inPage(
      async (make, to) => {
        rig.renderer.toneMapping = rig.three.ACESFilmicToneMapping;
        const view = await make('glass');
        const drawn = [true, false].map(
          (visible) => ((view.pane.visible = visible), rig.drawTo(to, view, [8, 24, 96, 64])),
        );
        return { pictures: drawn, errors: rig.errors };
      },
      panes,
      destination,
    );
    await keep(`pane on ${destination}`, pictures);
    expect(rgbOf(pictures[0], 0.5, 0.4)[0]).toBe(255);
    expect([difference(...pictures).most <= 1, errors]).toEqual([true, []]);
  });

  test.each(['perspective', 'orthographic'])('depths are distances under a %s camera', async (kind) => {
    const picture = await inPage(
      async (make, to, own) => rig.drawTo(to, await make('depths', own)),
      panes,
      destination,
      kind,
    );
    expect([rgbOf(picture, 0.2, 0.2), rgbOf(picture, 0.7, 0.8)]).toEqual([about([102, 51, 0]), about([204, 51, 0])]);
  });
});

test('light above 1 is kept, and what is transparent is left out', async () => {
  const picture = await inPage(async (make) => {
    const view = await make('light');
    const mist = view.pane.clone().translateZ(-1);
    mist.material = new rig.three.MeshBasicMaterial({ transparent: true, opacity: 0.5 });
    view.scene.add(mist);
    return rig.draw(view);
  }, panes);
  expect(rgbOf(picture, 0.5, 0.2)).toEqual(about([102, 5, 3]));
});

test("a pane shows through three.js's own transmission, which is left out of the pane's scene", async () => {
  const { pictures, errors } = await inPage(async (make) => {
    const view = await make('glass');
    const lens = new rig.three.Mesh(
      view.pane.geometry,
      new rig.three.MeshPhysicalMaterial({ transmission: 1, roughness: 0, color: '#80ff80' }),
    );
    view.scene.add(lens);
    return {
      pictures: [true, false].map((visible) => ((view.pane.visible = visible), rig.draw(view))),
      errors: rig.errors,
    };
  }, panes);
  expect([difference(...pictures).most, errors]).toEqual([0, []]);
});

test('the scene is drawn once more for all the panes, at one time, and a still frame makes nothing', async () => {
  const result = await inPage(async (make) => {
    const view = await make('glass');
    const twin = view.pane.clone();
    view.scene.add(twin);
    let times = 0;
    Object.defineProperty(rig.clock, 'seconds', { get: () => (times++, 0), configurable: true });
    rig.draw(view);
    times = 0;
    const counts = await rig.countCalls(['drawElements', 'createTexture', 'createBuffer', 'bufferData'], () =>
      rig.draw(view),
    );
    const { calls } = rig.renderer.info.render;
    const timesRead = times;
    Object.defineProperty(rig.clock, 'seconds', { value: 0, writable: true });
    view.pane.visible = twin.visible = false;
    return { ...counts, calls, timesRead, without: await rig.countCalls(['drawElements'], () => rig.draw(view)) };
  }, panes);
  expect(result).toEqual({
    drawElements: 6,
    calls: 6,
    timesRead: 1,
    createTexture: 0,
    createBuffer: 0,
    bufferData: 0,
    without: { drawElements: 2 },
  });
});

test('each eye of an ArrayCamera has its own scene and viewport', async () => {
  const picture = await inPage(async (make) => {
    const { scene, camera } = await make('depths');
    const eyes = [0, 1].map((side) => {
      const eye = Object.assign(camera.clone().translateZ(side), {
        viewport: new rig.three.Vector4(64 * side, 64 * side, 64, 64),
      });
      eye.updateMatrixWorld();
      return eye;
    });
    const both = rig.placed(new rig.three.ArrayCamera(eyes), 0, 0, 2);
    return rig.draw({ scene, camera: both });
  }, panes);
  expect([
    rgbOf(picture, 0.2, 0.6),
    rgbOf(picture, 0.2, 0.9),
    rgbOf(picture, 0.7, 0.1),
    rgbOf(picture, 0.7, 0.4),
  ]).toEqual(
    [
      [102, 51, 0],
      [204, 51, 0],
      [128, 77, 0],
      [230, 77, 0],
    ].map(about),
  );
});

test('an app can draw the scene itself, and the pane stays out of its target', async () => {
  const { picture, draws, refusal } = await inPage(async (make) => {
    const { three, runtime } = rig;
    const view = await make('depths');
    const target = new three.WebGLRenderTarget(32, 32, { depthTexture: new three.DepthTexture(32, 32) });
    runtime.setSceneTarget(target);
    rig.draw({ ...view, target });
    const result = { draws: await rig.countCalls(['drawElements'], () => (view.picture = rig.draw(view))) };
    try {
      runtime.setSceneTarget(new three.WebGLRenderTarget());
    } catch ({ message }) {
      result.refusal = message;
    }
    return { ...result, picture: view.picture };
  }, panes);
  expect([rgbOf(picture, 0.5, 0.2), rgbOf(picture, 0.5, 0.8)]).toEqual([about([102, 51, 0]), about([204, 51, 0])]);
  expect([draws, refusal]).toEqual([{ drawElements: 3 }, expect.stringContaining('depthTexture')]);
});

test.each([
  ['plain', [51, 102, 0], [102, 77, 128]],
  ['skinned', [51, 102, 0], [77, 77, 128]],
  ['instanced', [102, 102, 0], [77, 77, 128]],
])('a %s mesh has its model matrix, and its own space', async (kind, origin, point) => {
  const pictures = await inPage(async (own) => {
    const { three } = rig;
    const drawn = [];
    for (const name of ['origin', 'object']) {
      const view = rig.poster(await rig.create(name));
      const { geometry, material: paint } = view.mesh;
      const mesh = new three[{ plain: 'Mesh', skinned: 'SkinnedMesh', instanced: 'InstancedMesh' }[own]](
        geometry,
        paint,
        1,
      );
      view.scene.clear().add(rig.placed(mesh, 0.2, 0.4, 0));
      if (own === 'instanced') mesh.setMatrixAt(0, new three.Matrix4().makeTranslation(0.2, 0, 0));
      if (own === 'skinned') {
        geometry.setAttribute('skinIndex', new three.Uint8BufferAttribute(new Uint8Array(16), 4));
        geometry.setAttribute('skinWeight', new three.Float32BufferAttribute(Array(16).fill(0.25), 4));
        const bone = new three.Bone();
        mesh.add(bone).bind(new three.Skeleton([bone]));
        bone.position.x = 0.2;
      }
      drawn.push(rig.draw(view));
    }
    return drawn;
  }, kind);
  expect(pictures.map((picture) => rgbOf(picture))).toEqual([about(origin), about(point)]);
});

describe('a block that the app fills', () => {
  test('serves every material, and is uploaded only when it changes', async () => {
    const { pictures, counts, errors } = await inPage(async () => {
      const views = [rig.poster(await rig.create('sky')), rig.poster(await rig.create('dusk'))];
      const block = rig.runtime.block(views[0].mesh.material, 'Weather');
      const frame = (sky) => (block.set({ sky }), rig.draw(views[0]));
      frame([0, 0, 0]);
      const uploads = [];
      for (const sky of [
        [0, 0, 0],
        [0.2, 0.4, 0.8],
      ])
        uploads.push(await rig.countCalls(['bufferData', 'createBuffer'], () => frame(sky)));
      return { pictures: views.map(rig.draw), counts: uploads, errors: rig.errors };
    });
    expect(pictures.map((picture) => rgbOf(picture))).toEqual([about([51, 102, 204]), about([26, 51, 102])]);
    expect([...counts, errors]).toEqual([{ bufferData: 0, createBuffer: 0 }, { bufferData: 1, createBuffer: 0 }, []]);
  });

  test('moves the shadow too', async () => {
    const [calm, blownAway, moved] = await inPage(async () => {
      const view = await rig.stage('three');
      view.sun.castShadow = true;
      view.ball.material = await rig.create('tree');
      const block = rig.runtime.block(view.ball.material, 'Weather');
      return [
        [0, 0],
        [1, 0],
        [0, 1],
      ].map(([wind, x]) => (block.set({ wind }), (view.ball.position.x = x), rig.draw(view)));
    });
    expect(difference(blownAway, moved).mean).toBeLessThan(0.02);
    expect(difference(blownAway, calm).mean).toBeGreaterThan(3);
  });

  test('keeps its values through a new build with other fields', async () => {
    const picture = await inPage(async () => {
      const shader = rig.bundles.main.shader('sky');
      const view = rig.poster(await rig.runtime.createMaterial(shader));
      const block = rig.runtime.block(view.mesh.material, 'Weather');
      block.set({ sky: [0.2, 0.4, 0.6] });
      rig.draw(view);
      rig.updateShader(shader, rig.bundles.later.shader('sky'));
      await view.mesh.material.state.ready;
      block.set({ rain: 0.2 });
      return rig.draw(view);
    });
    expect(rgbOf(picture)).toEqual(about([102, 153, 204]));
  });

  test('says when it was never filled, is misnamed, or is declared in two ways', async () => {
    const messages = await inPage(async () => {
      const sky = await rig.create('sky');
      rig.draw(rig.poster(sky));
      const attempts = [
        () => rig.runtime.block(sky, 'ThreeView'),
        () => rig.runtime.block('Weather'),
        () => rig.runtime.createMaterial(rig.bundles.later.shader('sky')),
      ];
      const results = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
      return [...rig.errors, ...results.map(({ reason }) => reason?.message)];
    });
    expect(messages).toEqual(
      [/block Weather, which is all zeros/, /ThreeView.*Weather/, /takes a material/, /different fields/].map((text) =>
        expect.stringMatching(text),
      ),
    );
  });
});

test('a tier whose engine has no shadows receives none, and says nothing of it', async () => {
  const { pictures, errors } = await inPage(async () => {
    const view = await rig.stage('three');
    view.sun.castShadow = true;
    view.ground.material = await rig.create('plain');
    const drawn = [rig.draw(view)];
    await view.ground.material.setTier('low');
    drawn.push(rig.draw(view));
    await view.ground.material.setTier('high');
    view.ground.receiveShadow = false;
    return { pictures: [...drawn, rig.draw(view)], errors: rig.errors };
  });
  const [shaded, low, unshaded] = pictures;
  expect([difference(low, unshaded).most, difference(low, shaded).mean > 1, errors]).toEqual([0, true, []]);
});

test('integer textures are read exactly, under any filter that they were made with, and are zero until set', async () => {
  const { pictures, refusals } = await inPage(async () => {
    const { three } = rig;
    const view = rig.poster(await rig.create('integers'));
    const paint = view.mesh.material;
    const table = (data, type) =>
      Object.assign(new three.DataTexture(data, 2, 2, three.RedIntegerFormat, type), {
        magFilter: three.LinearFilter,
        needsUpdate: true,
      });
    const [unsigned, signed] = [
      table(Uint32Array.of(10, 20, 30, 40), three.UnsignedIntType),
      table(Int32Array.of(-1, -2, -3, -4), three.IntType),
    ];
    const empty = rig.draw(view);
    paint.setTexture('ids', unsigned);
    paint.setTexture('offsets', signed);
    paint.setTexture('tiles', rig.textureOf(8, rig.quarters));
    const wrong = [
      ['ids', signed],
      ['tiles', unsigned],
    ].map(async (pair) => paint.setTexture(...pair));
    return {
      pictures: [empty, rig.draw(view)],
      refusals: (await Promise.allSettled(wrong)).map(({ reason }) => reason?.message),
    };
  });
  expect([rgbOf(pictures[0]), rgbOf(pictures[1], 0.8, 0.2), rgbOf(pictures[1], 0.2, 0.8)]).toEqual([
    [0, 0, 1],
    [20, 2, 4],
    [30, 3, 4],
  ]);
  expect(refusals).toEqual([
    expect.stringMatching(/must hold unsigned.*for signed/),
    expect.stringMatching(/must hold colours/),
  ]);
});

test('a depth texture is read raw and upright, even one that compares, and is left as it was', async () => {
  const { pictures, mode } = await inPage(async (make) => {
    const { three, gl, renderer } = rig;
    const depthTexture = Object.assign(new three.DepthTexture(8, 8), {
      compareFunction: three.LessEqualCompare,
      minFilter: three.LinearFilter,
      magFilter: three.LinearFilter,
    });
    const walls = await make('sky', 'orthographic');
    walls.pane.visible = false;
    rig.draw({ ...walls, target: new three.WebGLRenderTarget(8, 8, { depthTexture }) });
    const view = rig.poster(await rig.create('raw'));
    const empty = rig.draw(view);
    view.mesh.material.setTexture('depths', depthTexture);
    const drawn = rig.draw(view);
    renderer.state.bindTexture(gl.TEXTURE_2D, Reflect.get(renderer.properties.get(depthTexture), '__webglTexture'));
    return {
      pictures: [empty, drawn],
      mode: gl.getTexParameter(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE) === gl.COMPARE_REF_TO_TEXTURE,
    };
  }, panes);
  expect([rgbOf(pictures[0]), rgbOf(pictures[1], 0.5, 0.2), rgbOf(pictures[1], 0.5, 0.8), mode]).toEqual([
    [255, 255, 0],
    about([90, 90, 0]),
    about([210, 210, 0]),
    true,
  ]);
});

test('a shader that needs more than WebGL2 is refused', async () => {
  await expect(inPage(() => rig.runtime.createMaterial(rig.bundles.beyond.shader('gathered')))).rejects.toThrow(
    'gathered needs more than the GLSL ES 3.00 of WebGL2',
  );
});

test("the manual's reed leans with the wind", async () => {
  const picture = await inPage(async () => {
    const view = rig.poster(await rig.runtime.createMaterial(rig.bundles.manual.shader('reed')));
    view.scene.add(new rig.three.AmbientLight(0xffffff, 3));
    rig.runtime.block(view.mesh.material, 'Weather').set({ wind: [0.8, 0, 0] });
    return rig.draw(view);
  });
  expect([0.1, 0.9].map((down) => rgbOf(picture, 0.1, down)[0] > 100)).toEqual([false, true]);
});

test('the water example turns a beach turquoise, and then dark', async () => {
  const { picture, errors } = await inPage(async () => {
    const { three, placed } = rig;
    const level = (paint) => new three.Mesh(new three.PlaneGeometry(30, 30, 100, 100).rotateX(-Math.PI / 2), paint);
    const [sea, beach] = [
      level(await rig.create('water')),
      level(new three.MeshStandardMaterial({ color: '#e8d8b0' })),
    ];
    sea.material.params.set({ waves: { height: 0.3 } });
    beach.rotation.x = 0.5;
    const camera = placed(new three.PerspectiveCamera(50, 1, 1, 50), 0, 12, 3.01);
    camera.lookAt(0, 0, 3);
    const lights = [placed(new three.DirectionalLight(0xffffff, 2), 3, 4, 0), new three.AmbientLight(0xffffff, 1)];
    return { picture: rig.draw({ scene: new three.Scene().add(sea, beach, ...lights), camera }), errors: rig.errors };
  });
  await keep('water', [picture]);
  const [sand, shallow, deep] = [0.1, 0.4, 0.95].map((down) => rgbOf(picture, 0.5, down));
  expect([sand[0] > sand[2], shallow[1] > 1.3 * shallow[0], deep[1] < 0.8 * shallow[1], errors]).toEqual([
    true,
    true,
    true,
    [],
  ]);
});

test('a preset sets its values and its images', async () => {
  const { picture, paths } = await inPage(async () => {
    const [costume, asked] = [await rig.create('costume'), []];
    await costume.applyPreset(
      costume.presets.festival,
      async (path) => (asked.push(path), rig.textureOf(8, rig.quarters)),
    );
    return { picture: rig.draw(rig.poster(costume)), paths: asked };
  });
  expect([rgbOf(picture, 0.2, 0.2), rgbOf(picture, 0.8, 0.2), paths]).toEqual([
    about([200, 0, 0]),
    about([40, 0, 0]),
    ['festival.png'],
  ]);
});
