import { realpathSync } from 'node:fs';
import { sep } from 'node:path';
import { NodeIO, type JSONDocument } from '@gltf-transform/core';
import { displayPath } from '@mordant/project/display-path';
import { UsageError } from '@mordant/project/usage-error';

/** A glTF names further files, and whatever is read here goes to the page. So none may lie outside the project. */
class ProjectIO extends NodeIO {
  constructor(private readonly project: string) {
    super();
  }

  protected override readURI(uri: string, type: 'view'): Promise<Uint8Array<ArrayBuffer>>;
  protected override readURI(uri: string, type: 'text'): Promise<string>;
  protected override async readURI(uri: string, type: 'view' | 'text'): Promise<Uint8Array | string> {
    const file = realpathSync(uri);
    if (!file.startsWith(realpathSync(this.project) + sep))
      throw new Error(`${displayPath(file)} lies outside the project. Drop it on the page instead.`);
    return super.readURI(file, type as 'view');
  }
}

export async function readModel(file: string, project: string): Promise<JSONDocument> {
  try {
    return await new ProjectIO(project).readAsJSON(file);
  } catch (error) {
    throw new UsageError(`Cannot read the model ${displayPath(file)}: ${(error as Error).message}`);
  }
}
