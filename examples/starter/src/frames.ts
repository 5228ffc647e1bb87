/** Vite's overlay shows the faults of a build. This one shows those of starting and drawing, until the next edit. */

import type { CompiledShader } from 'mordant/runtime';

const overlay = Object.assign(document.createElement('pre'), { role: 'alert', hidden: true });
overlay.style.cssText = `position: fixed; inset: 2em 2em auto; padding: 1.5em; white-space: pre-wrap;
  border-top: 6px solid #ff5555; background: #262931; color: #ffb3b3`;
document.body.append(overlay);

function show(fault: unknown): void {
  overlay.textContent = fault instanceof Error ? fault.message : String(fault);
  overlay.hidden = false;
}

addEventListener('error', ({ error, message }) => show(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => show(reason));

export interface Scene {
  /** Settles once the latest build has taken effect. */
  ready(): Promise<void>;
  draw(seconds: number): void;
}

export async function keepDrawing(shader: CompiledShader, start: () => Promise<Scene>): Promise<void> {
  // A page that has failed to start has nothing that could take up a new build.
  const startAgain = (): void => void (overlay.hidden || location.reload());
  shader.watchers.add(startAgain);
  const scene = await start();
  shader.watchers.delete(startAgain);
  shader.watchers.add(() => scene.ready().then(() => (overlay.hidden = true)));
  requestAnimationFrame(function frame(milliseconds) {
    requestAnimationFrame(frame);
    if (overlay.hidden) scene.draw(milliseconds / 1000);
  });
}
