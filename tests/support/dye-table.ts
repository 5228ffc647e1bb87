/** What the dye gives with its default curve, in the working space. */
export const DYE_TABLE = [
  { color: [0.6, 0.5, 0.4], hsv: [0.6, 0.8, 0.9], mask: 1, gradient: 1, result: [0.10262, 0.26682, 0.51311] },
  { color: [0.02, 0.01, 0.01], hsv: [0.95, 0.7, 1], mask: 1, gradient: 1, result: [0.02104, 0.00631, 0.01073] },
  { color: [0, 0, 0], hsv: [0.33, 1, 1], mask: 1, gradient: 1, result: [0.00036, 0.01799, 0] },
  { color: [0.1, 0.12, 0.15], hsv: [-0.1, 1, 0.8], mask: 0.5, gradient: 0.5, result: [0.10694, 0.06, 0.10916] },
];
