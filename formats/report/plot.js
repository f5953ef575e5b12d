// A plot of some of a run's values against time, with a key that gives each of them at the cursor.

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// 1, 2 or 5 times a power of ten.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find(factor => power * factor >= least);
}

// A finger that moves this many pixels sideways is scrubbing, and not scrolling.
const SCRUB_SLOP = 10;

class Plot {
  // `describe(track)` gives a title, a unit, the `bounds` to mark, and `lines` of { name, color, at(frame) }.
  constructor(run, describe, seek) {
    Object.assign(this, { run, describe });
    this.canvas = element("canvas", { className: "plot", role: "img", tabIndex: 0 });
    this.caption = element("figcaption", {});
    this.figure = element("figure", {}, this.caption, this.canvas);
    const timeOf = event => lerp(...this.range, clamp(event.offsetX / this.canvas.clientWidth, 0, 1));
    let touchedAt = null;
    Object.assign(this.canvas, {
      onpointerdown: event => {
        touchedAt = event.clientX;
        if (event.pointerType === "mouse" && event.button === 0) seek(timeOf(event));
      },
      onpointermove: event => {
        const mouse = event.pointerType === "mouse";
        if (!mouse && Math.abs(event.clientX - touchedAt) > SCRUB_SLOP) touchedAt = Infinity;
        if (mouse ? event.buttons === 1 : touchedAt === Infinity) seek(timeOf(event));
        else if (mouse) this.showKey(timeOf(event));
      },
      onclick: event => seek(timeOf(event)),
      onpointerleave: () => this.showKey(this.time),
    });
  }

  showKey(time) {
    const { title, unit, lines } = this.plot;
    const frame = this.run.frameAt(time);
    this.caption.replaceChildren(element("strong", {}, `${title}, at ${this.run.times[frame].toFixed(2)} s`),
      ...lines.map(line => element("span", { className: "key" },
        line.name ? element("i", { style: `background: ${line.color}` }, line.name) : "",
        ` ${Number(Number(line.at(frame).toFixed(2)).toPrecision(3))}${unit}`)));
  }

  drawTimeAxis(context, x, width, height) {
    for (const [i, stage] of this.run.course.stages.entries()) {
      const [left, room] = [x(stage.time), x(stage.end) - x(stage.time)];
      context.fillStyle = color(i % 2 ? "page" : "card");
      context.fillRect(left, 0, room, height - 18);
      context.fillStyle = color("faint");
      if (context.measureText(stage.name).width < room - 4) context.fillText(stage.name, left + 3, 12);
    }
    const step = roundStep((this.range[1] - this.range[0]) * 60 / width);
    for (let tick = Math.ceil(this.range[0] / step); tick * step < this.range[1]; tick++) {
      context.fillRect(x(tick * step), height - 18, 1, 14);
      const label = `${Number((tick * step).toFixed(2))} s`;
      if (x(tick * step) + context.measureText(label).width + 3 < width) context.fillText(label, x(tick * step) + 3, height - 5);
    }
  }

  // Where the vehicle was carried on, and the worst moment of the check that is being reviewed.
  drawMarks(context, x, height, worst) {
    const marks = this.run.carryings.filter(carrying => carrying.why).map(carrying => [carrying.time, "warn"]);
    for (const [time, name] of worst === undefined ? marks : [...marks, [worst, "fail"]]) {
      context.fillStyle = color(name);
      trace(context, [[x(time), height - 28], [x(time) + 6, height - 18], [x(time) - 6, height - 18]]);
      context.fill();
    }
  }

  // `range` is the span of time to show.
  draw(track, time, range, worst) {
    Object.assign(this, { time, range, plot: this.describe(track) });
    const { context, width, height } = freshContext(this.canvas);
    const { title, lines, bounds } = this.plot;
    const first = this.run.frameAt(range[0]);
    const frames = Array.from({ length: this.run.frameAt(range[1]) + 1 - first }, (_, i) => first + i);
    const values = lines.map(line => frames.map(line.at));
    const reach = 1.1 * [...bounds, ...values.flat()].reduce((most, value) => Math.max(most, Math.abs(value)), 1e-6);
    const x = moment => (moment - range[0]) / (range[1] - range[0]) * width;
    const y = value => lerp(height - 18, 14, (value / reach + 1) / 2);

    this.drawTimeAxis(context, x, width, height);
    lines.forEach((line, i) => {
      context.strokeStyle = line.color;
      trace(context, frames.map((frame, k) => [x(this.run.times[frame]), y(values[i][k])]));
      context.stroke();
    });
    context.strokeStyle = color("fail");
    context.setLineDash([4, 4]);
    for (const bound of bounds) {
      trace(context, [[0, y(bound)], [width, y(bound)]]);
      context.stroke();
    }
    this.drawMarks(context, x, height, worst);
    context.fillStyle = color("ink");
    context.fillRect(clamp(x(time) - 0.75, 0, width - 1.5), 0, 1.5, height - 18);
    this.canvas.ariaLabel = `${title}, from ${range[0].toFixed(1)} to ${range[1].toFixed(1)} s. The arrow keys step by a frame.`;
    this.showKey(time);
  }
}

function wheelTravel(run, track) {
  const [up, down] = ["up", "down"].map(way => 1000 * Math.max(0, ...track.wheels.map(wheel => wheel[way])));
  const millimetres = value => Number(value.toPrecision(3));
  return {
    title: up > 0 ? `Wheel travel, front to back (bounds: ${millimetres(up)} mm up, ${millimetres(down)} mm down)`
      : "Wheel travel (no wheel travels)",
    unit: " mm",
    lines: keyedWheels(track).map(key => ({ ...key, at: frame => 1000 * run.value(frame, track.firstValue + 2 + key.index) })),
    bounds: [up, -down],
  };
}

function chainStretch(run, track, limit) {
  return {
    title: `Chain stretch (limit: ${limit}%)`,
    unit: "%",
    lines: [{ color: color("plot"), at: frame => 100 * run.value(frame, track.firstValue + 1) }],
    bounds: [limit, -limit],
  };
}
