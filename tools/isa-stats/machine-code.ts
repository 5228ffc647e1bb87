import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface MachineCode {
  readonly instructions: number;
  readonly registers: number;
}

/** What `tools/isa-stats` makes of a fragment stage. It runs from the repository's root. */
export function machineCodeOf(spirv: Uint8Array): MachineCode {
  const folder = mkdtempSync(join(tmpdir(), 'mordant-isa-'));
  const file = join(folder, 'fragment.spv');
  writeFileSync(file, spirv);
  const output = execFileSync('tools/isa-stats/isa-stats', [file], { encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  const { Instructions, VGPRs } = JSON.parse(output) as Record<string, number>;
  return { instructions: Instructions!, registers: VGPRs! };
}
