import type { Square } from "../../pkg/queenc_web.js";

export const named = ([row, col]: Square) => `${row},${col}`;

export const number = (value: number | bigint) => value.toLocaleString("en");

export const counted = (count: number | bigint, noun: string) =>
  `${number(count)} ${noun}${Number(count) === 1 ? "" : "s"}`;

/** The library's messages start in lower case. */
export const sentence = (text: string) => text.replace(/^[a-z](?=[a-z]* |[a-z]*: )/, (first) => first.toUpperCase());

export function listed(names: string[], most = 12): string {
  const shown = names.length > most ? [...names.slice(0, most), `${number(names.length - most)} more`] : names;
  const separator = names.some((name) => name.includes(",")) ? "; " : ", ";
  return [shown.slice(0, -1).join(separator), ...shown.slice(-1)].filter(Boolean).join(" and ");
}
