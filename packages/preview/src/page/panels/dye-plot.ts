import type { GroupParameter } from '@mordant/format';
import { checkDyeCurve, dyeCurveAt, type DyeCurve } from '@mordant/materials';
import { element } from '../dom.js';

const CURVE: readonly (keyof DyeCurve)[] = ['gamma', 'midpoint', 'slope', 'edgeMin', 'edgeMax'];

const [WIDTH, HEIGHT, MARGIN] = [600, 200, 10];

export const hasDyeCurve = ({ fields }: GroupParameter): boolean =>
  CURVE.every((key) => fields.some(({ name }) => name === key));

/** From the cloth's brightness to the dyed one's. A stretch that runs backwards is red. */
export class DyePlot {
  private readonly canvas = element('canvas', {
    width: WIDTH,
    height: HEIGHT,
    role: 'img',
    ariaLabel: 'The dye curve',
  });
  private readonly warning = element('figcaption', { className: 'bad' });
  readonly element = element('figure', { className: 'plot' }, this.canvas, this.warning);

  show(curve: DyeCurve<number>): void {
    const context = this.canvas.getContext('2d')!;
    const trace = (
      color: string,
      width: number,
      from: number,
      to: number,
      heightAt: (value: number) => number,
    ): void => {
      Object.assign(context, { strokeStyle: color, lineWidth: width }).beginPath();
      for (let value = from; value <= to; value += 1 / WIDTH)
        context.lineTo(
          MARGIN + value * (WIDTH - 2 * MARGIN),
          HEIGHT - MARGIN - heightAt(value) * (HEIGHT - 2 * MARGIN),
        );
      context.stroke();
    };
    const fall = checkDyeCurve(curve);
    context.clearRect(0, 0, WIDTH, HEIGHT);
    for (const height of [0, 0.5, 1]) trace('#ffffff14', 2, 0, 1, () => height);
    trace('#ffffff30', 2, 0, 1, (value) => value);
    trace('#e8a33d', 4, 0, 1, (value) => dyeCurveAt(value, curve));
    if (fall) trace('#ff6b63', 6, fall.from, fall.to, (value) => dyeCurveAt(value, curve));
    this.warning.textContent = fall ? `It falls by ${fall.steps} of 255, which shows as a band in folds.` : '';
  }
}
