/** The parts of the library that ask most of an engine, drawn by three.js. */

import { effect, material, texture2d, vec2, vec4 } from 'mordant';
import { animeFace, clearCoat, dissolve, eye, matcap, pbr, unlit } from 'mordant/materials';
import { threeEngine } from 'mordant/three';
import { describe, expect, test } from 'vitest';
import { bytesOf, difference, keep, pixelOf, useThreePage } from '../support/three/rig.js';

const engine = threeEngine({ shadows: 1, pointShadows: 0 });
const options = [[], ['skinning']];
const [picture, ground] = [texture2d('picture'), texture2d('ground')];
const [sclera, iris] = ['sclera', 'iris'].map((name) => texture2d(name, { colorSpace: 'srgb' }));

/** One varying holds a place on a map and a place in the world. */
const packed = effect('packed', {
  varyings: { places: vec4 },
  vertex({ vertex, varyings }) {
    varyings.places = vec4(vertex.uv, vec2(vertex.position.x, -vertex.position.y) * 0.5 + 0.5);
  },
  apply({ surface, varyings }) {
    surface.albedo = picture.sample(varyings.places.xy).rgb * ground.sample(varyings.places.zw).rgb;
  },
});

const inPage = useThreePage({
  main: [
    material('coated', { engine, base: pbr({ castsShadow: true }), effects: [clearCoat()], options }),
    material('burning', {
      engine,
      base: pbr({ castsShadow: true, doubleSided: true }),
      effects: [dissolve()],
      options,
    }),
    material('ball', { engine, base: unlit(), effects: [matcap()], options }),
    material('face', { engine, base: animeFace({ outline: 'none', castsShadow: true }), options }),
    material('eye', { engine, base: eye({ baseColor: sclera, iris }), options }),
    material('packed', { engine, base: unlit(), effects: [packed] }),
  ],
});

/** The name of the quarter of `rig.quarters` that has this colour. */
function quarterOf([red, green, blue]) {
  if (blue > red * 1.3 && blue > green * 1.3) return 'bottom left';
  if (red > green * 1.3) return 'top left';
  if (green > red * 1.3) return 'top right';
  return red > blue * 1.3 ? 'bottom right' : 'none';
}
const UPRIGHT = ['top left', 'top right', 'bottom left', 'bottom right'];
const quartersOf = (drawn, away) =>
  [-away, away].flatMap((y) => [-away, away].map((x) => quarterOf(pixelOf(drawn, 0.5 + x, 0.5 + y))));

/** It runs in the page. A ball with coordinates projected from the front, which one joint turns about Y. */
function head(paint, turn = 0) {
  const { three, placed } = rig;
  const geometry = new three.BufferGeometry().copy(new three.SphereGeometry(1, 48, 32));
  const { position, uv } = geometry.attributes;
  const repeated = (...values) => Array.from({ length: uv.count }, () => values).flat();
  for (let at = 0; at < uv.count; at++) uv.setXY(at, 0.5 + position.getX(at) / 2, 0.5 - position.getY(at) / 2);
  geometry.setAttribute('tangent', new three.Float32BufferAttribute(repeated(1, 0, 0, 1), 4));
  geometry.setAttribute('skinIndex', new three.Uint16BufferAttribute(repeated(0, 0, 0, 0), 4));
  geometry.setAttribute('skinWeight', new three.Float32BufferAttribute(repeated(1, 0, 0, 0), 4));
  const joint = new three.Bone();
  const mesh = new three.SkinnedMesh(geometry, paint).add(joint);
  // Bound while turned, so that the bind matrix matters.
  mesh.rotation.x = 1;
  mesh.updateMatrixWorld();
  mesh.bind(new three.Skeleton([joint]));
  mesh.rotation.x = 0;
  joint.rotation.y = turn;
  const camera = placed(new three.OrthographicCamera(-1, 1, 1, -1, 1, 9), 0, 0, 5);
  const sun = placed(new three.DirectionalLight(0xffffff, 2), 3, 0, 2);
  // They go round with the joint, so the picture must stay the same.
  const tripod = new three.Group().add(camera, sun).rotateY(turn);
  return { scene: new three.Scene().add(mesh, tripod), camera, sun };
}

test("a clear coat is that of three.js's physical material, on a skinned figure in shadow and under a sky", async () => {
  const { pictures, errors } = await inPage(async () => {
    const { three, placed } = rig;
    const ours = await rig.create('coated');
    ours.params.set({ pbr: { color: '#a01020', roughness: 0.7 }, clearCoat: { roughness: 0.2 } });
    const like = { color: '#a01020', roughness: 0.7, clearcoatRoughness: 0.2 };
    const theirs = [1, 0].map((clearcoat) => new three.MeshPhysicalMaterial({ ...like, clearcoat }));
    const drawn = [ours, ...theirs].map((paint) => {
      const sun = rig.casting(placed(new three.DirectionalLight(0xffffff, 3), 2, 4, 3), { normalBias: 0.04 });
      const scene = new three.Scene().add(rig.figure(paint), sun);
      scene.environment = rig.filteredSky(rig.renderer);
      return rig.draw({ scene, camera: placed(new three.PerspectiveCamera(40, 1, 0.5, 30), 0, 1, 3) });
    });
    return { pictures: drawn, errors: rig.errors };
  });
  await keep('coat', pictures);
  const [ours, coated, bare] = pictures;
  expect(errors).toEqual([]);
  expect(difference(ours, coated).mean).toBeLessThan(difference(ours, bare).mean / 2);
});

test('a dissolve has the same holes however the joint turns, and they are in its shadow too', async () => {
  const { pictures, shadows, errors } = await inPage(async (make) => {
    const { three, placed } = rig;
    const paint = await rig.create('burning');
    paint.params.set({ dissolve: { amount: 0.5, scale: 2 } });
    const drawn = [0, 2].map((turn) => rig.draw(make(paint, turn)));
    const cast = [0, 0.5, 1].map((amount) => {
      paint.params.set({ dissolve: { amount } });
      const sun = rig.casting(placed(new three.DirectionalLight(0xffffff, 3), -3, 3, 0));
      const camera = placed(new three.OrthographicCamera(-1, 1, 1, -1, 1, 9), 1.7, 5, 0).rotateX(-Math.PI / 2);
      const scene = new three.Scene().add(rig.figure(paint, 0.2), rig.floor(new three.MeshStandardMaterial()), sun);
      return rig.draw({ scene, camera });
    });
    return { pictures: drawn, shadows: cast, errors: rig.errors };
  }, head);
  await keep('dissolve', [...pictures, ...shadows]);
  const [whole, half, none] = shadows.map((drawn) => bytesOf(drawn).filter((byte) => byte < 40).length);
  expect(difference(...pictures).mean).toBeLessThan(0.5);
  expect([half / whole, none, errors]).toEqual([expect.closeTo(0.65, 0.3), 0, []]);
});

describe.each(['canvas', 'target'])('drawn to a %s', (destination) => {
  test.each([
    ['ball', 'matcap', 0.2],
    ['eye', 'iris', 0.12],
  ])('the %s shows its %s upright, however three.js holds it and the joint turns', async (name, texture, away) => {
    const { pictures, errors } = await inPage(
      async (make, to, own, slot) => {
        const paint = await rig.create(own);
        if (own === 'eye')
          paint.setTexture(
            'sclera',
            rig.textureOf(1, () => [255, 255, 255], { flipY: false }),
          );
        const drawn = Object.values(await rig.uprightTextures()).map((image, index) => {
          paint.setTexture(slot, image);
          return rig.drawTo(to, make(paint, index));
        });
        return { pictures: drawn, errors: rig.errors };
      },
      head,
      destination,
      name,
      texture,
    );
    await keep(`${name} on ${destination}`, pictures);
    expect([pictures.map((drawn) => quartersOf(drawn, away)), errors]).toEqual([pictures.map(() => UPRIGHT), []]);
  });
});

test("a face's shadow follows its map and its joint, and is mirrored for light from the other side", async () => {
  const { pictures, errors } = await inPage(async (make) => {
    const paint = await rig.create('face');
    paint.params.set({ toon: { rimStrength: 0 } });
    // Only the top right stays lit from the side.
    const field = (u, v) => (u > 0.5 && v < 0.5 ? [230, 0, 0] : [20, 0, 0]);
    paint.setTexture('faceShadow', rig.textureOf(64, field, { flipY: false }));
    const drawn = [make(paint), make(paint, 2), make(paint, 4)].map((view, index) => {
      if (index === 2) view.sun.position.x *= -1;
      return rig.draw(view);
    });
    return { pictures: drawn, errors: rig.errors };
  }, head);
  await keep('face', pictures);
  const litIn = (drawn) => UPRIGHT.filter((_, at) => pixelOf(drawn, at % 2 ? 0.7 : 0.3, at > 1 ? 0.7 : 0.3)[0] > 150);
  expect([pictures.map(litIn), errors]).toEqual([[['top right'], ['top right'], ['top left']], []]);
});

test('each half of a varying reads its texture by its own rule', async () => {
  const pictures = await inPage(async () => {
    const { unflipped } = await rig.uprightTextures();
    const drawn = [rig.draw(rig.poster(new rig.three.MeshBasicMaterial({ map: unflipped })))];
    for (const name of ['picture', 'ground']) {
      const paint = await rig.create('packed');
      paint.setTexture(name, unflipped);
      drawn.push(rig.draw(rig.poster(paint)));
    }
    return drawn;
  });
  const [theirs, asMap, asImage] = pictures.map((drawn) => quartersOf(drawn, 0.25));
  expect(theirs).not.toEqual(UPRIGHT);
  expect([asMap, asImage]).toEqual([theirs, UPRIGHT]);
});
