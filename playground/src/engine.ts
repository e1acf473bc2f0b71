// The page's side of the workers.

import { inflate } from "./bytes.ts";
import type { Ending, Finding, Limits, Progress, Texts } from "./protocol.ts";
import type { Gives, News, Order, Sends, Takes, TaskName } from "./tasks.ts";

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

/** A request ended its worker, as by running out of stack or of memory. */
class Crashed extends Error {}

/** What to tell the user of a request that failed. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export interface Listeners<Item> {
  onItem?: (item: Item) => void;
  onProgress?: (progress: Progress) => void;
}

export interface RunnerOptions {
  /** A request that takes more milliseconds than this fails. */
  patience?: number;
  /** Whether `interrupt` works. It costs a search a little time. */
  isInterruptible?: boolean;
}

interface Pending {
  request: string;
  onItem: (item: unknown) => void;
  onProgress: (progress: Progress) => void;
  resolve: (reply: unknown) => void;
  reject: (error: Error) => void;
}

/**
 * One worker, which answers requests in order. To give one up the worker is ended, and another is
 * started when it is next needed.
 */
export class Runner {
  private worker: Worker | undefined;
  /** An address that the worker keeps trying. See `isStopAsked` in worker.ts. */
  private signal: string | undefined;
  private readonly queue: Pending[] = [];
  private watchdog: number | undefined;

  constructor(
    private readonly engine: Engine,
    private readonly options: RunnerOptions = {},
  ) {}

  get isBusy(): boolean {
    return this.queue.length > 0;
  }

  ask<T extends TaskName>(
    name: T,
    { source, input, uses }: Texts,
    details: Takes<T>,
    listeners: Listeners<Sends<T>> = {},
  ): Promise<Gives<T>> {
    return new Promise((resolve, reject) => {
      // JSON can carry half of a surrogate pair, but Rust's strings cannot.
      const mend = (_: string, value: unknown) =>
        typeof value === "string" ? value.toWellFormed() : value;
      const request = { texts: { source, input, uses }, task: { name, ...details } };
      this.queue.push({
        request: JSON.stringify(request, mend),
        onItem: (item) => listeners.onItem?.(item as Sends<T>),
        onProgress: (progress) => listeners.onProgress?.(progress),
        resolve: resolve as (reply: unknown) => void,
        reject,
      });
      if (this.queue.length === 1) this.begin();
    });
  }

  /** Solves `count` levels. One that ends its worker is in error, and the rest go on in another. */
  async askEach(
    name: "survey" | "solveInput",
    texts: Texts,
    count: number,
    limits: Limits,
    { onItem, onProgress }: Listeners<Finding>,
  ): Promise<Ending> {
    let first = 0;
    const found = (finding: Finding) => {
      first = finding.index + 1;
      onItem?.(finding);
    };
    for (;;) {
      try {
        return await this.ask(name, texts, { first, limits }, { onItem: found, onProgress });
      } catch (error) {
        if (!(error instanceof Crashed) || first >= count) throw error;
        const detail = `Level ${first + 1}: ${error.message}\n`;
        found({ index: first, verdict: "error", optimum: null, detail, problems: [], claims: [] });
      }
    }
  }

  /** Asks the worker's searches to end as they would at a limit, with what they have found. */
  interrupt() {
    if (this.signal) URL.revokeObjectURL(this.signal);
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
    const { patience } = this.options;
    if (patience !== undefined) {
      const body = "This is taking too long for the browser, so it was stopped.";
      this.watchdog = window.setTimeout(() => this.hear({ kind: "crashed", body }), patience);
    }
  }

  private startWorker(): Worker {
    const worker = new Worker(this.engine.workerUrl);
    worker.onmessage = ({ data }: MessageEvent<News>) => this.hear(data);
    worker.onerror = () => this.hear({ kind: "crashed", body: "The engine could not be started." });
    if (this.options.isInterruptible) this.signal = URL.createObjectURL(new Blob(["go"]));
    worker.postMessage({ module: this.engine.module, signal: this.signal } satisfies Order);
    return worker;
  }

  private endWorker() {
    clearTimeout(this.watchdog);
    if (!this.worker) return;
    this.worker.onmessage = null;
    this.worker.onerror = null;
    this.worker.terminate();
    this.worker = undefined;
    this.interrupt();
  }

  private hear(message: News) {
    const pending = this.queue[0];
    if (!pending) return;
    if (message.kind === "progress") return pending.onProgress(message.body);
    if (message.kind === "item") return pending.onItem(message.body.body);

    clearTimeout(this.watchdog);
    if (message.kind === "crashed") this.endWorker();
    this.queue.shift();
    if (message.kind === "done") pending.resolve(message.body.body);
    else pending.reject(new (message.kind === "crashed" ? Crashed : Error)(message.body));
    this.begin();
  }
}

/** How long a request that does not search may take. */
export const PATIENCE = 60_000;
export const MEBIBYTE = 2 ** 20;
