/** Checks a folder of JSON files, each the parameter values and textures of one costume. */

import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import {
  checkPresetTextures,
  checkValues,
  ownTexturesOf,
  type PresetReport,
  type ShaderReport,
  type ValueFault,
} from '@mordant/analysis';
import { ShaderError, suggest, type Diagnostic, type Shader, type DiagnosticCode } from '@mordant/ir';
import { findNodeAtLocation, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { globSync } from 'tinyglobby';
import { displayPath } from '../display-path.js';
import { positionAt } from '../position.js';
import { imageFilesOf } from '../preset-images.js';
import { UsageError } from '../usage-error.js';

/** Far above the size of any real preset, and small enough that no nesting in it is slow. */
const MAX_BYTES = 2 ** 20;

const isFile = (file: string): boolean => existsSync(file) && statSync(file).isFile();

export function findPresets(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no folder ${folder}.`);
  const files = globSync('**/*.json', {
    cwd: folder,
    absolute: true,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules'],
  });
  if (files.length === 0) throw new UsageError(`There is no .json file in ${folder}.`);
  return files.toSorted();
}

export function checkPresets(
  folder: string,
  files: readonly string[],
  shaders: readonly Shader[],
  reports: readonly ShaderReport[],
): { presets: PresetReport[]; diagnostics: Diagnostic[] } {
  const checked = files.map((file) => new PresetFile(file, relative(folder, file).split(sep)).check(shaders, reports));
  return {
    presets: checked.map(({ shader, faults }, index) => ({
      file: files[index]!,
      shader: shader?.name ?? null,
      ok: faults.length === 0,
    })),
    diagnostics: checked.flatMap(({ faults }) => faults),
  };
}

class PresetFile {
  private source = '';
  private tree: Node | undefined;

  /** `steps` are the names from the folder down to the file. */
  constructor(
    private readonly file: string,
    private readonly steps: readonly string[],
  ) {}

  check(
    shaders: readonly Shader[],
    reports: readonly ShaderReport[],
  ): { shader?: Shader; faults: readonly Diagnostic[] } {
    try {
      // `$schema` is for the artist's editor.
      const { $material, $schema: _, ...values } = this.parse();
      const shader = this.chooseMaterial(shaders, $material);
      const found = [...checkValues(shader, values), ...this.checkTextures(values, shader, reports)];
      const faults = found.map(({ code, path, choices, message, fix }) => {
        const node = findNodeAtLocation(this.tree!, [...path]);
        const offset = (code === 'unknown-key' ? node?.parent : node)?.offset ?? 0;
        return this.fault(offset, message, choices ? suggest(String(path.at(-1)), choices) : fix, code);
      });
      return { shader, faults };
    } catch (error) {
      if (!(error instanceof ShaderError)) throw error;
      return {
        faults: error.diagnostics.map((fault) => ({
          ...fault,
          message: fault.position?.file === this.file ? fault.message : `For ${this.steps.join('/')}: ${fault.message}`,
        })),
      };
    }
  }

  private checkTextures(values: object, shader: Shader, reports: readonly ShaderReport[]): ValueFault[] {
    const { variants = [] } = reports.find(({ name }) => name === shader.name) ?? {};
    // A variant that failed may be the one that reads a texture.
    if (variants.length < shader.variants.length) return [];
    const faults = checkPresetTextures(values, ownTexturesOf(variants));
    if (faults.length > 0) return faults;
    return [...imageFilesOf(values, dirname(this.file))].flatMap(([name, files]) =>
      files
        .filter((file) => !isFile(file))
        .map((file) => ({
          code: 'bad-value',
          path: ['$textures', name],
          message: `There is no file ${displayPath(file)}.`,
          fix: "Give its path from the preset's folder.",
        })),
    );
  }

  private parse(): Record<string, unknown> {
    if (statSync(this.file).size > MAX_BYTES)
      this.refuse(0, `This file has more than ${MAX_BYTES} bytes.`, 'Keep only presets in this folder.');
    this.source = new TextDecoder().decode(readFileSync(this.file));
    const errors: ParseError[] = [];
    try {
      this.tree = parseTree(this.source, errors, { disallowComments: true });
    } catch {
      this.refuse(0, 'This file nests too deeply to be a preset.', 'Keep only presets in this folder.');
    }
    const [error] = errors;
    if (error)
      this.refuse(
        error.offset,
        `This is not JSON: ${printParseErrorCode(error.error)}.`,
        'Save it as UTF-8, with no comments and no trailing commas.',
      );
    if (this.tree?.type !== 'object')
      this.refuse(0, 'A preset is an object of parameter values.', 'Put each preset in a file of its own.');
    this.refuseRepeatedKeys(this.tree!);
    return JSON.parse(this.source) as Record<string, unknown>;
  }

  /** A host would take the last value and silently drop the first. */
  private refuseRepeatedKeys(root: Node): void {
    const nodes = [root];
    for (const { type, children = [] } of nodes) {
      const seen = new Set<unknown>();
      for (const child of children) {
        const key: unknown = child.children?.[0]?.value;
        if (type === 'object' && seen.size === seen.add(key).size)
          this.refuse(child.offset, `The key ${JSON.stringify(key)} is there twice.`, 'Remove one.');
        nodes.push(child);
      }
    }
  }

  private chooseMaterial(shaders: readonly Shader[], named: unknown): Shader {
    const withName = (name: unknown): Shader | undefined => shaders.find((shader) => shader.name === name);
    const names = shaders.map(({ name }) => name);
    if (named !== undefined) {
      const offset = findNodeAtLocation(this.tree!, ['$material'])!.offset;
      return (
        withName(named) ??
        this.refuse(
          offset,
          `There is no material ${JSON.stringify(named)}.`,
          suggest(typeof named === 'string' ? named : '', names),
        )
      );
    }
    const byFolder = this.steps.slice(0, -1).map(withName).findLast(Boolean);
    if (byFolder || shaders.length === 1) return byFolder ?? shaders[0]!;
    return this.refuse(
      0,
      'This preset does not say which material it is for.',
      `Add "$material", or put it in a folder of that name: ${names.join(', ')}.`,
    );
  }

  private fault(offset: number, message: string, fix: string, code: DiagnosticCode = 'bad-preset'): Diagnostic {
    return { code, message, position: positionAt(this.file, this.source, offset), fix };
  }

  private refuse(offset: number, message: string, fix: string): never {
    throw new ShaderError(this.fault(offset, message, fix));
  }
}
