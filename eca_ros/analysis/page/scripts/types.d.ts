// The types that the pages' modules share.

/** Plain data from a bag, which may hold anything; or one of Plotly's traces and layouts. */
// biome-ignore lint/suspicious/noExplicitAny: JSON has no static type
type Json = any;

/** x and y. */
type Point = number[];
/** x, y and yaw. */
type Pose = number[];
/** The lowest and the highest. */
type Span = number[];
type Columns = Record<string, ArrayLike<number> & Iterable<number>>;

/** How a symbol looks. `size` is in pixels, and `angle` in radians counter-clockwise. */
interface Glyph {
  symbol: string;
  color: string;
  edge?: string;
  edgeWidth?: number;
  size?: number;
  angle?: number;
  opacity?: number;
  dash?: string;
}

/** An entry of a legend. */
interface Key extends Glyph {
  name: string;
}

/** eca_ros.Scene, with the step after which it held. */
interface Scene {
  step: number;
  /** The step after which its walls first stood as they do. */
  since: number;
  kind: string;
  rows: string[];
  cell_size: number;
  origin: Point;
}

interface Proposal {
  labels: string[];
  source: string;
  weight: number;
}

/** A place near the body, in the body's frame. */
interface Place {
  x: number;
  y: number;
  age: number;
  label: string;
  bundle: number;
}

/** The places that an agent remembered after a step, in its own frame, with its bundles then. */
interface PlaceMap {
  step: number;
  places: Json;
  bundles: Json;
}

/** Another body in the same world, with its pose after each of some steps of the run. */
interface Companion {
  name: string;
  steps: number[];
  poses: Pose[];
}

/** What a game's agent sensed. `reached` is how far each row came; `items` begin at `first`. */
interface Stream {
  first: number;
  items: ArrayLike<number>;
  reached: ArrayLike<number>;
}

/** eca_ros.Explanation. */
interface Explanation {
  proposals: Proposal[];
  sequence: string[];
  progress: number;
  level: number;
  places: Place[];
  bundles: string[][];
  pose: Pose | null;
  route: Point[];
  purpose: string;
  memories: { label: string; age: number }[];
}

/** Where a run's explanations come from. */
interface Reasons {
  at(row: number): Promise<Explanation | null>;
  recorded(row: number): boolean;
  /** Whether the row had one, which was left out of the page. */
  thinned(row: number): boolean;
}

/** Shows a row of a run. A report gives it one run, and the lab a newer one with each frame. */
type Panel = (run: Run, row: number) => unknown;

/** Adds a panel to the page. `go` asks for a step. */
type PanelMaker = (parent: Element, go: (step: number) => void) => Panel;

type Run = import("#page/run/run.js").Run;
type Vocabulary = import("#page/run/vocabulary.js").Vocabulary;
type Pen = import("#page/widgets/pen.js").Pen;
type Player = import("#page/widgets/player.js").Player;

/** plotly.js, which is loaded before the modules. */
declare const Plotly: {
  react(plot: HTMLElement, traces: Json[], layout: Json, config: Json): Promise<unknown>;
  purge(plot: Element): void;
  toImage(plot: HTMLElement, options: Json): Promise<string>;
};
