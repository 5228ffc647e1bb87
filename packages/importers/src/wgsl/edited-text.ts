/** Replaces the characters from `start` to `end`. */
export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
  /** For a text that is moved: the offset that it is copied from, before this edit. */
  readonly source?: number;
}

/** An edit keeps those of what it replaces, so that later lines keep their numbers. */
export const lineBreaksOf = (text: string): string => text.replace(/[^\n]/g, '');

/** A text, and the way back from its offsets to those of the text that it was at first. */
export class EditedText {
  private readonly edits: Edit[] = [];

  constructor(public text: string) {}

  edit(edit: Edit): void {
    this.text = this.text.slice(0, edit.start) + edit.text + this.text.slice(edit.end);
    this.edits.push(edit);
  }

  originalOffset(offset: number): number {
    return this.edits.reduceRight((later, { start, end, text, source }) => {
      if (later < start) return later;
      if (later >= start + text.length) return later - text.length + end - start;
      return source === undefined ? start : source + later - start;
    }, offset);
  }
}
