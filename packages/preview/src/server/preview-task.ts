/** The process of one build for the preview. Without a request, it builds the studio. */

import { serveTask } from '@mordant/project/live/serve-task';
import type { EncodedPart } from '../parts.js';
import { buildForPreview, buildStudio, type PreviewRequest } from './build.js';

await serveTask<PreviewRequest | undefined, EncodedPart>((request, send) =>
  request ? buildForPreview(request, send) : buildStudio(send),
);
