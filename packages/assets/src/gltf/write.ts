/** Writes a model, unless that would lose a name, an extra or an extension. */

import { basename, dirname, extname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ImageUtils, Logger, NodeIO, type Document, type GLTF, type JSONDocument } from '@gltf-transform/core';
import { ShaderError } from '@mordant/ir';
import { extensionOf } from '../images/names.js';
import { EXTENSIONS } from './read.js';
import { restore, type Original } from './restore.js';

const MAX_LISTED = 20;

class KeepingWriter extends NodeIO {
  constructor(
    private readonly original: Original,
    private readonly merged: ReadonlySet<string>,
  ) {
    super();
    this.registerExtensions(EXTENSIONS).setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  override async writeJSON(...given: Parameters<NodeIO['writeJSON']>): Promise<JSONDocument> {
    // The library makes up names for morph targets, and writes them over a mesh's own extras.
    const extras = given[0]
      .getRoot()
      .listMeshes()
      .map((mesh) => structuredClone(mesh.getExtras()));
    const written = await super.writeJSON(...given);
    for (const [index, mesh] of (written.json.meshes ?? []).entries()) {
      delete mesh.extras;
      if (!isDeepStrictEqual(extras[index], {})) mesh.extras = extras[index]!;
    }
    written.json.asset.generator = `Mordant, with ${written.json.asset.generator}`;
    restore(this.original, written.json);
    refuseLosses(this.original.json, written.json, this.merged);
    return written;
  }
}

/** The files of the model. `merged` has the names that `--join-named` let go. */
export async function serialise(
  document: Document,
  original: Original,
  merged: ReadonlySet<string>,
  out: string,
): Promise<Map<string, Uint8Array>> {
  const stem = basename(out, extname(out));
  nameResources(document, stem);
  const writer = new KeepingWriter(original, merged);
  if (extensionOf(out) === 'glb') return new Map([[out, await writer.writeBinary(document)]]);
  const { json, resources } = await writer.writeJSON(document);
  const beside = Object.entries(resources).map(
    ([uri, bytes]) => [join(dirname(out), decodeURIComponent(uri)), bytes] as const,
  );
  return new Map([...beside, [out, Buffer.from(`${JSON.stringify(json, null, 2)}\n`)]]);
}

/** Names resources after the output, since the input's paths may lead back to its files. A GLB has one buffer. */
function nameResources(document: Document, stem: string): void {
  const root = document.getRoot();
  const [
    buffer = root.listAccessors().length + root.listTextures().length > 0 ? document.createBuffer() : undefined,
    ...others
  ] = root.listBuffers();
  for (const accessor of root.listAccessors()) accessor.setBuffer(buffer!);
  for (const other of others) other.dispose();
  buffer?.setURI(encodeURIComponent(`${stem}.bin`));
  for (const [index, texture] of root.listTextures().entries())
    texture.setURI(
      encodeURIComponent(
        `${stem}-${index}.${ImageUtils.mimeTypeToExtension(texture.getMimeType()).replace(/\W/g, '')}`,
      ),
    );
}

function* entriesIn(value: unknown, path: string): Generator<[path: string, key: string, value: unknown]> {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    yield [path, key, inner];
    if (key !== 'extras') yield* entriesIn(inner, `${path}/${key}`);
  }
}

/** Storage is laid out afresh, so the names of these cannot all stay. Engines do not show them to a game. */
const STORAGE = /^\/(?:buffers|bufferViews|accessors)\//;

/** By what it is and the kind of place that it is in: a description of each name, extra and extension. */
function labelsIn(json: GLTF.IGLTF, merged: ReadonlySet<string>): Map<string, string> {
  const labels = new Map<string, string>();
  for (const [path, key, value] of entriesIn(json, '')) {
    const place = path.replace(/\/\d+/g, '');
    if (key === 'name' && value && !STORAGE.test(path) && !merged.has(value as string))
      labels.set(JSON.stringify([place, value]), `the name ${JSON.stringify(value)} at ${path}`);
    if (path.endsWith('/extensions')) labels.set(JSON.stringify([place, key]), `the extension ${key} at ${path}`);
    if (key !== 'extras') continue;
    for (const entry of typeof value === 'object' && value && !Array.isArray(value) ? Object.entries(value) : [[value]])
      labels.set(JSON.stringify([place, key, entry]), `the extras at ${path || '/'}`);
  }
  return labels;
}

function refuseLosses(original: GLTF.IGLTF, written: GLTF.IGLTF, merged: ReadonlySet<string>): void {
  const known = new Set(EXTENSIONS.map(({ EXTENSION_NAME: name }) => name));
  const kept = labelsIn(written, merged);
  const lost = [
    ...(original.extensionsUsed ?? []).flatMap((name) => (known.has(name) ? [] : `the extension ${name}`)),
    ...new Set([...labelsIn(original, merged)].flatMap(([label, description]) => (kept.has(label) ? [] : description))),
  ];
  if (lost.length === 0) return;
  throw new ShaderError({
    code: 'would-lose-data',
    message: `The result could not keep ${lost[0]}, so nothing was written.`,
    notes: lost.slice(1, MAX_LISTED).map((description) => ({ message: `Nor ${description}.` })),
    fix: 'Optimise the model before that is added, or export it without.',
  });
}
