// Each task's part of the protocol, and what passes between the page and a worker besides.

import type { Item, LevelId, Message, Reply, Task, Texts } from "./protocol.ts";

export type TaskName = Task["name"];
export type Takes<T extends TaskName> = Omit<Extract<Task, { name: T }>, "name">;
export type Gives<T extends TaskName> = Extract<Reply, { task: T }>["body"];
export type Sends<T extends TaskName> = Extract<Item, { task: T }>["body"];

/** From the page to a worker: first the module and any stop signal, and then requests as JSON. */
export type Order = { module: WebAssembly.Module; signal?: string } | { request: string };

/** From a worker to the page. */
export type News = Message | { kind: "crashed"; body: string };

export const NO_TEXTS: Texts = { source: "", input: "", uses: {} };
export const FIRST_LEVEL: LevelId = { from: "puzzle", index: 0 };

export function isLevelId(value: unknown): value is LevelId {
  const { from, index } = (value ?? {}) as Partial<LevelId>;
  return (from === "puzzle" || from === "input") && Number.isInteger(index) && Number(index) >= 0;
}

/** The texts in something that was stored or sent, which need not have `uses`. */
export function textsIn(value: unknown): Texts | undefined {
  const { source, input, uses = {} } = (value ?? {}) as Partial<Texts>;
  const isText = (text: unknown) => typeof text === "string";
  const hasUses = typeof uses === "object" && uses !== null && Object.values(uses).every(isText);
  return isText(source) && isText(input) && hasUses ? { source, input, uses } : undefined;
}

export function areSame(a: Texts, b: Texts): boolean {
  const hasSameUses = JSON.stringify(a.uses) === JSON.stringify(b.uses);
  return a.source === b.source && a.input === b.input && hasSameUses;
}
