/** Makes the command line's file operations fail, or stops it in the middle of one. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MAIN, Project, ROOT } from './project.js';

export const FULL_DISK = `if (name === 'writeFileSync') { real(args[0], 'half'); fail('ENOSPC'); }`;

/**
 * Node's arguments for it. `fault` is code that runs before each change to the disk, from the first lock on. It sees the
 * function's `name`, its `args`, the `real` one, a count of `calls` from 1, and `fail(code)`. Without `isNative`, the system
 * cannot exchange two paths.
 */
export function faultArguments({ fault, isNative = true }) {
  const script = join(new Project().folder, 'fault.cjs');
  writeFileSync(
    script,
    `const fs = require('node:fs');
const native = require(${JSON.stringify(join(ROOT, 'node_modules/fs-native-extensions'))});
let [calls, isLocked, depth] = [0, false, 0];
const fail = (code) => { throw Object.assign(new Error(code), { code, syscall: 'test' }); };
function wrap(owner, name) {
  const real = owner[name];
  owner[name] = (...args) => {
    if (isLocked && depth === 0) { calls++; depth++; try { ${fault}; } finally { depth--; } }
    isLocked ||= String(args[0]).endsWith('.mordant-writing');
    depth++;
    try { return real(...args); } finally { depth--; }
  };
}
for (const name of ['mkdirSync', 'writeFileSync', 'linkSync', 'renameSync', 'rmSync']) wrap(fs, name);
if (${isNative}) wrap(native, 'swapSync');
else native.swapSync = () => fail('EINVAL');`,
  );
  return ['--require', script, MAIN];
}

export const runWithFault = (project, options, ...args) =>
  project.exec(process.execPath, ...faultArguments(options), ...args);
