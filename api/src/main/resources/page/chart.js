import { moment } from "./clock.js";
import { choose } from "./place.js";
import { human, isBytes } from "./units.js";
import uPlot from "./uplot.js";

const HEIGHT = 240;
const BINARY_STEPS = Array.from({ length: 54 }, (_, power) => 2 ** power);
const DECIMAL_STEPS = Array.from({ length: 16 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const seconds = (time) => Date.parse(time) / 1000;

/** Held and committed over time. Its model is `{history, key, at}`. */
class HistoryChart extends HTMLElement {
  #model;
  #plot;
  #drawnKey;
  #sizes = new ResizeObserver(() => this.#plot?.setSize({ width: this.clientWidth, height: HEIGHT }));
  #scheme = matchMedia("(prefers-color-scheme: dark)");

  set model(model) {
    this.#model = model;
    this.#draw();
  }

  connectedCallback() {
    this.#sizes.observe(this);
    this.#scheme.onchange = () => this.#plot?.redraw();
    this.#draw();
  }

  disconnectedCallback() {
    this.#sizes.disconnect();
    this.#scheme.onchange = null;
    this.#discard();
  }

  #discard() {
    this.#plot?.destroy();
    this.#plot = undefined;
  }

  #draw() {
    if (!this.isConnected) {
      return;
    }
    if (this.#drawnKey !== this.#model.key) {
      this.#discard();
    }
    this.#drawnKey = this.#model.key;
    if (this.#plot) {
      this.#plot.setData(this.#data());
    } else {
      this.#plot = new uPlot(this.#options(), this.#data(), this);
      this.#plot.over.onclick = ({ offsetX }) =>
        choose({ at: new Date(Math.floor(this.#plot.posToVal(offsetX, "x")) * 1000).toISOString() });
    }
  }

  /** Each point is a step that lasts its span. Where the namespace was not watched, there is a gap. */
  #data() {
    const { history: { items }, key } = this.#model;
    const steps = items.flatMap((point, index) => {
      const values = [point.committed[key] ?? 0, point.held[key] ?? 0];
      const next = items[index + 1];
      const end = next?.since === point.until ? [] : [[seconds(point.until), ...(next ? [null, null] : values)]];
      return [[seconds(point.since), ...values], ...end];
    });
    return [0, 1, 2].map((column) => steps.map((step) => step[column]));
  }

  #colour(name) {
    return () => getComputedStyle(this).getPropertyValue(`--${name}`);
  }

  #options() {
    const { key } = this.#model;
    const axis = { stroke: this.#colour("faint"), grid: { stroke: this.#colour("line"), width: 1 }, ticks: { show: false } };
    const series = (label, colour, more) => ({
      label,
      stroke: this.#colour(colour),
      paths: uPlot.paths.stepped({ align: 1 }),
      points: { show: false },
      value: (_, value) => (value === null ? "–" : human(key, value)),
      ...more,
    });
    return {
      width: this.clientWidth,
      height: HEIGHT,
      // So that the ticks fall on the whole hours and days of the chosen zone.
      tzDate: (time) => new Date(moment(time * 1000).replace(" ", "T")),
      // uPlot would take a click during which the pointer moved for a drag, and swallow it.
      cursor: { y: false, drag: { x: false, click: () => {} }, points: { show: false } },
      scales: { y: { range: (_, least, most) => [0, most * 1.1 || 1] } },
      axes: [
        { ...axis, space: 90, values: (_, times, index, space, step) => times.map((time) => tick(time, step)) },
        {
          ...axis,
          size: 64,
          incrs: isBytes(key) ? BINARY_STEPS : DECIMAL_STEPS,
          values: (_, values) => values.map((value) => human(key, value)),
        },
      ],
      series: [
        { label: "time", value: (_, time) => (time === null ? "–" : moment(time * 1000)) },
        series("committed", "committed"),
        series("held", "accent", { fill: this.#colour("accent-wash"), width: 1.5 }),
      ],
      hooks: { draw: [(plot) => this.#mark(plot)] },
    };
  }

  /** Shades the blind intervals, and marks the instant that is being shown. */
  #mark(plot) {
    const { history, at } = this.#model;
    const { ctx, bbox } = plot;
    const band = (from, to, colour) => {
      const [left, right] = [from, to].map((time) => plot.valToPos(seconds(time), "x", true));
      ctx.fillStyle = this.#colour(colour)();
      ctx.fillRect(left, bbox.top, Math.max(2 * devicePixelRatio, right - left), bbox.height);
    };
    history.blindIntervals.forEach((blind) => band(blind.since, blind.until, "blind"));
    if (seconds(at) >= seconds(history.since) && seconds(at) <= seconds(history.until)) {
      band(at, at, "text");
    }
  }
}

function tick(time, step) {
  const text = moment(time * 1000);
  return text.endsWith("00:00:00") ? text.slice(5, 10) : text.slice(11, step < 60 ? 19 : 16);
}

customElements.define("history-chart", HistoryChart);
