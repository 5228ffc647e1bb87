/** What a manifest or a report says of the Mordant that wrote it. It is that of `package.json`, which a browser cannot read. A test keeps the two equal. */
export const MORDANT_VERSION = '0.1.0';
