import { realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { ImageUtils, Logger, NodeIO, type Document, type GLTF } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { ShaderError } from '@mordant/ir';
import { readBytes, refuse } from '../files.js';
import { extensionOf } from '../images/names.js';
import { checkPrimitives, checkStructure } from './check.js';

export interface Model {
  readonly document: Document;
  /** The JSON as it is in the file. */
  readonly json: GLTF.IGLTF;
  /** The file, and those that it names. */
  readonly files: readonly string[];
}

/** These need a codec. */
const COMPRESSION = ['KHR_draco_mesh_compression', 'EXT_meshopt_compression', 'KHR_meshopt_compression'];

export const EXTENSIONS = ALL_EXTENSIONS.filter(({ EXTENSION_NAME: name }) => !COMPRESSION.includes(name));

export const isModel = (path: string): boolean => ['gltf', 'glb'].includes(extensionOf(path));

/** Some exporters write a path as it is, with a bare `%` or Windows' separators. */
export const pathOf = (uri: string): string => unescape(uri).replaceAll('\\', '/');

/** What a model names may be copied into the output, so it must lie under the model's folder or the current one. */
class ModelReader extends NodeIO {
  readonly files: string[] = [];

  constructor(private readonly file: string) {
    super();
    this.registerExtensions(EXTENSIONS).setLogger(new Logger(Logger.Verbosity.SILENT));
  }

  protected override resolve(folder: string, uri: string): string {
    return resolve(folder, pathOf(uri));
  }

  protected override readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: 'text'): Promise<string>;
  protected override async readURI(uri: string, type: 'view' | 'text'): Promise<Uint8Array | string> {
    const bytes = readBytes(uri);
    const isUnder = (folder: string): boolean => realpathSync(uri).startsWith(join(realpathSync(folder), sep));
    if (uri !== this.file && !isUnder(dirname(this.file)) && !isUnder('.'))
      refuse(
        'bad-model',
        `${this.file} names ${uri}, which is outside its folder and the current one.`,
        'Run this from a folder that holds both.',
      );
    this.files.push(uri);
    return type === 'text' ? new TextDecoder().decode(bytes) : new Uint8Array(bytes);
  }
}

/** Where a sparse accessor's indices or values have no offset, the library would take that of the accessor. */
function spellOutSparseOffsets({ accessors = [] }: GLTF.IGLTF): void {
  for (const part of accessors.flatMap(({ sparse }) => (sparse ? [sparse.indices, sparse.values] : [])))
    part.byteOffset ??= 0;
}

function correctMisreadings(document: Document): void {
  // The library goes by an image's name, and makes `image/JPG` of `.JPG`.
  for (const texture of document.getRoot().listTextures())
    texture.setMimeType(ImageUtils.getMimeType(texture.getImage()!) ?? texture.getMimeType());
  // It divides a matrix by its scale, and one that hides its node has a scale of zero.
  for (const node of document.getRoot().listNodes())
    if (!node.getRotation().every(Number.isFinite)) node.setRotation([0, 0, 0, 1]);
}

/** `prepare` may change the JSON that the library reads. */
export async function readModel(file: string, prepare?: (json: GLTF.IGLTF) => void): Promise<Model> {
  const reader = new ModelReader(file);
  await reader.init();
  try {
    const read = await reader.readAsJSON(file);
    const compressed = read.json.extensionsRequired?.find((name) => COMPRESSION.includes(name));
    if (compressed)
      refuse(
        'unsupported',
        `${file} is compressed with ${compressed}.`,
        'Use the model from before it was compressed.',
      );
    checkStructure(read);
    const json = structuredClone(read.json);
    spellOutSparseOffsets(read.json);
    prepare?.(read.json);
    const document = await reader.readJSON(read);
    correctMisreadings(document);
    checkPrimitives(document);
    return { document, json, files: reader.files };
  } catch (error) {
    if (error instanceof ShaderError) throw error;
    // The library trusts a file's indices, so a wrong one shows as a fault in its own code.
    const cause =
      error instanceof TypeError
        ? 'something that it needs or refers to is missing'
        : (error as Error).message.replace(/\.$/, '');
    return refuse('bad-model', `Cannot read the model ${file}: ${cause}.`, 'Export it again.');
  }
}
