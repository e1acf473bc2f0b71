// What the page asks of the engine, and what comes back. `engine/` has the same types in Rust.

/** The two texts that every request is about. */
export interface Texts {
  source: string;
  input: string;
}

/** A level, by its place from 0 among those of the puzzle or of the input. */
export interface LevelId {
  from: "puzzle" | "input";
  index: number;
}

/** A stretch of the puzzle's text. */
export interface Extent {
  from: number;
  to: number;
}

export interface Edit extends Extent {
  insert: string;
}

export interface Problem extends Extent {
  isError: boolean;
  code: string;
  message: string;
  label: string | null;
  help: string | null;
  report: string;
  fix: Edit | null;
}

export interface WrittenLevel extends Extent {
  name: string;
}

export interface Checked {
  isSound: boolean;
  title: string | null;
  problems: Problem[];
  levels: WrittenLevel[];
}

export interface Completions extends Extent {
  offers: { label: string; detail: string }[];
}

export interface Hover extends Extent {
  text: string;
}

export type GameInput =
  | { kind: "look" }
  | { kind: "press"; key: string }
  | { kind: "click"; x: number; y: number }
  | { kind: "choose"; choice: number }
  | { kind: "resume"; labels: string[] };

export interface KeyButton {
  key: string;
  label: string;
}

export interface View {
  isUsed: boolean;
  isWon: boolean;
  choices: number[];
  labels: string[];
  svg: string;
  legend: [svg: string, name: string][];
  variables: string[];
  totals: string;
  notice: string;
  summary: string;
  buttons: KeyButton[];
  listed: [choice: number, label: string][];
  keyHelp: string[];
}

export interface Advice {
  isWon: boolean;
  isLost: boolean;
  summary: string;
  hint: string;
  choice: number | null;
}

export interface Brush {
  symbol: string;
  name: string;
  svg: string;
}

export interface Canvas {
  rows: string[][];
  isHex: boolean;
  hasEdges: boolean;
  brushes: Brush[];
}

export type Stroke =
  | { kind: "dab"; row: number; column: number; symbol: string }
  | { kind: "wider" | "narrower" | "taller" | "shorter" | "duplicate" };

/** What the search of one level may take. */
export interface Limits {
  milliseconds: number;
  bytes: number;
}

export type Verdict = "solved" | "unsolvable" | "unknown" | "error";

export interface Claim {
  text: string;
  ruling: "passed" | "failed" | "undecided";
  report: string | null;
}

export interface Finding {
  index: number;
  verdict: Verdict;
  optimum: string | null;
  detail: string;
  claims: Claim[];
}

export interface Solution {
  record: { status: Verdict; reason?: string | null };
  text: string;
  optimum: string | null;
  choices: number[];
  labels: string[];
  why: string | null;
}

/** A level that the generator has made. */
export interface Variation {
  /** The `level` declaration. */
  text: string;
  optimum: string | null;
  svg: string;
}

export interface Progress {
  expanded: number;
  bytes: number;
  bound: number | null;
}

interface Job {
  level: LevelId;
  limits: Limits;
}

/** For each task: what it takes, what it gives at the end, and what it sends on the way. */
export interface Tasks {
  shipped: { gives: { name: string; source: string }[] };
  check: { gives: Checked };
  format: { gives: string };
  complete: { takes: { offset: number }; gives: Completions | null };
  hover: { takes: { offset: number }; gives: Hover | null };
  withoutSpoilers: { gives: string };
  inputLevels: { gives: string[] };
  play: { takes: { level: LevelId; choices: number[]; input: GameInput }; gives: View };
  advise: { takes: Job & { choices: number[] }; gives: Advice };
  canvas: { takes: { level: number }; gives: Canvas };
  paint: { takes: { level: number; stroke: Stroke }; gives: Edit };
  survey: { takes: { limits: Limits }; gives: null; sends: Finding };
  solveInput: { takes: { limits: Limits }; gives: null; sends: { verdict: Verdict; text: string } };
  solve: { takes: Job; gives: Solution };
  analyze: { takes: Job; gives: string };
  test: { takes: Job; gives: Claim[] };
  harden: { takes: Job & { seed: number }; gives: Variation[]; sends: string };
  shrink: { takes: Job; gives: Variation[]; sends: string };
}

export type Task = keyof Tasks;
export type Takes<T extends Task> = Tasks[T] extends { takes: infer A } ? A : Record<string, never>;
export type Gives<T extends Task> = Tasks[T]["gives"];
export type Sends<T extends Task> = Tasks[T] extends { sends: infer A } ? A : never;

/** From the page to a worker: first the module, and then requests as JSON. */
export type Order = { module: WebAssembly.Module } | { request: string };

/** From a worker to the page. Each request ends with `done`, `refused` or `crashed`. */
export type Message =
  | { kind: "progress"; body: Progress }
  | { kind: "item" | "done"; body: unknown }
  | { kind: "refused" | "panic" | "crashed"; body: string };
