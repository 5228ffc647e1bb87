/** The arguments of `mordant assets`. What runs each command is loaded only then. */

import { Option, type Command } from 'commander';
import { collect, lazily, lockOption, withConfigOptions, withDisplayOptions } from '../options.js';

export function addAssetCommands(mordant: Command): void {
  const assets = mordant
    .command('assets')
    .description("pack masks into a material's channels, audit textures, and clean up glTF")
    .addHelpText('after', '\nExample:\n  mordant assets audit art');

  withConfigOptions(assets.command('pack'))
    .description("write a material's packed textures from one grey image for each mask")
    .argument('<file>', 'a TypeScript module that exports the material')
    .argument('<folder>', 'the images, named as in silk.png or Robe_Roughness.tif')
    .requiredOption('--out <folder>', 'where the PNG files go')
    .option('--shader <name>', 'which one, if the module exports several')
    .option('--image <name=file>', 'the image for a mask, whatever its name; repeat it for several', collect)
    .option('--fill <name=value>', 'one value from 0 to 1 in place of an image; repeat it for several', collect)
    .option('--only <texture>', 'write this texture; repeat it for several (default: all)', collect)
    .addOption(lockOption())
    .option('--locked', 'fail if a mask is not in the lock file yet')
    .addHelpText(
      'after',
      '\nExample:\n  mordant assets pack shaders/dress.ts art/dress --out textures --fill metalness=0',
    )
    .action(lazily(async () => (await import('./pack.js')).pack));

  withDisplayOptions(withConfigOptions(assets.command('audit')))
    .description('report the memory, waste and bandwidth of textures, and the draws of a model')
    .argument('<path>', 'a folder of images, or a .gltf or .glb')
    .option('--material <file>', 'a TypeScript module that exports the material which reads them')
    .option('--shader <name>', 'which one, if the module exports several')
    .option('--tier <name>', "the tier whose samples and budget apply (default: the material's first)")
    .addOption(lockOption())
    .option('--json', 'print the report as JSON')
    .addOption(new Option('--markdown', 'print it as Markdown, for a pull request').conflicts('json'))
    .option('--out <file>', 'write the JSON or Markdown to a file, and print the tables')
    .option('--html <file>', 'also write it as one page')
    .addHelpText('after', '\nExample:\n  mordant assets audit textures --material shaders/dress.ts')
    .action(lazily(async () => (await import('./audit.js')).audit));

  assets
    .command('optimize')
    .description("join a model's draws where that changes no picture and loses no name")
    .argument('<file>', 'a .gltf or .glb')
    .requiredOption('--out <file>', 'another .gltf or .glb')
    .option('--join-named', 'also merge materials that differ only in name, and join nodes that have names')
    .option('--split-sides', 'also make closed surfaces single-sided, which hides them from inside and may add draws')
    .addHelpText('after', '\nExample:\n  mordant assets optimize art/hero.glb --out models/hero.glb')
    .action(lazily(async () => (await import('./optimize.js')).optimize));
}
