/** Everything on the page is built from nodes, so the author's names stay text. */

export type Child = Node | string | false | undefined;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'style'>> & { style?: string } = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  fill(made, ...children);
  return made;
}

export const fill = (parent: Element, ...children: Child[]): void =>
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));

export const byId = (id: string): HTMLElement => document.getElementById(id)!;

export interface Choice<T extends string> {
  readonly label: string;
  readonly choices: readonly T[];
  readonly chosen: T;
  choose(this: void, choice: T): void;
}

export function menu<T extends string>({ label, choices, chosen, choose }: Choice<T>): HTMLElement {
  const options = choices.map((choice) => element('option', { value: choice, selected: choice === chosen }, choice));
  const select = element('select', { ariaLabel: label, onchange: () => choose(select.value as T) }, ...options);
  return element('label', {}, element('span', {}, label), select);
}

const MOST_BUTTONS = 4;

/** Buttons side by side, or a menu where they would be many. */
export function switcher<T extends string>(choice: Choice<T>): HTMLElement {
  const { label, choices, chosen, choose } = choice;
  if (choices.length > MOST_BUTTONS) return menu(choice);
  const buttons = choices.map((name) =>
    element('button', { ariaPressed: String(name === chosen), onclick: () => choose(name) }, name),
  );
  return element('div', { className: 'switcher', role: 'group', ariaLabel: label }, ...buttons);
}

export function acceptDrops(zone: HTMLElement, receive: (files: File[]) => void): void {
  for (const kind of ['dragover', 'dragleave', 'drop'] as const) {
    zone.addEventListener(kind, (event) => {
      event.preventDefault();
      event.stopPropagation();
      zone.classList.toggle('dropping', kind === 'dragover');
      if (kind === 'drop') receive([...(event.dataTransfer?.files ?? [])]);
    });
  }
}

export function chooseFiles(accept: string, receive: (files: File[]) => void): void {
  const input = element('input', { type: 'file', multiple: true, accept, onchange: () => receive([...input.files!]) });
  input.click();
}

export function saveAs(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  element('a', { href, download: name }).click();
  URL.revokeObjectURL(href);
}
