import { spawn } from 'node:child_process';

export interface Outcome {
  readonly output: Buffer;
  /** Empty if it succeeded. */
  readonly complaint: string;
}

/** Runs an outside program. One that is not installed is an error, never a reason to skip. */
export function tryProgram(
  command: string,
  args: readonly string[],
  input: string | Uint8Array = '',
): Promise<Outcome> {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args);
    const [output, errors]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk: Buffer) => output.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => errors.push(chunk));
    child.on('error', (error) => reject(new Error(`The conformance suite needs ${command}: ${error.message}`)));
    child.on('close', (status, signal) => {
      const complaint =
        status === 0
          ? ''
          : `${command} ended with ${signal ?? status}\n${Buffer.concat([...errors, ...output])
              .subarray(0, 4000)
              .toString()}`;
      resolve({ output: Buffer.concat(output), complaint });
    });
    // A program that stops early closes its input, and its status says why.
    child.stdin.on('error', () => {}).end(input);
  });
}

export async function runProgram(
  command: string,
  args: readonly string[],
  input?: string | Uint8Array,
): Promise<Buffer> {
  const { output, complaint } = await tryProgram(command, args, input);
  if (complaint) throw new Error(complaint);
  return output;
}
