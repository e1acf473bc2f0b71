// Runs the engine off the page's thread.

import type { Message } from "./protocol.ts";
import type { News, Order } from "./tasks.ts";

const POLL_MILLISECONDS = 200;

interface Exports {
  memory: WebAssembly.Memory;
  serve(length: number): void;
}

let engine: Promise<Exports> | undefined;
let memory: WebAssembly.Memory;
let request = new Uint8Array();
let panic: string | undefined;

/** An address arrives as a signed number, and the memory may be larger than 2 GiB. */
const bytesAt = (start: number, length: number) =>
  new Uint8Array(memory.buffer, start >>> 0, length);

/** The address that the page revokes to stop a search, and when it was last tried. */
const signal = { address: undefined as string | undefined, tried: 0, isRevoked: false };

/**
 * A worker that is searching hears no messages, and shared memory needs headers that a static host
 * does not send. But it can read a blob's address synchronously, until the page revokes that.
 */
function isStopAsked(): boolean {
  const { address, tried, isRevoked } = signal;
  if (!address || isRevoked || performance.now() < tried + POLL_MILLISECONDS) return isRevoked;
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
  } catch {
    signal.isRevoked = true;
  }
  signal.tried = performance.now();
  return signal.isRevoked;
}

const host = {
  is_stop_asked: isStopAsked,
  now: () => performance.now(),
  take: (start: number) => bytesAt(start, request.length).set(request),
  give(start: number, length: number) {
    const message: Message = JSON.parse(new TextDecoder().decode(bytesAt(start, length)));
    if (message.kind === "panic") panic = message.body;
    else postMessage(message);
  },
};

/** Why the engine stopped dead, in words for the user. */
function explain(error: unknown): string {
  if (panic !== undefined) return `Daedal met a bug in itself. Please report it.\n${panic}`;
  const text = String(error);
  if (/call stack|recursion|out of bounds/i.test(text)) {
    return "The rules nest too deeply for the browser's stack.";
  }
  // An allocation that fails ends in this instruction, with no panic before it.
  if (/unreachable|memory/i.test(text)) {
    return "The browser ran out of memory.";
  }
  return `The engine stopped: ${text}`;
}

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  const instance = await WebAssembly.instantiate(module, { host });
  return instance.exports as unknown as Exports;
}

async function serve(text: string) {
  try {
    const exports = await engine;
    if (!exports) throw new Error("the engine was not loaded");
    memory = exports.memory;
    request = new TextEncoder().encode(text);
    exports.serve(request.length);
  } catch (error) {
    postMessage({ kind: "crashed", body: explain(error) } satisfies News);
  }
}

addEventListener("message", ({ data }: MessageEvent<Order>) => {
  if ("request" in data) return void serve(data.request);
  engine = instantiate(data.module);
  signal.address = data.signal;
});
