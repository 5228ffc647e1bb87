/** Each scene is drawn with `MeshStandardMaterial` and with Mordant's `pbr`. */

import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { ROOT } from '../support/project.js';
import { bytesOf, difference, keep, useThreePage } from '../support/three/rig.js';

const inPage = useThreePage();

test('undyed on a skinned mesh, casting and receiving shadows, it looks like MeshStandardMaterial', async () => {
  const pictures = await inPage(async () => {
    const { three, renderer, draw } = rig;
    renderer.setSize(256, 256, false);
    const view = rig.courtyard(renderer, 1);
    const standard = new three.MeshStandardMaterial({ map: rig.weave(), roughness: 0.6 });
    const robe = await rig.create('robe');
    robe.setTexture('baseColor', standard.map);
    // The neighbour always wears the standard material, and the model's shadow falls on it.
    const [model, neighbour] = [
      rig.placed(rig.figure(standard), -0.3, 0, 0),
      rig.placed(rig.figure(standard), 0.9, 0, -1),
    ];
    view.scene.add(model, neighbour);
    const drawWith = (changes) => (
      Object.assign(model, { material: robe, castShadow: true, receiveShadow: true }, changes),
      draw(view)
    );
    return {
      mordant: drawWith({}),
      standard: drawWith({ material: standard }),
      notReceiving: drawWith({ receiveShadow: false }),
      notCasting: drawWith({ castShadow: false }),
      outline: drawWith({ material: new three.MeshBasicMaterial({ color: '#f0f', fog: false, toneMapped: false }) }),
      errors: rig.errors,
    };
  });
  const { mordant, standard, notReceiving, notCasting, outline, errors } = pictures;
  await keep('skinned', [standard, mordant, notReceiving, notCasting]);
  const marks = bytesOf(outline);
  const isModel = (pixel) => marks[pixel * 4] === 255 && marks[pixel * 4 + 1] === 0;
  const isRest = (pixel) => !isModel(pixel);
  const [onModel, around] = [isModel, isRest].map((isCounted) => difference(mordant, standard, isCounted));
  expect(errors).toEqual([]);
  expect(onModel.mean).toBeLessThan(0.5);
  expect(onModel.most).toBeLessThanOrEqual(4);
  expect(around.mean).toBeLessThan(0.05);
  expect(difference(notReceiving, standard, isModel).mean).toBeGreaterThan(5);
  expect(difference(notCasting, standard, isRest).mean).toBeGreaterThan(2);
});

const toneMapped = (name) => [
  ({ sun }) => (sun.intensity = 6),
  `() => Object.assign(rig.renderer, { toneMapping: rig.three.${name}ToneMapping, toneMappingExposure: 0.6 })`,
];

const shadowed = ({ sun }) => Object.assign(rig.casting(sun), { intensity: 3 });

const underSky = async ({ scene, ball, make }) => {
  scene.environment = rig.filteredSky(rig.renderer);
  ball.material = await make({ metalness: 1, roughness: 0.3 });
};

const foggy = ({ scene }) => (scene.fog = new rig.three.Fog('#c06040', 2, 9));

/** The last step of each is the feature. Any before it set the scene. */
const FEATURES = {
  'a second directional light, with a target': [
    ({ scene }) => {
      const light = rig.placed(new rig.three.DirectionalLight('#ff8040', 2), -3, 1, 2);
      scene.add(light, rig.placed(light.target, 0, -2, 2));
    },
  ],
  'a point light, with its range and decay': [
    ({ scene }) => scene.add(rig.placed(new rig.three.PointLight('#40ff80', 8, 4, 1.3), 1, 1.5, 1.5)),
  ],
  'spot lights, with and without a penumbra': [
    ({ scene }) => {
      scene.add(rig.placed(new rig.three.SpotLight('#ff4040', 60, 0, 0.45, 0.6), -2, 4, 2));
      scene.add(rig.placed(new rig.three.SpotLight('#4040ff', 40, 9, 0.3, 0), 3, 3, 2));
    },
  ],
  'a sun light': [({ scene }) => scene.add(rig.placed(new rig.SunLight('#80c0ff', 2), -3, 2, 1))],
  'an ambient light': [({ scene }) => scene.add(new rig.three.AmbientLight('#8060ff', 2))],
  'a hemisphere light, also in a mirror': [
    async ({ ball, make }) => (ball.material = await make({ metalness: 1, roughness: 0.2 })),
    ({ scene }) => scene.add(rig.placed(new rig.three.HemisphereLight('#4080ff', '#ff6020', 2), 1, 2, 0)),
  ],
  'lights that are hidden, or on another layer': [
    (stage) => {
      stage.lamps = [1, 2].map(() => rig.placed(new rig.three.DirectionalLight('#ff0000', 1), 0, 3, 1));
      stage.scene.add(new rig.three.Group().add(stage.lamps[0]), stage.lamps[1]);
    },
    ({ lamps }) => {
      lamps[0].parent.visible = false;
      lamps[1].layers.set(3);
    },
  ],
  'the shadow of a directional light': [({ sun }) => (sun.intensity = 3), shadowed],
  "a shadow's intensity": [shadowed, ({ sun }) => (sun.shadow.intensity = 0.3)],
  "a shadow's radius": [shadowed, ({ ground }) => (ground.castShadow = true), ({ sun }) => (sun.shadow.radius = 16)],
  "a shadow's bias": [shadowed, ({ sun }) => (sun.shadow.bias = -0.01)],
  'a mesh that does not receive shadows': [shadowed, ({ ground }) => (ground.receiveShadow = false)],
  'a renderer whose shadows are off': [shadowed, () => (rig.renderer.shadowMap.enabled = false)],
  'the shadows of a spot and a point light beside that of the sun': [
    shadowed,
    (stage) => {
      const spot = rig.placed(new rig.three.SpotLight('#ff4040', 90, 0, 0.7, 0.3), -3, 4, -1);
      stage.lamps = [spot, rig.placed(new rig.three.PointLight('#40ff40', 50), 1, 3, -2)];
      stage.scene.add(...stage.lamps);
    },
    ({ lamps }) => lamps.forEach((lamp) => rig.casting(lamp)),
  ],
  'an alpha test, in the picture and the shadow': [
    shadowed,
    async ({ ball, make }) => {
      const map = rig.textureOf(64, (u) => [255, 255, 255, Math.sin(u * 6 * Math.PI) > 0 ? 255 : 0], rig.SRGB);
      ball.geometry = new rig.three.PlaneGeometry(2.4, 2.4).rotateX(-1.2);
      ball.receiveShadow = false;
      ball.material = await make({ map, alphaTest: 0.5, side: rig.three.DoubleSide });
    },
  ],
  'a vertex effect, in the picture and the shadow': [
    shadowed,
    async ({ ball, make }) => Object.assign(ball, { material: await make({ alphaTest: 0.5 }), receiveShadow: false }),
    ({ ball, kind }) => {
      rig.clock.seconds = 2;
      if (kind === 'three') ball.position.x += 1;
      else ball.material.params.set({ drift: { velocity: [0.5, 0, 0] } });
    },
  ],
  'an environment that is filtered already': [underSky],
  "an environment's intensity": [underSky, ({ scene }) => (scene.environmentIntensity = 2.5)],
  "an environment's rotation": [underSky, ({ scene }) => scene.environmentRotation.set(0.9, 1.5, 0.3)],
  'an environment that is a cube of images': [
    underSky,
    ({ scene }) => {
      const faces = [0, 1, 2, 3, 4, 5].map((face) => rig.canvasOf(32, () => [face === 0 ? 255 : 30, face * 40, 60]));
      scene.environment = Object.assign(new rig.three.CubeTexture(faces), { needsUpdate: true });
    },
  ],
  Fog: [foggy],
  FogExp2: [({ scene }) => (scene.fog = new rig.three.FogExp2('#4080c0', 0.18))],
  'fog after tone mapping': [...toneMapped('ACESFilmic'), foggy],
  'a material that opts out of fog and tone mapping': [
    ...toneMapped('Reinhard'),
    foggy,
    ({ ground }) => Object.assign(ground.material, { fog: false, toneMapped: false }),
  ],
  ...Object.fromEntries(
    ['Linear', 'Reinhard', 'Cineon', 'ACESFilmic', 'AgX', 'Neutral'].map((name) => [
      `${name}ToneMapping`,
      toneMapped(name),
    ]),
  ),
  'a linear output': [() => (rig.renderer.outputColorSpace = rig.three.LinearSRGBColorSpace)],
  'an output with other primaries': [
    ({ sun }) => Object.assign(sun, { intensity: 3 }).color.set('#ff2000'),
    () => (rig.renderer.outputColorSpace = 'display-p3'),
  ],
  'a render target, which is linear and not tone-mapped': [
    shadowed,
    foggy,
    () => (rig.renderer.toneMapping = rig.three.ACESFilmicToneMapping),
    (stage) => (stage.target = new rig.three.WebGLRenderTarget(rig.SIZE, rig.SIZE)),
  ],
  'an orthographic camera': [
    underSky,
    (stage) => {
      stage.camera = rig.placed(new rig.three.OrthographicCamera(-1.2, 1.2, 1.2, -1.2, -2, 20), 0, 1.8, 1);
      stage.camera.lookAt(0, 1, 0);
    },
  ],
  "a shadow's bias along the normal": [shadowed, ({ sun }) => (sun.shadow.normalBias = 0.8)],
  'a shadow of front faces': [
    shadowed,
    ({ ball }) =>
      Object.assign(ball, { geometry: new rig.three.PlaneGeometry(2, 2).rotateX(-1.2), receiveShadow: false }),
    ({ ball }) => (ball.material.shadowSide = rig.three.FrontSide),
  ],
  'a mirrored and uneven scale': [shadowed, ({ ball }) => ball.scale.set(-1.6, 0.5, 1)],
  'one material on plain and skinned meshes': [
    shadowed,
    ({ scene, ball, ground }) => {
      ground.material = ball.material;
      scene.add(
        rig.placed(rig.figure(ball.material), 1.2, 0, 0.8),
        rig.placed(rig.figure(ball.material, -1), -1.4, 0, 0.4),
      );
    },
  ],
  'a material for each group of triangles': [
    shadowed,
    async ({ ball, make }) => {
      ball.geometry = new rig.three.BoxGeometry(1.5, 1.5, 1.5).rotateY(0.6);
      const colors = ['#f00', '#0f0', '#00f', '#ff0', '#0ff', '#f0f'];
      ball.material = await Promise.all(colors.map((color) => make({ color })));
    },
  ],
  'morph targets with normals': [
    shadowed,
    ({ ball }) => {
      const shapes = [
        [1, 1, 0.2],
        [1.9, 0.4, 1],
        [0.5, 1, 1.6],
      ].map((scale) => ball.geometry.clone().scale(...scale));
      for (const name of ['position', 'normal'])
        ball.geometry.morphAttributes[name] = shapes.map(({ attributes }) => attributes[name]);
      ball.updateMorphTargets();
    },
    ({ ball }) => (ball.morphTargetInfluences = [0, 0.7, 0.2]),
  ],
  'relative morph targets on a skinned mesh': [
    shadowed,
    (stage) => {
      stage.model = rig.figure(stage.ball.material);
      const { geometry } = stage.model;
      geometry.morphAttributes.position = [geometry.clone().scale(1, 0, 1).attributes.position];
      geometry.morphTargetsRelative = true;
      stage.model.updateMorphTargets();
      stage.scene.remove(stage.ball).add(stage.model);
    },
    ({ model }) => (model.morphTargetInfluences[0] = 1),
  ],
  'three hundred coloured instances that move': [
    shadowed,
    (stage) => {
      const { three } = rig;
      stage.crowd = new three.InstancedMesh(new three.BoxGeometry(), stage.ball.material, 300);
      for (let index = 0; index < 300; index++)
        stage.crowd.setColorAt(index, new three.Color().setHSL(index / 7, 1, 0.6));
      stage.scene.remove(stage.ball).add(Object.assign(stage.crowd, { castShadow: true, frustumCulled: false }));
      rig.draw(stage);
    },
    ({ crowd }) => {
      for (let index = 0; index < 300; index++) {
        const matrix = new rig.three.Matrix4().makeRotationY(index).scale({ x: 0.5, y: 0.2, z: 0.3 });
        crowd.setMatrixAt(299 - index, matrix.setPosition((index % 15) - 7, 0.6, 2 - Math.floor(index / 15)));
      }
      crowd.instanceMatrix.needsUpdate = true;
    },
  ],
  'vertex colours': [
    ({ sun }) => (sun.intensity = 3),
    async ({ ball, make }) => {
      const { normal } = ball.geometry.attributes;
      ball.geometry.setAttribute('color', new rig.three.BufferAttribute(normal.array.map(Math.abs), 3));
      ball.material = await make({ vertexColors: true });
    },
  ],
  'a map that is flipped, repeated and turned': [
    ({ sun }) => (sun.intensity = 3),
    async ({ ground, make }) => {
      const map = rig.textureOf(64, rig.quarters, { ...rig.SRGB, rotation: 0.4 });
      map.repeat.set(3, 2);
      ground.material = await make({ map });
    },
  ],
  'a model and map loaded from glTF': [
    ({ sun }) => (sun.intensity = 3),
    async ({ scene, ball, make }) => {
      const map = rig.textureOf(64, rig.quarters, rig.SRGB);
      const original = rig.figure(new rig.three.MeshStandardMaterial({ map }));
      const file = await new rig.GLTFExporter().parseAsync(new rig.three.Scene().add(original), { binary: true });
      const gltf = await new rig.GLTFLoader().parseAsync(file, '');
      const model = gltf.scene.getObjectByProperty('isSkinnedMesh', true);
      model.material = await make({ map: model.material.map });
      scene.remove(ball).add(gltf.scene);
    },
  ],
  'a normal map': [
    ({ sun }) => Object.assign(sun, { intensity: 3 }).position.set(3, 2, -2),
    async ({ ground, make }) => {
      ground.geometry.computeTangents();
      const tilt = (along) => 128 + 80 * Math.sin(along * 12 * Math.PI);
      ground.material = await make({
        color: '#90a0b0',
        normalMap: rig.textureOf(128, (u, v) => [tilt(u), tilt(v), 220]),
      });
    },
  ],
  'blending, after what is opaque': [
    ({ sun }) => (sun.intensity = 3),
    ({ ball }) => (ball.renderOrder = -1),
    async ({ ball, make }) => (ball.material = await make({ color: '#ff4020', opacity: 0.4, transparent: true })),
  ],
};

/** The picture after the steps, and what the adapter reported. */
const drawAfter = (kind, steps) =>
  inPage(`async () => {
    await rig.reset();
    const stage = await rig.stage('${kind}');
    for (const step of [${steps.join()}]) await step(stage);
    return { picture: rig.draw(stage), errors: rig.errors };
  }`);

test.each(Object.entries(FEATURES))('it agrees with three.js on %s', async (name, steps) => {
  const mordant = await drawAfter('mordant', steps);
  const standard = await drawAfter('three', steps);
  const without = await drawAfter('mordant', steps.slice(0, -1));
  await keep(name, [standard.picture, mordant.picture, without.picture]);
  const [error, effect] = [mordant, without].map(({ picture }) => difference(picture, standard.picture).mean);
  expect(mordant.errors).toEqual([]);
  expect(error).toBeLessThan(1);
  // So a material that ignored the feature would fail.
  expect(error).toBeLessThan(effect / 3);
});

test('a panorama is filtered once for all materials, and the result is freed with it', async () => {
  const { pictures, textures } = await inPage(async () => {
    const stage = await rig.stage();
    const [pictures, textures] = [[], []];
    const panorama = rig.sky();
    for (const environment of [rig.filteredSky(rig.renderer), panorama, panorama]) {
      stage.scene.environment = environment;
      pictures.push(rig.draw(stage));
      textures.push(rig.renderer.info.memory.textures);
    }
    panorama.dispose();
    return { pictures, textures: [...textures, rig.renderer.info.memory.textures].map((count) => count - textures[0]) };
  });
  expect(difference(pictures[0], pictures[1]).mean).toBe(0);
  // The panorama, the result, and the cube in which the generator works.
  expect(textures).toEqual([0, 3, 3, 1]);
});

test("the manual's picture is what its example draws", async () => {
  const large = await inPage(async () => {
    rig.renderer.setSize(1440, 720, false);
    return rig.draw(await rig.showcase(rig.renderer, rig.bundles.main.shader('robe')));
  });
  const raw = { width: 1440, height: 720, channels: 4 };
  const picture = (await sharp(bytesOf(large), { raw }).resize(720).raw().toBuffer()).toString('base64');
  await keep('three', [picture], 720);
  const shown = await sharp(join(ROOT, 'docs/three.png')).ensureAlpha().raw().toBuffer();
  expect(difference(picture, shown.toString('base64')).most).toBeLessThanOrEqual(2);
});
