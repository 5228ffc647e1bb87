/** The setup file that `mordant/vite` gives vitest. */

import { loaderHooks } from './loader-hooks.js';

loaderHooks.install();
