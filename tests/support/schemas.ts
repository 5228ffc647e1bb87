import { join } from 'node:path';
import Ajv from 'ajv';
import * as generator from 'ts-json-schema-generator';
import { expect } from 'vitest';
import { ROOT } from './project.js';

const { ts } = generator;

/** The generator works out `keyof typeof table` from the table's source, and fails on one that holds functions. */
const keyofParser = (checker) => ({
  supportsNode: (node) => ts.isTypeOperatorNode(node) && ts.isTypeQueryNode(node.type),
  createType: (node) =>
    new generator.UnionType(checker.getTypeAtLocation(node).types.map(({ value }) => new generator.LiteralType(value))),
});

/** A later release may add codes without a new format version, and a stored report may hold one that is gone. */
const codeParser = {
  supportsNode: (node) => ts.isTypeReferenceNode(node) && node.typeName.text === 'DiagnosticCode',
  createType: () => new generator.StringType(),
};

/** Holds `schemas/NAME.schema.json` to a type of a package, and gives its validator. `vitest -u` writes the file. */
export async function expectPublishedSchema(name, type, packageName, file) {
  const config = {
    ...generator.DEFAULT_CONFIG,
    path: join(ROOT, 'packages', packageName, 'src', file),
    tsconfig: join(ROOT, 'packages', packageName, 'tsconfig.json'),
    // A later release may add fields without a new format version.
    additionalProperties: true,
    skipTypeCheck: true,
  };
  const program = generator.createProgram(config);
  const parser = generator.createParser(program, config, (chain) =>
    chain.addNodeParser(keyofParser(program.getTypeChecker())).addNodeParser(codeParser),
  );
  const schema = new generator.SchemaGenerator(program, parser, generator.createFormatter(config), config).createSchema(
    type,
  );
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(join(ROOT, `schemas/${name}.schema.json`));
  return new Ajv({ allowUnionTypes: true }).compile(schema);
}
