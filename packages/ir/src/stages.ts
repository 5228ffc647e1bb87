import { DRAW_STAGES, type Stage } from '@mordant/format';

export const STAGES: readonly Stage[] = [...DRAW_STAGES, 'compute'];

export interface Drawn<T> {
  readonly vertex: T;
  readonly fragment: T;
  readonly compute?: undefined;
}

export interface Dispatched<T> {
  readonly vertex?: undefined;
  readonly fragment?: undefined;
  readonly compute: T;
}

/** One value for each stage of a pass: vertex and fragment, or compute. */
export type ByStage<T> = Drawn<T> | Dispatched<T>;

export const stagesOf = (stages: ByStage<unknown>): readonly Stage[] => (stages.compute ? ['compute'] : DRAW_STAGES);

export const eachStage = <T>(stages: ByStage<T>): T[] =>
  stages.compute ? [stages.compute] : [stages.vertex!, stages.fragment!];

/** The stage that runs most often: fragment or compute. */
export const mainStageOf = <T>(stages: ByStage<T>): T => (stages.compute ?? stages.fragment)!;

export function mapStages<T, U>(stages: Drawn<T>, make: (item: T, stage: Stage) => U): Drawn<U>;
export function mapStages<T, U>(stages: ByStage<T>, make: (item: T, stage: Stage) => U): ByStage<U>;
export function mapStages<T, U>(stages: ByStage<T>, make: (item: T, stage: Stage) => U): ByStage<U> {
  if (stages.compute) return { compute: make(stages.compute, 'compute') };
  return { vertex: make(stages.vertex!, 'vertex'), fragment: make(stages.fragment!, 'fragment') };
}
