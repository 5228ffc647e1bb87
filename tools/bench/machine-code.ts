import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';

export interface MachineCode {
  readonly instructions: number;
  readonly registers: number;
}

/** What `tools/isa-stats` makes of a fragment stage. It runs from the repository's root. */
export function machineCodeOf(spirv: Uint8Array): MachineCode {
  const file = 'out/bench/fragment.spv';
  mkdirSync('out/bench', { recursive: true });
  writeFileSync(file, spirv);
  const output = execFileSync('tools/isa-stats/isa-stats', [file], { encoding: 'utf8' });
  const { Instructions, VGPRs } = JSON.parse(output) as Record<string, number>;
  return { instructions: Instructions!, registers: VGPRs! };
}
