import { afterAll, beforeAll, expect, test } from 'vitest';
import { findDifference, isGpu, RIG_NAMES, Rigs } from '../../tools/conformance/rigs.js';

/** A picture from a function of each pixel's column and row. */
export const pictureOf = ({ width, height }, colorAt) =>
  Array.from({ length: width * height }, (_, index) => colorAt(index % width, Math.floor(index / width))).flat();

/** How each rig's result differs from `expected`, or from the evaluator's where nothing is expected. */
export function differences(results, scene, expected = results.evaluator, toleranceOn = () => ({})) {
  if (expected instanceof Error) throw expected;
  const found = Object.entries(results).map(([rig, result]) => [
    rig,
    findDifference(result, expected, scene, toleranceOn(rig)),
  ]);
  return Object.fromEntries(found.filter(([, difference]) => difference !== undefined));
}

/**
 * One test for each case: `{ name, scene, expected?, tolerance?, gpuTolerance?, spirvCrossFault?, vkd3dFault?, onLlvmpipe? }`.
 * `gpuTolerance` replaces `tolerance` on the rigs that have a real driver. `spirvCrossFault` and `vkd3dFault` say why that
 * tool gets the case wrong, and the test then demands that it does, so that the excuse cannot outlive the fault. A case with
 * `onLlvmpipe` is drawn there too.
 */
export function testOnEveryRig(cases) {
  let rigs;
  let results;
  beforeAll(async () => {
    rigs = await Rigs.start();
    results = await rigs.draw(cases.map(({ scene }) => scene));
    for (const [index, { scene, onLlvmpipe }] of cases.entries())
      if (onLlvmpipe) Object.assign(results[index], ...(await rigs.draw([scene], ['llvmpipe'])));
  });
  afterAll(() => rigs?.close());

  test.each(cases.map((item, index) => [item.name, item, index]))(
    '%s',
    (
      _,
      { scene, expected, tolerance = {}, gpuTolerance = tolerance, spirvCrossFault, vkd3dFault, onLlvmpipe },
      index,
    ) => {
      expect(Object.keys(results[index])).toEqual([...RIG_NAMES, ...(onLlvmpipe ? ['llvmpipe'] : [])]);
      const picture = typeof expected === 'function' ? pictureOf(scene, expected) : expected;
      const found = differences(results[index], scene, picture, (rig) => (isGpu(rig) ? gpuTolerance : tolerance));
      const excused = [...(spirvCrossFault ? ['spirv-cross'] : []), ...(vkd3dFault ? ['hlsl'] : [])];
      expect(Object.keys(found), JSON.stringify(found, undefined, 2)).toEqual(excused);
    },
  );
}

/** A scene with one draw. */
export const sceneOf = (shader, width = 1, height = 1, { textures, format, ...draw } = {}) => ({
  width,
  height,
  ...(textures && { textures }),
  ...(format && { format }),
  draws: [{ shader, ...draw }],
});
