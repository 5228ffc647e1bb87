/** Runs Apple's tools, with no shell between. */

import { execFile } from 'node:child_process';
import type { MetalSdk } from '@mordant/format';
import { UsageError } from '@mordant/project/usage-error';

const NO_XCRUN = `--metallib needs xcrun, which is not on the PATH. It comes with Xcode, on macOS.
Build without --metallib to get the .metal files, which Xcode or the app can compile.`;

const HOW_TO_INSTALL = `Install Xcode, and choose it with \`sudo xcode-select --switch /Applications/Xcode.app\`.
From Xcode 26 on, also run \`xcodebuild -downloadComponent MetalToolchain\`.`;

/** Returns the tool's output if it failed, and undefined if it succeeded. */
export function xcrun(sdk: MetalSdk, args: readonly string[], cwd?: string): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    execFile('xcrun', ['--sdk', sdk, ...args], { cwd, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new UsageError(NO_XCRUN));
      else if (!error) resolve(undefined);
      else resolve(`${stderr}${stdout}`.trim() || `It ended with ${error.signal ?? error.code}, and said nothing.`);
    });
  });
}

export async function checkToolchain(sdk: MetalSdk): Promise<void> {
  // Finding `metal` is not enough: without the toolchain, Xcode 26 has a stand-in of that name which only fails.
  const complaint = (await xcrun(sdk, ['metal', '--version'])) ?? (await xcrun(sdk, ['--find', 'metallib']));
  if (complaint === undefined) return;
  throw new UsageError(
    `--metallib needs the Metal toolchain for ${sdk}, which xcrun cannot run:\n${complaint.replace(/^/gm, '  ')}\n${HOW_TO_INSTALL}`,
  );
}
