/** Options that several commands share. */

import { Option, type Command } from 'commander';

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const lockOption = (): Option =>
  new Option('--lock <file>', "where the masks' channels are recorded (default: the package's mordant.lock.json)");

export const withConfigOptions = (command: Command): Command =>
  command
    .option('--config <file>', 'the config (default: the nearest mordant.config.ts)')
    .option('--no-config', 'use no config');

export const withDisplayOptions = (command: Command): Command =>
  command
    .option('--screen <size>', 'the screen size for bandwidth estimates (default: 1125x2436)')
    .option('--fps <rate>', 'likewise (default: 60)')
    .option('--bus <GB/s>', 'likewise (default: 34)');

/** An action whose code loads only when it runs, and whose result is the exit status. */
export function lazily<Given extends unknown[]>(load: () => Promise<(...given: Given) => Promise<number>>) {
  return async (...given: Given): Promise<void> => void (process.exitCode = await (await load())(...given));
}
