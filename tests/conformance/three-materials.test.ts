/** What `mordant/three` does that no material of three.js does, and what it refuses. */

import { expect, test } from 'vitest';
import { bytesOf, difference, keep, pixelOf, useThreePage } from '../support/three/rig.js';

const inPage = useThreePage();

const countOf = (picture, isWanted) => {
  const bytes = bytesOf(picture);
  return Array.from({ length: bytes.length / 4 }, (_, index) => bytes.subarray(index * 4, index * 4 + 3)).filter(
    isWanted,
  ).length;
};

test('an outline pass draws a rim of the width that it is given, and leaves culling as it was', async () => {
  const [none, wide] = await inPage(async () => {
    const stage = await rig.stage('three');
    stage.ball.material = await rig.create('cartoon');
    stage.ground.renderOrder = 1;
    rig.casting(stage.sun).intensity = 3;
    return [0, 4].map((outlineWidth) => {
      stage.ball.material.params.set({ toon: { outlineWidth, outlineColor: '#ff00ff' } });
      return rig.draw(stage);
    });
  });
  await keep('outline', [none, wide]);
  const isInk = ([red, green, blue]) => red === 255 && green === 0 && blue === 255;
  expect(countOf(none, isInk)).toBeLessThan(10);
  // The ball's radius is 33 pixels.
  expect(countOf(wide, isInk) / (Math.PI * (37 ** 2 - 33 ** 2))).toBeCloseTo(1, 1);
  expect(pixelOf(wide)).toEqual(pixelOf(none));
  expect(pixelOf(wide, 0.1, 0.9)[2]).toBeGreaterThan(100);
});

test('the side of a toon ball that is turned from a light with a shadow has the shadow colour throughout', async () => {
  const picture = await inPage(async () => {
    const stage = await rig.stage();
    stage.ground.visible = false;
    stage.ball.material = await rig.create('cartoon');
    stage.ball.material.params.set({ toon: { outlineWidth: 0, rimStrength: 0, shadowColor: '#0000ff' } });
    Object.assign(rig.casting(stage.sun), { intensity: Math.PI }).position.set(5, 0, 0);
    return rig.draw(stage);
  });
  await keep('toon', [picture]);
  const left = Array.from({ length: 20 }, (_, step) =>
    pixelOf(picture, 0.3 + step / 110, 0.45)
      .slice(0, 3)
      .join(),
  );
  expect(new Set(left)).toEqual(new Set(['0,0,255']));
  expect(pixelOf(picture, 0.7, 0.45)).toEqual([255, 255, 255, 255]);
});

test("hair's three passes give an opaque core and a blended fringe", async () => {
  const { picture, errors } = await inPage(async () => {
    const view = rig.poster(await rig.create('wig'));
    view.mesh.geometry.computeTangents();
    const alphaAt = (u) => (u < 0.33 ? 204 : u < 0.66 ? 51 : 0);
    view.mesh.material.setTexture(
      'baseColor',
      rig.textureOf(64, (u) => [255, 0, 0, alphaAt(u)]),
    );
    view.scene.add(new rig.three.AmbientLight('#fff', Math.PI));
    rig.renderer.setClearColor('#0000ff');
    return { picture: rig.draw(view), errors: rig.errors };
  });
  await keep('hair', [picture]);
  expect(errors).toEqual([]);
  // An alpha of 0.2 is two fifths of the cutoff.
  expect([0.15, 0.5, 0.85].map((x) => pixelOf(picture, x).slice(0, 3))).toEqual([
    [255, 0, 0],
    [102, 0, 153],
    [0, 0, 255],
  ]);
});

test('a stencil for each face, a mask of channels and culled front faces apply, and end with the draw', async () => {
  const [front, back, after] = await inPage(async () => {
    const view = rig.poster(await rig.create('states'));
    const pictures = [rig.draw(view)];
    view.mesh.rotation.y = Math.PI;
    pictures.push(rig.draw(view));
    view.scene.add(
      Object.assign(rig.poster(new rig.three.MeshBasicMaterial({ color: '#123456', transparent: true })).mesh, {
        renderOrder: 1,
      }),
    );
    view.mesh.position.z = -0.5;
    return [...pictures, rig.draw(view)];
  });
  expect([front, back, after].map((picture) => pixelOf(picture).slice(0, 3))).toEqual([
    [51, 51, 51],
    [153, 255, 51],
    [0x12, 0x34, 0x56],
  ]);
});

test('the master material compiles and shows its dye, with no texture but the mask', async () => {
  const { picture, errors } = await inPage(async () => {
    const view = rig.poster(await rig.create('commercialMaster'));
    view.mesh.geometry.computeTangents();
    view.mesh.material.setTexture(
      'masks0',
      rig.textureOf(8, (u) => [u < 0.5 ? 255 : 0, 0, 0]),
    );
    view.mesh.material.params.set({ dye: { regions: [{ color: '#0000ff' }] } });
    view.scene.add(new rig.three.AmbientLight('#fff', Math.PI));
    return { picture: rig.draw(view), errors: rig.errors };
  });
  expect(errors).toEqual([]);
  const isBright = (x) => pixelOf(picture, x).map((channel) => channel > 200);
  expect([0.25, 0.75].map(isBright)).toEqual([
    [false, false, true, true],
    [true, true, true, true],
  ]);
});

test('fragCoord starts at the top left, on the canvas and in a target that is shown as a map', async () => {
  const pictures = await inPage(async () => {
    const view = rig.poster(await rig.create('coordinates'));
    const target = new rig.three.WebGLRenderTarget(32, 32);
    rig.renderer.setRenderTarget(target);
    rig.renderer.render(view.scene, view.camera);
    rig.renderer.outputColorSpace = rig.three.LinearSRGBColorSpace;
    const shown = rig.poster(await rig.create('flat'));
    shown.mesh.material.setTexture('baseColor', target.texture);
    return [rig.draw(view), rig.draw(shown)];
  });
  for (const picture of pictures) expect(pixelOf(picture, 0.25, 0.75)).toEqual([65, 192, 0, 255]);
});

test('textures of every dimension are neutral until they are set', async () => {
  const picture = await inPage(async () => rig.draw(rig.poster(await rig.create('neutrals'))));
  expect(pixelOf(picture)).toEqual([51, 102, 153, 204]);
});

test('a texture is read as declared, follows its image, and is itself left alone', async () => {
  const { pictures, settings } = await inPage(async () => {
    const view = rig.poster(await rig.create('flat'));
    view.mesh.geometry.attributes.uv.array.forEach((value, index, array) => (array[index] = 2 * value));
    // Like a loader's, it has no image at first, is clamped, and is not marked as sRGB.
    const texture = new rig.three.Texture();
    view.mesh.material.setTexture('baseColor', texture);
    const loading = rig.draw(view);
    Object.assign(texture, { image: rig.canvasOf(64, rig.quarters), needsUpdate: true });
    const loaded = rig.draw(view);
    texture.image.getContext('2d').fillRect(0, 0, 64, 64);
    texture.needsUpdate = true;
    const painted = rig.draw(view);
    view.mesh.material.setTexture('baseColor', null);
    const settings = [texture.colorSpace, texture.wrapS === rig.three.ClampToEdgeWrapping];
    return { pictures: [loading, loaded, painted, rig.draw(view)], settings };
  });
  await keep('declared', pictures);
  expect(pictures.map((picture) => pixelOf(picture, 0.62, 0.37).slice(0, 3))).toEqual([
    [255, 255, 255],
    [40, 40, 200],
    [0, 0, 0],
    [255, 255, 255],
  ]);
  expect(settings).toEqual(['', true]);
});

test('parameters reach variants that pack them differently', async () => {
  const pictures = await inPage(async () => {
    const material = await rig.create('flat');
    const view = rig.poster(material);
    view.mesh.position.z = -0.9;
    view.scene.add(rig.placed(rig.figure(material, 0), 0, -0.5, 0));
    return [{ color: '#ff0000', whenSkinned: '#00ff00' }, { whenSkinned: '#0000ff' }].map((tint) => {
      material.params.set({ tint });
      return rig.draw(view);
    });
  });
  expect(pictures.flatMap((picture) => [0.02, 0.5].map((x) => pixelOf(picture, x).slice(0, 3)))).toEqual([
    [255, 0, 0],
    [0, 255, 0],
    [255, 0, 0],
    [0, 0, 255],
  ]);
});

test('only a block that has changed is uploaded', async () => {
  const uploads = await inPage(async () => {
    const stage = await rig.stage();
    stage.ground.visible = false;
    rig.draw(stage);
    const { params } = stage.ball.material;
    const changes = [
      () => {},
      () => params.set({ pbr: { metallic: 0 } }),
      () => params.set({ pbr: { metallic: 1 } }),
      () => stage.sun.intensity++,
    ];
    const counts = [];
    for (const change of changes)
      counts.push(await rig.countCalls(['bufferData', 'bufferSubData'], () => (change(), rig.draw(stage))));
    return counts.map(({ bufferData, bufferSubData }) => bufferData + bufferSubData);
  });
  expect(uploads).toEqual([0, 0, 1, 1]);
});

test("it leaves the uniform buffers of three.js's own materials bound", async () => {
  const picture = await inPage(async () => {
    const { three } = rig;
    const block = new three.UniformsGroup().setName('Paint').add(new three.Uniform(new three.Vector4(0, 1, 0, 1)));
    const fragmentShader = 'uniform Paint { vec4 paint; }; void main() { gl_FragColor = paint; }';
    const view = rig.poster(new three.ShaderMaterial({ fragmentShader, uniformsGroups: [block] }));
    view.scene.add(rig.placed(rig.poster(await rig.create('flat')).mesh, 0, 0, -0.5));
    rig.draw(view);
    return rig.draw(view);
  });
  expect(pixelOf(picture)).toEqual([0, 255, 0, 255]);
});

test('a change of tier, a clone and a new build keep values and textures', async () => {
  const pictures = await inPage(async () => {
    const shader = rig.bundles.main.shader('flat');
    const material = await rig.runtime.createMaterial(shader, { tier: 'low' });
    material.setTexture(
      'baseColor',
      rig.textureOf(4, () => [255, 128, 0]),
    );
    material.params.set({ tint: { color: '#00ffff' } });
    const view = rig.poster(material);
    const low = rig.draw(view);
    await material.setTier('high');
    const twin = material.clone();
    const [high, cloned] = [view, rig.poster(twin)].map((each) => rig.draw(each));
    twin.params.set({ tint: { color: '#000000' } });
    rig.updateShader(shader, rig.bundles.rebuilt.shader('flat'));
    await new Promise((resolve) => setTimeout(resolve));
    return [low, high, cloned, rig.draw(view), rig.draw(rig.poster(twin))];
  });
  expect(pictures.map((picture) => pixelOf(picture).slice(0, 3))).toEqual([
    [255, 128, 0],
    [0, 128, 0],
    [0, 128, 0],
    [0, 128, 255],
    [0, 0, 255],
  ]);
});

test('it draws the same after a lost context, and frees all that it made', async () => {
  const { pictures, ...outcome } = await inPage(async () => {
    const { three } = rig;
    const renderer = new three.WebGLRenderer();
    const [gl, plainDraw] = [renderer.getContext(), renderer.renderBufferDirect];
    const alive = new Set();
    for (const kind of ['Buffer', 'Texture', 'Program']) {
      const [create, remove] = [gl[`create${kind}`].bind(gl), gl[`delete${kind}`].bind(gl)];
      gl[`create${kind}`] = () => [...alive.add(create())].at(-1);
      gl[`delete${kind}`] = (object) => (alive.delete(object), remove(object));
    }
    const shader = rig.bundles.main.shader('plain');
    const { scene, camera, mesh } = rig.poster();
    const crowd = new three.InstancedMesh(mesh.geometry, undefined, 1);
    scene.add(crowd, new three.DirectionalLight(), new three.AmbientLight());
    async function dress() {
      const runtime = await rig.createThreeRuntime(renderer);
      mesh.material = crowd.material = await runtime.createMaterial(shader);
      mesh.material.params.set({ pbr: { color: '#ff8000' } });
      mesh.material.setTexture(
        'baseColor',
        rig.textureOf(4, () => [255, 255, 255]),
      );
      return runtime;
    }
    const draw = () => (renderer.render(scene, camera), renderer.domElement.toDataURL());
    const event = (name) =>
      new Promise((resolve) => renderer.domElement.addEventListener(name, () => setTimeout(resolve)));

    const first = await dress();
    const pictures = [renderer.domElement.toDataURL(), draw()];
    await (renderer.forceContextLoss(), event('webglcontextlost'));
    await (renderer.forceContextRestore(), event('webglcontextrestored'));
    pictures.push(draw());
    first.dispose();

    // By now three.js has made what it keeps for itself, such as the geometry's buffers.
    alive.clear();
    const second = await dress();
    draw();
    mesh.material.dispose();
    pictures.push(draw());
    const kinds = () => [...new Set([...alive].map(({ constructor }) => constructor.name))].toSorted();
    const made = kinds();
    second.dispose();
    return {
      pictures,
      made,
      left: kinds(),
      isRestored: renderer.renderBufferDirect === plainDraw,
      watchers: shader.watchers.size,
    };
  });
  expect(pictures.map((picture) => picture === pictures[1])).toEqual([false, true, true, true]);
  expect(outcome).toEqual({
    made: ['WebGLBuffer', 'WebGLProgram', 'WebGLTexture'],
    left: [],
    isRestored: true,
    watchers: 0,
  });
});

test("`compile` links the program that is then drawn, and a mesh's own depth material is kept", async () => {
  const { links, pictures } = await inPage(async () => {
    const stage = await rig.stage();
    stage.ball.material = await rig.create('glass');
    rig.renderer.compile(stage.scene, stage.camera);
    const { linkProgram: links } = await rig.countCalls(['linkProgram'], () => rig.draw(stage));
    rig.casting(stage.sun);
    stage.ball.customDepthMaterial = new rig.three.MeshDepthMaterial();
    const shadowed = rig.draw(stage);
    stage.ball.castShadow = false;
    return { links, pictures: [shadowed, rig.draw(stage)] };
  });
  expect(links).toBe(0);
  expect(difference(...pictures).mean).toBeGreaterThan(1);
});

const lamps = `(count, make) => Array.from({ length: count }, () => rig.placed(make(rig.three), 1, 4, 1))`;
const adding = (count, make) => `({ scene }) => scene.add(...(${lamps})(${count}, ${make}))`;

test.each([
  ['18 directional, point and spot lights', adding(17, ({ PointLight }) => new PointLight())],
  ['5 hemisphere lights', adding(5, ({ HemisphereLight }) => new HemisphereLight())],
  ['leave out the light of a RectAreaLight', adding(1, ({ RectAreaLight }) => new RectAreaLight())],
  [
    'leave out the map of a SpotLight',
    adding(1, ({ SpotLight }) => Object.assign(new SpotLight(), { map: rig.sky() })),
  ],
  ['threeEngine({ shadows: 3 })', adding(3, ({ SpotLight }) => rig.casting(new SpotLight()))],
  ['threeEngine({ pointShadows: 2 })', adding(2, ({ PointLight }) => rig.casting(new PointLight()))],
  ['cannot read cascades', adding(1, () => rig.casting(new rig.SunLight()))],
  ['type to PCFShadowMap', ({ sun }) => (rig.casting(sun), (rig.renderer.shadowMap.type = rig.three.VSMShadowMap))],
  ['to PCFShadowMap', ({ sun }) => (rig.casting(sun), (rig.renderer.shadowMap.type = rig.three.BasicShadowMap))],
  ['glass casts no shadow', async ({ sun, ball }) => (rig.casting(sun), (ball.material = await rig.create('glass')))],
  [
    "Add ['skinning'] to the material's `options`",
    async ({ scene }) => scene.add(rig.figure(await rig.create('glass'))),
  ],
  ['needs the attribute tangent', async ({ ball }) => (ball.material = await rig.create('bumpy'))],
  ['needs the attribute normal', ({ ball }) => ball.geometry.deleteAttribute('normal')],
  ['custom tone mapping', () => (rig.renderer.toneMapping = rig.three.CustomToneMapping)],
  ['scene.environment must be a cube', ({ scene }) => (scene.environment = rig.weave())],
  ['Clipping planes do not cut plain', () => rig.renderer.clippingPlanes.push(new rig.three.Plane())],
  ['Setting side on plain has no effect', ({ ball }) => (ball.material.side = rig.three.DoubleSide)],
  [
    'baseColor is for uv1',
    ({ ball }) => ball.material.setTexture('baseColor', Object.assign(rig.weave(), { channel: 1 })),
  ],
  ['so a Points is not drawn', ({ scene, ball }) => scene.add(new rig.three.Points(ball.geometry, ball.material))],
  [
    'textures of robe differ in offset, repeat or rotation',
    async ({ ball }) => {
      ball.material = await rig.create('robe');
      ball.material.setTexture('baseColor', rig.weave());
      ball.material.setTexture('masks0', Object.assign(rig.weave(), { rotation: 1 }));
    },
  ],
])('it says once what it cannot show: %s', async (message, change) => {
  const errors = await inPage(`async () => {
    const stage = await rig.stage();
    await (${change})(stage);
    rig.draw(stage);
    rig.draw(stage);
    await null;
    return rig.errors;
  }`);
  expect(errors).toEqual([expect.stringContaining(message)]);
});

test.each([
  ['foreign was not built for three.js. Give its material `engine: threeEngine()`.', () => rig.create('foreign')],
  ['There is no tier medium. The choices are: high, low.', () => rig.create('flat', { tier: 'medium' })],
  ['There is no tier medium.', async () => (await rig.create('flat')).setTier('medium')],
  [
    'There is no texture albedo. The choices are: baseColor.',
    async () => (await rig.create('flat')).setTexture('albedo', null),
  ],
  [
    'must be 2d, but is cube',
    async () => (await rig.create('flat')).setTexture('baseColor', new rig.three.CubeTexture()),
  ],
  ['must be a Texture', async () => (await rig.create('flat')).setTexture('baseColor', new Image())],
  ['tint.colour', async () => (await rig.create('flat')).params.set({ tint: { colour: '#fff' } })],
  ['There is no option teir. The choices are: tier.', () => rig.create('flat', { teir: 'low' })],
  ['There is no option onerror.', () => rig.createThreeRuntime(rig.renderer, { onerror() {} })],
  ['needs a WebGLRenderer', () => rig.createThreeRuntime(rig.gl)],
])('a wrong call throws: %s', (message, call) => expect(inPage(call)).rejects.toThrow(message));
