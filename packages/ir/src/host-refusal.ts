import type { Diagnostic } from './diagnostics.js';
import type { Host } from './host.js';
import { positionOf, type Instruction, type Owner } from './instructions.js';

/** The engine and the atlas run on behalf of the others. */
const isPart = ({ kind }: Owner): boolean => kind === 'effect' || kind === 'base';

/** An error that names the part which wrote some code, and the host. `need` completes "Effect `x` needs". */
export function lackedBy(host: Host, need: string, code: Pick<Instruction, 'origins'>, fix?: string): Diagnostic {
  const { origins } = code;
  const owner = origins.map((origin) => origin.owner).find(isPart);
  const effect = origins[0]?.effect ?? (owner?.kind === 'effect' ? owner.name : undefined);
  const subject = effect ? `Effect \`${effect}\`` : owner ? `Base \`${owner.name}\`` : 'This material';
  const otherwise = effect ? 'leave the effect out of the material that you export' : 'export it with another base';
  return {
    code: 'not-exported',
    message: `${subject} needs ${need}, which ${host.title} does not have.`,
    position: positionOf(code),
    fix: fix ? `${fix}, or ${otherwise}.` : `Do without that, or ${otherwise}.`,
  };
}
