import { fail } from '../errors.js';
import { requireRecorder, type Recorder } from '../recording/recorder.js';

/** Runs `emit` with the author's line as its origin. `subject` names what only a kernel can do. */
export function inKernel<T>(subject: string, emit: (recorder: Recorder) => T): T {
  const recorder = requireRecorder(subject);
  if (recorder.stage !== 'compute')
    fail(
      'wrong-stage',
      `${subject} works only in a kernel, but this is the ${recorder.stage} stage.`,
      'Move it to a `compute` shader.',
    );
  // It has no id, so that a bounds test around it is not reported as a branch of the author's.
  const { owner, site } = recorder.newOrigin();
  return recorder.withOrigin({ owner, site }, () => emit(recorder));
}
