#!/usr/bin/env node
import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { EXIT, FaultyInput } from '@mordant/project/usage-error';
import { printable } from '@mordant/report/text';
import { DEFAULT_TARGETS, HOSTS, INCLUDE_LANGUAGES, TARGETS, type Target } from '@mordant/targets';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { addAssetCommands } from './assets/commands.js';
import { collect, lazily, lockOption, withConfigOptions, withDisplayOptions } from './options.js';

// Authors debug with console.log, and standard output belongs to the report.
globalThis.console = new Console(process.stderr);
// A reader such as `head` may stop early, which is not an error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => (error.code === 'EPIPE' ? undefined : fail(error)));

function addTarget(name: string, earlier: readonly Target[] = []): Target[] {
  const target = TARGETS.find((known) => known === name);
  if (!target) throw new InvalidArgumentError(`The targets are ${TARGETS.join(', ')}.`);
  return [...earlier, target];
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

async function fail(error: unknown): Promise<void> {
  if (error instanceof FaultyInput) await (await import('./commands/faults.js')).printDiagnostics(error.diagnostics);
  else if (!(error instanceof CommanderError))
    process.stderr.write(`error: ${printable(error instanceof Error ? error.message : String(error))}\n`);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
}

const { version } = createRequire(import.meta.url)('mordant/package.json') as { version: string };

const mordant = new Command('mordant')
  .description('Compiles shaders written in TypeScript to MSL, GLSL ES, WGSL, HLSL and SPIR-V, within budget.')
  .version(version)
  .exitOverride()
  .hook('preAction', async (_, command) => {
    if (!['cross', 'declare', 'optimize'].includes(command.name()))
      (await import('@mordant/project/load/start-bundler')).startBundler();
  });

const withMacroOptions = (command: Command): Command =>
  command
    .option('-D, --define <name=value>', 'a macro; repeat it for several', collect)
    .option('-I, --include <folder>', 'where #include also looks; repeat it for several', collect);

const withForeignOptions = (command: Command): Command =>
  withMacroOptions(command)
    .option('--entry <name>', 'which entry point of a .wgsl or .spv file')
    .option('--constant <name=value>', 'a specialisation constant or an override, by name or id', collect)
    .option('--input-attachment <name=n>', 'which colour attachment a subpass input is, or NAME=texture', collect);

const moduleCommand = (name: string, description: string, example: string): Command =>
  withConfigOptions(mordant.command(name))
    .description(description)
    .argument('[files...]', "TypeScript modules, or folders of them (default: the config's inputs)")
    .addOption(lockOption())
    .option('--locked', 'fail if a mask is not in the lock file yet')
    .option('--dump', 'validate the IR and print it to standard error, after each pass that changes it')
    .addHelpText('after', `\nExample:\n  ${example}`);

const shaderCommand = (name: string, description: string, example: string): Command =>
  withDisplayOptions(moduleCommand(name, description, example))
    .option(
      '--target <target>',
      `one of ${TARGETS.join(', ')}; repeat it for several (default: ${DEFAULT_TARGETS.join(', ')})`,
      addTarget,
    )
    .option(
      '--profile <name>',
      'a platform such as metal-a13 or webgpu (default: the smallest of each target)',
      collect,
    )
    .option('--no-hoist', 'leave work that depends only on parameters in the shader')
    .option('--no-cache', 'compile every variant, and neither read nor write the cache')
    .addOption(
      new Option('--cache-dir <folder>', 'where the cache is (default: node_modules/.cache/mordant)').env(
        'MORDANT_CACHE_DIR',
      ),
    );

shaderCommand(
  'build',
  'write a bundle for each target, and print the report',
  'mordant build shaders --out bundles --target msl',
)
  .option('--watch', 'build again whenever a module, the config or the lock file changes')
  .option('--out <folder>', "each bundle goes in a folder named after its target (default: the config's)")
  .option('--lint', 'print the warnings of the lints, as `report` does')
  .option('--metallib', "also compile the msl bundle into one Metal library, with Xcode's xcrun")
  .option(
    '--sdk <name>',
    "the library's SDK: iphoneos, iphonesimulator or macosx; repeat it for several (default: iphoneos)",
    collect,
  )
  .action(async (files, options) => {
    if (options.watch) (await import('./commands/watch.js')).watchAndBuild({ command: 'build', paths: files, options });
    else process.exitCode = await (await import('./commands/build.js')).build(files, options);
  });

withForeignOptions(
  shaderCommand(
    'report',
    'print budgets, costs, proofs and lints of modules, or of .vert, .frag, .comp, .wgsl and .spv files',
    'mordant report shaders/dress.ts --json',
  ),
)
  .addOption(
    new Option('--to <engine>', 'describe the materials as they are exported to this engine')
      .choices(Object.keys(HOSTS))
      .conflicts(['target', 'profile']),
  )
  .option('--json', 'print the report as JSON, also when a budget or proof fails')
  .addOption(new Option('--markdown', 'print it as Markdown, for a pull request').conflicts('json'))
  .option('--out <file>', 'write the JSON or Markdown to a file, and print the tables')
  .option('--html <file>', 'also write the report as one HTML page, with slot maps and the generated code')
  .option('--baseline <file>', 'compare with an earlier --json report, and fail on a break or a regression')
  .option('--subset', "these are only some of the baseline's shaders, so the others do not count as gone")
  .option(
    '--tolerance <name=amount>',
    'such as samples=1 or arithmetic=5% (default: no new sample or slot, and 10% for estimates)',
    collect,
  )
  .option('--presets <folder>', 'check the JSON files of parameter values in a folder')
  .action(lazily(async () => (await import('./commands/report.js')).report));

moduleCommand(
  'export',
  "write materials for an engine, or a module's functions as an include file",
  'mordant export shaders --to godot --out game/materials\n  mordant export dye.ts --to hlsl --out Assets/Dye.hlsl',
)
  .addOption(
    new Option('--to <target>', 'an engine for materials, or a language for functions')
      .choices([...Object.keys(HOSTS), ...INCLUDE_LANGUAGES])
      .makeOptionMandatory(),
  )
  .option('--out <path>', 'a folder, or for one include its file (default for one include: standard output)')
  .option('--prefix <text>', "goes before the names of an include's functions and structs")
  .option('--watch', 'export again whenever a module, the config or the lock file changes')
  .action(async (files, options) => {
    if (options.watch)
      (await import('./commands/watch.js')).watchAndBuild({ command: 'export', paths: files, options });
    else process.exitCode = await (await import('./commands/export.js')).exportTo(files, options);
  });

withForeignOptions(mordant.command('cross'))
  .description('translate one shader from GLSL, WGSL or SPIR-V, with its uniform layout unchanged')
  .argument('<file>', 'a .vert, .frag, .comp, .wgsl or .spv file')
  .addOption(
    new Option('--to <target>', 'a target, or ts for a module of the DSL')
      .choices([...TARGETS, 'ts'])
      .makeOptionMandatory(),
  )
  .option('--out <file>', 'where the code goes (default: standard output)')
  .option(
    '--vertex <file>',
    "the vertex stage that this one links with (default: for WebGL's GLSL, the .vert beside it)",
  )
  .option('--profile <name>', "the platform whose limits it must fit (default: the target's smallest)", collect)
  .addHelpText('after', '\nExample:\n  mordant cross water.frag --to msl --out water.metal')
  .action(lazily(async () => (await import('./commands/cross.js')).cross));

mordant
  .command('render')
  .description('draw a material on a model, or a fullscreen shader, with no GPU')
  .argument('<file>', 'a TypeScript module that exports the shader')
  .requiredOption('--out <picture.png>', 'where the picture goes')
  .option('--shader <name>', 'which shader, if the module exports several')
  .option('--tier <name>', 'a tier, with any static options appended after - (default: the first)')
  .option('--params <json>', 'parameter values: a JSON object, or a file that holds one')
  .option('--texture <name=file>', 'an image for a texture; repeat a name for layers or cube faces', collect)
  .option('--size <pixels>', 'such as 256 or 640x360 (default: 512)')
  .option('--pass <name>', 'draw this pass; repeat it for several (default: all that write colour)', collect)
  .option('--uniforms <json>', "values for an engine's own uniform blocks, as for --params")
  .option('--model <name>', 'what a material is drawn on: sphere, cloth or plane (default: sphere)')
  .option('--scene <file>', 'a module that exports a mesh, textures and values as its default')
  .option('--preset <name>', "start from one of the material's presets")
  .option('--background <colour>', 'such as #20242a (default: transparent)')
  .option('--antialias', 'draw four samples for each pixel')
  .addOption(lockOption())
  .option('--half', 'round what may run in half precision, as a phone would')
  .addHelpText(
    'after',
    `\nExample:\n  mordant render dress.ts --out dress.png --texture baseColor=cloth.png --params '{"shine":{"power":2}}'`,
  )
  .action(lazily(async () => (await import('./commands/render.js')).render));

mordant
  .command('bake')
  .description('run a bake or a lookup table on the CPU, and write its texture')
  .argument('<file>', 'a TypeScript module that exports the bake')
  .requiredOption('--out <file>', 'a .ktx2 file, or for one layer of 8 bits a .png')
  .option('--shader <name>', 'which bake, if the module exports several')
  .option('--params <json>', 'parameter values: a JSON object, or a file that holds one')
  .option('--texture <name=file>', 'an image for a texture; repeat a name for layers or cube faces', collect)
  .option('--uniforms <json>', 'values for uniform blocks, as for --params')
  .addHelpText('after', '\nExample:\n  mordant bake makeup.ts --out face.ktx2 --texture skin=skin.png')
  .action(lazily(async () => (await import('./commands/bake.js')).bake));

withConfigOptions(mordant.command('preview'))
  .description('serve a page that shows a shader with its controls, budget and code, and updates on each save')
  .argument('<file>', 'a TypeScript module that exports shaders')
  .option('--port <number>', 'on 127.0.0.1 (default: any that is free)', parsePort)
  .option('--model <file>', 'a .gltf or .glb within the project')
  .option('--scene <file>', 'a module that exports a mesh, textures and values, as for render')
  .addHelpText('after', '\nExample:\n  mordant preview shaders/dress.ts --model art/dress.glb')
  .action(async (file, options) => (await import('./commands/preview.js')).preview(file, options));

withMacroOptions(mordant.command('declare'))
  .description('write a TypeScript module that exports the functions of a shader library, with their types')
  .argument('<file>', 'a file of functions, such as noise.hlsl or noise.glsl')
  .option('--out <file>', 'where the module goes (default: standard output)')
  .addHelpText('after', '\nExample:\n  mordant declare shaders/noise.hlsl --out shaders/noise.ts -D OCTAVES=4')
  .action(lazily(async () => (await import('./commands/declare.js')).declare));

addAssetCommands(mordant);

mordant
  .command('init')
  .description('write a small Vite project that draws a material, and overwrite nothing')
  .argument('[folder]', 'where it goes', '.')
  .addHelpText('after', '\nExample:\n  mordant init my-game')
  .action(lazily(async () => (await import('./commands/init.js')).init));

await mordant.parseAsync().catch(fail);
