// The page's side of the workers.

import { inflate } from "./bytes.ts";
import type { Gives, Message, Order, Progress, Sends, Takes, Task, Texts } from "./protocol.ts";

/** What a worker is made from. */
export interface Engine {
  module: WebAssembly.Module;
  workerUrl: string;
}

export async function loadEngine(packed: Blob, workerUrl: string): Promise<Engine> {
  return { module: await WebAssembly.compile(await inflate(packed, "gzip")), workerUrl };
}

/** A request was given up, since its answer is no longer wanted. */
export class Stopped extends Error {}

/** What to tell the user of a request that failed. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Listeners<T extends Task> {
  onItem?: (item: Sends<T>) => void;
  onProgress?: (progress: Progress) => void;
}

interface Pending {
  request: string;
  onItem: (item: unknown) => void;
  onProgress: (progress: Progress) => void;
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
}

/**
 * One worker, which answers requests in order. A search cannot be interrupted from outside, so to
 * stop one the worker is ended, and another is started when it is next needed.
 */
export class Runner {
  private worker: Worker | undefined;
  private readonly queue: Pending[] = [];
  private watchdog: number | undefined;

  /** With `patience`, a request that takes more milliseconds than that fails. */
  constructor(
    private readonly engine: Engine,
    private readonly patience?: number,
  ) {}

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  ask<T extends Task>(
    task: T,
    document: Texts,
    details: Takes<T>,
    listeners: Listeners<T> = {},
  ): Promise<Gives<T>> {
    return new Promise((resolve, reject) => {
      // JSON can carry half of a surrogate pair, but Rust's strings cannot.
      const texts = {
        source: document.source.toWellFormed(),
        input: document.input.toWellFormed(),
      };
      this.queue.push({
        request: JSON.stringify({ task, document: texts, ...(details as object) }),
        onItem: (item) => listeners.onItem?.(item as Sends<T>),
        onProgress: (progress) => listeners.onProgress?.(progress),
        resolve: (reply) => resolve(reply as Gives<T>),
        reject,
      });
      if (this.queue.length === 1) this.begin();
    });
  }

  /** Gives up every request, and frees the worker's memory. */
  stop() {
    this.endWorker();
    for (const pending of this.queue.splice(0)) pending.reject(new Stopped());
  }

  private begin() {
    const pending = this.queue[0];
    if (!pending) return;
    this.worker ??= this.startWorker();
    this.worker.postMessage({ request: pending.request } satisfies Order);
    if (this.patience !== undefined) {
      const body = "This is taking too long for the browser, so it was stopped.";
      this.watchdog = window.setTimeout(() => this.hear({ kind: "crashed", body }), this.patience);
    }
  }

  private startWorker(): Worker {
    const worker = new Worker(this.engine.workerUrl);
    worker.onmessage = ({ data }: MessageEvent<Message>) => this.hear(data);
    worker.onerror = () => this.hear({ kind: "crashed", body: "The engine could not be started." });
    worker.postMessage({ module: this.engine.module } satisfies Order);
    return worker;
  }

  private endWorker() {
    clearTimeout(this.watchdog);
    if (!this.worker) return;
    this.worker.onmessage = null;
    this.worker.onerror = null;
    this.worker.terminate();
    this.worker = undefined;
  }

  private hear(message: Message) {
    const pending = this.queue[0];
    if (!pending) return;
    if (message.kind === "progress") return pending.onProgress(message.body);
    if (message.kind === "item") return pending.onItem(message.body);

    clearTimeout(this.watchdog);
    if (message.kind === "crashed") this.endWorker();
    this.queue.shift();
    if (message.kind === "done") pending.resolve(message.body);
    else pending.reject(new Error(String(message.body)));
    this.begin();
  }
}

/** How long a request that does not search may take. */
export const PATIENCE = 60_000;
export const MEBIBYTE = 2 ** 20;
