import { SCREEN, type Mesh } from '@mordant/format';
import { interfaceOf, type BuiltPass } from '@mordant/ir';
import { EvaluationError } from '../plain-values.js';
import { choose } from './choose.js';
import { MODELS, type ModelName } from './models.js';

const FIELDS = (['attributes', 'indices', 'vertexCount', 'instanceCount'] satisfies (keyof Mesh)[]).map((name) => ({
  name,
}));

/** What `render` draws. */
export function meshFor(passes: readonly BuiltPass[], given: Mesh | ModelName = 'sphere'): Mesh {
  const read = passes
    .flatMap(({ stages }) => interfaceOf(stages.vertex!.module).inputs)
    .flatMap(({ name, slot }) => (typeof slot === 'number' ? [name] : []));
  if (typeof given !== 'object' || given === null) {
    const models = Object.entries(MODELS).map(([name, make]) => ({ name, make }));
    const { make } = choose('model', models, given);
    return read.length === 0 ? SCREEN : make();
  }
  checkMesh(given, read);
  // One scene may serve a material and a shader that covers the screen.
  return read.length === 0 && given.attributes && given.vertexCount === undefined ? SCREEN : given;
}

/** A draw checks the rest. A game may skip these checks for speed, but here a failure would only spoil the picture. */
function checkMesh(mesh: Mesh, read: readonly string[]): void {
  for (const key of Object.keys(mesh)) choose('mesh field', FIELDS, key);
  const { attributes = {}, indices, vertexCount, instanceCount } = mesh;
  const lengths = [vertexCount, instanceCount, indices?.length, ...read.map((name) => attributes[name]?.length)];
  if (lengths.includes(0)) throw new EvaluationError('The mesh has no triangles.');
  for (const name of read) {
    const data = Array.from(attributes[name] ?? []);
    const index = data.findIndex((value) => typeof value === 'number' && !Number.isFinite(value));
    if (index !== -1) throw new EvaluationError(`Number ${index} of the mesh's ${name} is ${data[index]}.`);
  }
}
