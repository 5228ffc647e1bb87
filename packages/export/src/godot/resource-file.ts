/** Godot's text format for resources. */

import { paragraphs } from '@mordant/targets';

export type Properties = readonly (readonly [name: string, value: string])[];

const propertyLines = (properties: Properties): string[] => properties.map(([name, value]) => `${name} = ${value}`);

/** From the folder of one file of an export to another file of it. */
function pathFrom(file: string, target: string): string {
  const [from, to] = [file.split('/').slice(0, -1), target.split('/')];
  const shared = from.findIndex((folder, depth) => folder !== to[depth]);
  const depth = shared < 0 ? from.length : shared;
  return [...from.slice(depth).map(() => '..'), ...to.slice(depth)].join('/');
}

/** Ids are made from names and not counted, so that they stay the same from one export to the next. */
export class ResourceFile {
  private readonly external = new Map<string, string>();
  private readonly internal = new Map<string, string[]>();

  constructor(private readonly path: string) {}

  /** Gives the value that refers to another file. Its path is relative, so that an export can lie anywhere in a project. */
  refer(type: string, id: string, path: string): string {
    this.external.set(id, `[ext_resource type="${type}" path="${pathFrom(this.path, path)}" id="${id}"]`);
    return `ExtResource("${id}")`;
  }

  /** Gives the value that refers to a resource inside this file. */
  embed(type: string, id: string, properties: Properties): string {
    this.internal.set(id, [`[sub_resource type="${type}" id="${id}"]`, ...propertyLines(properties)]);
    return `SubResource("${id}")`;
  }

  /** Format 4 has bytes in base64. */
  print(type: string, properties: Properties, format: 3 | 4 = 3): string {
    return paragraphs([
      [`[gd_resource type="${type}" format=${format}]`],
      [...this.external.values()],
      ...this.internal.values(),
      ['[resource]', ...propertyLines(properties)],
    ]);
  }
}
