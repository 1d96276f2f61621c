// The cycles of a signal: their intervals beside the forecasts, and the signal about any of them.

import { axis, Chart, line, markers } from "#page/widgets/chart.js";
import { BLUE, GREY, INK, VERMILION } from "#page/widgets/colours.js";
import { button, card, heading, note, table } from "#page/widgets/elements.js";
import { figures } from "#page/widgets/text.js";
import { unpackColumns } from "#page/widgets/unpack.js";

const CYCLES_SHOWN = 12;
const MOST_POINTS = 5000;
const MOST_LISTED = 1000;
/** @type {Key} */
const SIGNAL = { name: "Signal", symbol: "line", color: INK };
/** @type {Key} */
const IN_TIME = { name: "In time", symbol: "circle", color: BLUE };
/** @type {Key} */
const OUT_OF_TIME = { name: "Out of time", symbol: "diamond", color: VERMILION };
/** @type {Key} */
const FORECAST = { name: "Forecast", symbol: "circle", color: GREY };

/** @typedef {{ time: number, interval: number, late: number, odd: boolean }} Peak */

/** @param {Element} parent @param {Json} findings */
export async function cyclesView(parent, findings) {
  const { title, samples, period, forecast, unexpected } = findings;
  const { signal, times, late, flags } = await unpackColumns(findings.columns);
  /** @type {Peak[]} */
  const peaks = Array.from(times, (time, i) => ({
    time,
    interval: time - times[i - 1],
    late: late[i],
    odd: flags[i] > 0,
  }));
  const tiles = forecast && [
    ["Cycles", figures(peaks.length)],
    ["Period", figures(period), "samples"],
    ["Forecast error", figures(findings.forecast_error), "samples, second half"],
    ["Out of time", figures(unexpected.length)],
    ["Next peak", figures(Math.round(forecast.sample)), forecast.overdue && "it never came"],
  ];
  parent.append(heading(`Cycles in ${title}`, [`${figures(samples)} samples`], tiles ?? []));
  if (!forecast) parent.append(note("This signal has no clear rhythm."));

  const chart = new Chart(parent, "Signal", "Each cycle's peak, and when it was expected.", 260);
  const reach = Math.min(((period ?? samples) * CYCLES_SHOWN) / 2, 50_000);
  /** @param {number} time */
  const show = (time) => {
    const start = Math.max(0, Math.min(time - reach, samples - 2 * reach));
    return drawSignal(chart, findings, signal, peaks, start, start + 2 * reach);
  };
  show(unexpected[0] ?? 0);
  if (peaks.length > 1) await intervalsChart(parent, peaks.slice(1), show);
  if (unexpected.length) unexpectedTable(parent, peaks, show, chart);
}

/**
 * @param {Chart} chart @param {Json} findings @param {ArrayLike<number>} signal
 * @param {Peak[]} peaks @param {number} start @param {number} end
 */
function drawSignal(chart, { stride, offset, scale }, signal, peaks, start, end) {
  /** @param {number} time */
  const level = (time) => offset + scale * signal[Math.round(time / stride)];
  const first = Math.ceil(start / stride);
  const length = Math.min(Math.floor(end / stride), signal.length) - first;
  const x = Array.from({ length }, (_, i) => (first + i) * stride);
  const near = peaks.filter(({ time }) => start <= time && time < end);
  const expected = near.map(({ time, late }) => ({ ...FORECAST, x: time - late, y: level(time) }));
  const traces = [
    line(x, x.map(level), INK, { width: 1 }),
    markers(expected.map((point) => ({ ...point, size: 7, edgeWidth: 0 }))),
    markers(near.map((peak) => ({ ...glyph(peak), x: peak.time, y: level(peak.time) }))),
  ];
  const layout = { xaxis: axis("Sample", { tickformat: ",d" }), yaxis: axis("Value") };
  const keys = [SIGNAL, ...(peaks.length ? [IN_TIME, OUT_OF_TIME, FORECAST] : [])];
  return chart.draw(traces, layout, keys);
}

/** @param {Peak} peak */
function glyph({ time, late, odd }) {
  const off = `, ${figures(Math.abs(late))} samples ${late < 0 ? "early" : "late"}`;
  const text = `Sample ${figures(Math.round(time))}${Number.isNaN(late) ? "" : off}`;
  return { ...(odd ? OUT_OF_TIME : IN_TIME), text };
}

/** @param {Element} parent @param {Peak[]} peaks @param {(time: number) => unknown} show */
async function intervalsChart(parent, peaks, show) {
  /** @param {Peak[]} some */
  const thinned = (some) => some.filter((_, i) => i % Math.ceil(some.length / MOST_POINTS) === 0);
  /** @type {(some: Peak[], size: number) => Json} */
  const dots = (some, size) =>
    markers(
      thinned(some).map((p) => ({ ...glyph(p), x: p.time, y: p.interval, size, edgeWidth: 0 })),
    );
  const traces = [false, true].map((odd) =>
    dots(
      peaks.filter((peak) => peak.odd === odd),
      odd ? 9 : 4,
    ),
  );
  const remark = peaks.length > MOST_POINTS ? "A regular sample of the cycles. " : "";
  const chart = new Chart(parent, "Intervals", `${remark}Click one to see its signal above.`, 280);
  const layout = { xaxis: axis("Sample"), yaxis: axis("Samples since the last peak") };
  await chart.draw(traces, layout, [IN_TIME, OUT_OF_TIME]);
  chart.on("plotly_click", (event) => show(event.points[0].x));
}

/** @param {Element} parent @param {Peak[]} peaks @param {(time: number) => unknown} show @param {Chart} chart */
function unexpectedTable(parent, peaks, show, chart) {
  const odd = peaks.filter((peak) => peak.odd);
  const rows = odd.slice(0, MOST_LISTED).map(({ time, interval, late }) => [
    Math.round(time),
    interval,
    interval - late,
    button("Show", () => {
      chart.card.scrollIntoView({ block: "nearest" });
      return show(time);
    }),
  ]);
  const caption = odd.length > MOST_LISTED ? "The first of them; events.csv has all." : "";
  card(parent, "Out of time", caption).append(table(["Sample", "Interval", "Expected", ""], rows));
}
