import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { UsageError } from '@mordant/project/usage-error';
import type { EncodedPart } from '../parts.js';

const PAGE_FILES = {
  '/': ['page.html', 'text/html'],
  '/page.js': ['page.js', 'text/javascript'],
  '/page.css': ['page.css', 'text/css'],
};

const HEADERS = {
  'cache-control': 'no-store',
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
};

/** It answers from memory, with the page and the parts that it was given. No request ever names a file. */
export class PreviewServer {
  private readonly server = createServer((request, response) => this.answer(request, response));
  private readonly answers = new Map<string, { readonly type: string; readonly body: string }>();
  private readonly versions = new Map<string, string>();
  private readonly listeners = new Set<ServerResponse>();

  constructor() {
    for (const [path, [file, type]] of Object.entries(PAGE_FILES))
      this.answers.set(path, {
        type: type!,
        body: readFileSync(new URL(`../../preview/${file}`, import.meta.url), 'utf8'),
      });
  }

  /** Port 0 is any that is free. Resolves to the page's address. */
  async listen(port: number): Promise<string> {
    await once(this.server.listen(port, '127.0.0.1'), 'listening').catch((error: Error) => {
      throw new UsageError(`Cannot listen on port ${port}: ${error.message}`);
    });
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/`;
  }

  /** It is sent to the open pages, unless it has not changed. */
  publish({ name, text }: EncodedPart): void {
    this.answers.set(`/parts/${name}`, { type: 'application/json', body: text });
    this.versions.set(name, createHash('sha256').update(text).digest('hex'));
    for (const listener of this.listeners) this.announce(listener);
  }

  private announce(listener: ServerResponse): void {
    listener.write(`data: ${JSON.stringify(Object.fromEntries(this.versions))}\n\n`);
  }

  private answer({ url = '', headers }: IncomingMessage, response: ServerResponse): void {
    // Any site can point a name of its own at this address, and would then be allowed to read the answers.
    if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(headers.host ?? '')) return void response.writeHead(403).end();
    if (url === '/events') {
      this.listeners.add(response.writeHead(200, { ...HEADERS, 'content-type': 'text/event-stream' }));
      response.on('close', () => this.listeners.delete(response));
      return this.announce(response);
    }
    const found = this.answers.get(url.split('?')[0]!);
    if (found) response.writeHead(200, { ...HEADERS, 'content-type': `${found.type}; charset=utf-8` }).end(found.body);
    else response.writeHead(404).end();
  }
}
