/** Says how far a build has come, once it has taken long enough for someone to wonder. */

type Stream = Pick<NodeJS.WriteStream, 'isTTY' | 'write'>;

/** Milliseconds before the first update, and between updates. A log gets few, since it keeps them all. */
const PACE = { terminal: { first: 500, next: 100 }, log: { first: 10_000, next: 10_000 } };

const ERASE_LINE = '\u001B[K';

export class Progress {
  private readonly inPlace: boolean;
  private readonly pace: (typeof PACE)['log'];
  private due: number;
  private isShowing = false;

  constructor(
    private readonly stream: Stream,
    private readonly now = (): number => performance.now(),
  ) {
    this.inPlace = stream.isTTY && process.env.TERM !== 'dumb';
    this.pace = this.inPlace ? PACE.terminal : PACE.log;
    this.due = now() + this.pace.first;
  }

  update(done: number, total: number): void {
    if (done === total || this.now() < this.due) return;
    this.due = this.now() + this.pace.next;
    this.isShowing = this.inPlace;
    this.stream.write(`Compiled ${done} of ${total} variants${this.inPlace ? `${ERASE_LINE}\r` : '\n'}`);
  }

  clear(): void {
    if (this.isShowing) this.stream.write(ERASE_LINE);
    this.isShowing = false;
  }
}
