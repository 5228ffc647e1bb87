/** Figures as messages and reports spell them. */

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export const percentage = (share: number): string => `${(100 * share).toFixed(1)}%`;
