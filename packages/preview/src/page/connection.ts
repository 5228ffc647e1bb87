import { decodePart, type Parts } from '../parts.js';

/** Calls `receive` with the parts that have changed, and `onLink` as the server comes and goes. */
export function connect(receive: (parts: Partial<Parts>) => void, onLink: (isUp: boolean) => void): void {
  const known = new Map<string, string>();
  let queue = Promise.resolve();
  async function catchUp(versions: Record<string, string>): Promise<void> {
    const changed = Object.keys(versions).filter((name) => known.get(name) !== versions[name]);
    const parts = await Promise.all(
      changed.map(async (name) => [name, decodePart(await (await fetch(`/parts/${name}`)).text())]),
    );
    for (const name of changed) known.set(name, versions[name]!);
    if (parts.length > 0) receive(Object.fromEntries(parts));
  }
  const events = new EventSource('/events');
  events.addEventListener('open', () => onLink(true));
  events.addEventListener('error', () => onLink(false));
  events.addEventListener('message', ({ data }: MessageEvent<string>) => {
    queue = queue.then(() => catchUp(JSON.parse(data))).catch(reportError);
  });
}
