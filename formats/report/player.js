// Plays one vehicle's run: a side view, and plots that share its clock. Points are [z, y], as in the rig's
// side view, so the vehicle drives toward -z; the view is mirrored to make that left to right.

const HULL_VALUES = 8; // time, position and quaternion; see recording.h for a frame's layout

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const lerp = (a, b, t) => a + (b - a) * t;
const color = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

class Run {
  constructor(data) {
    Object.assign(this, data);
    this.shifts = Int8Array.from(atob(data.shifts), letter => letter.charCodeAt(0));
    this.valuesPerFrame = HULL_VALUES;
    this.shiftsPerFrame = 0;
    for (const track of this.tracks) {
      track.firstValue = this.valuesPerFrame;
      track.firstShift = this.shiftsPerFrame;
      this.valuesPerFrame += 2 + track.wheels.length;
      this.shiftsPerFrame += 2 * track.points.length;
    }
    this.duration = this.value(this.frames - 1, 0);
  }

  value(frame, index) {
    return this.values[frame * this.valuesPerFrame + index];
  }

  stageAt(time) {
    return this.course.stages.findLast(stage => stage.time < time) ?? this.course.stages[0];
  }

  // The hull, and one track's chain and wheels, blended between two frames.
  stateAt(time, track) {
    let frame = 0;
    while (frame + 2 < this.frames && this.value(frame + 1, 0) <= time) frame++;
    const [start, end] = [this.value(frame, 0), this.value(frame + 1, 0)];
    const carried = Math.abs(this.value(frame + 1, 3) - this.value(frame, 3)) > this.course.length / 2;
    const blend = carried || end <= start ? 0 : Math.min(Math.max((time - start) / (end - start), 0), 1);
    const value = index => lerp(this.value(frame, index), this.value(frame + 1, index), blend);
    const shift = index => {
      const at = frame * this.shiftsPerFrame + track.firstShift + index;
      return this.shiftUnit * lerp(this.shifts[at], this.shifts[at + this.shiftsPerFrame], blend);
    };
    const [x, y, z, w] = [4, 5, 6, 7].map(value);
    return {
      // Where the track's middle is. The view ignores heading, so a pivot turn is seen from the side.
      x: value(1) + track.x,
      origin: [value(3), value(2) + track.x * 2 * (x * y + z * w)],
      pitch: Math.atan2(2 * (y * z - x * w), 1 - 2 * (x * x + z * z)),
      run: value(track.firstValue),
      offsets: track.wheels.map((_, i) => value(track.firstValue + 2 + i)),
      chain: track.points.map(([pz, py], i) => [pz + shift(2 * i), py + shift(2 * i + 1)]),
    };
  }
}

// A context that draws in CSS pixels, sharp on any screen.
function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  return { context, width, height };
}

function trace(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

function drawGround(context, course, state) {
  context.fillStyle = context.strokeStyle = color("ground");
  for (const piece of course.pieces) {
    const [[z, y], [length, depth], [cos, sin]] = [piece.center, piece.half, piece.along];
    context.globalAlpha = state.x < piece.right ? 1 : 0.3; // a bump under the other track
    if (piece.round) {
      context.beginPath();
      context.arc(z, y, length, 0, 2 * Math.PI);
    } else {
      const top = [-length, length].map(reach => [z + cos * reach - sin * depth, y + sin * reach + cos * depth]);
      trace(context, [...top, ...top.map(([tz]) => [tz, -10 * course.length]).reverse()]);
    }
    context.fill();
    context.stroke();
  }
  // Posts that show the ground going by.
  context.globalAlpha = 0.12;
  context.strokeStyle = color("ink");
  const spacing = course.length / 2;
  for (let post = -12; post <= 12; post++) {
    const z = (Math.round(state.origin[0] / spacing) + post) * spacing;
    trace(context, [[z, state.origin[1] - 4 * spacing], [z, state.origin[1] + 4 * spacing]]);
    context.stroke();
  }
  context.globalAlpha = 1;
}

function drawHull(context, run) {
  const step = (run.back - run.front) / run.silhouette.length;
  const bins = run.silhouette.map(([low, high], i) => ({ z: run.front + (i + 0.5) * step, low, high }))
    .filter(bin => bin.low <= bin.high);
  trace(context, [...bins.map(bin => [bin.z, bin.high]), ...bins.map(bin => [bin.z, bin.low]).reverse()]);
  context.fillStyle = color("hull");
  context.fill();
}

function drawWheels(context, track, state, pixel) {
  context.strokeStyle = color("chain");
  context.fillStyle = color("wheel");
  track.wheels.forEach((wheel, i) => {
    const [z, y] = [wheel.center[0], wheel.center[1] + state.offsets[i]];
    context.setLineDash(wheel.modelled ? [] : [3 * pixel, 3 * pixel]);
    context.beginPath();
    context.arc(z, y, wheel.radius, 0, 2 * Math.PI);
    if (wheel.modelled) context.fill();
    context.stroke();
    const spokes = wheel.sprocket ? 8 : 3;
    for (let spoke = 0; spoke < spokes && wheel.modelled; spoke++) {
      const angle = state.run / wheel.chainRadius + 2 * Math.PI * spoke / spokes;
      trace(context, [[z, y], [z + wheel.radius * Math.cos(angle), y + wheel.radius * Math.sin(angle)]]);
      context.stroke();
    }
  });
  context.setLineDash([]);
}

function loopLength(points) {
  return points.reduce((sum, [z, y], i) => sum + Math.hypot(z - points.at(i - 1)[0], y - points.at(i - 1)[1]), 0);
}

// A thin line for the chain, and a dash on it for each link.
function drawChain(context, track, state, pixel) {
  const length = loopLength(state.chain);
  const pitch = length / track.links;
  trace(context, state.chain);
  context.closePath();
  context.lineJoin = "round";
  context.stroke();
  context.lineWidth = Math.max(Math.min(track.inner, track.outer), 4 * pixel);
  context.setLineDash([0.75 * pitch, 0.25 * pitch]);
  context.lineDashOffset = -state.run * length / loopLength(track.points);
  context.stroke();
}

function drawView(canvas, run, track, time) {
  const { context, width, height } = freshContext(canvas);
  const state = run.stateAt(time, track);
  const tall = Math.max(0.4 * run.course.length, ...run.silhouette.map(([low, high]) => low <= high ? high : 0));
  const zoom = Math.min(width / (1.5 * run.course.length), 0.62 * height / Math.min(tall, 1.2 * run.course.length));
  context.fillStyle = color("sky");
  context.fillRect(0, 0, width, height);
  context.translate(width / 2, 0.75 * height);
  context.scale(-zoom, -zoom);
  context.translate(-state.origin[0], -state.origin[1]);
  context.lineWidth = 1 / zoom;
  drawGround(context, run.course, state);
  context.translate(...state.origin);
  context.rotate(state.pitch);
  drawHull(context, run);
  drawWheels(context, track, state, 1 / zoom);
  drawChain(context, track, state, 1 / zoom);
}

// `plot` has a title, `lines` (functions of the frame), and `bounds` to mark.
function drawPlot(canvas, run, plot, time) {
  const { context, width, height } = freshContext(canvas);
  const frames = [...Array(run.frames).keys()];
  const lines = plot.lines.map(line => frames.map(line));
  const reach = 1.1 * Math.max(1e-6, ...plot.bounds.map(Math.abs), ...lines.map(line => Math.max(...line.map(Math.abs))));
  const x = moment => moment / run.duration * width;
  const y = value => lerp(height - 16, 18, (value / reach + 1) / 2);

  run.course.stages.forEach((stage, i) => {
    const room = x(run.course.stages[i + 1]?.time ?? run.duration) - x(stage.time);
    context.fillStyle = color(i % 2 ? "page" : "card");
    context.fillRect(x(stage.time), 0, room, height);
    context.fillStyle = color("faint");
    if (context.measureText(stage.name).width < room - 4) context.fillText(stage.name, x(stage.time) + 3, height - 4);
  });
  context.strokeStyle = color("plot");
  context.globalAlpha = lines.length > 1 ? 0.55 : 1;
  for (const line of lines) {
    trace(context, line.map((value, frame) => [x(run.value(frame, 0)), y(value)]));
    context.stroke();
  }
  context.globalAlpha = 1;
  context.strokeStyle = color("fail");
  context.setLineDash([4, 4]);
  for (const bound of plot.bounds) {
    trace(context, [[0, y(bound)], [width, y(bound)]]);
    context.stroke();
  }
  context.setLineDash([]);
  context.fillStyle = color("ink");
  context.fillRect(x(time) - 0.5, 0, 1.5, height);
  context.fillText(plot.title, 6, 14);
}

function plotsOf(run, track, stretchLimit) {
  const up = Math.max(0, ...track.wheels.map(wheel => wheel.up));
  const down = Math.max(0, ...track.wheels.map(wheel => wheel.down));
  const millimetres = metres => Number((1000 * metres).toPrecision(3));
  return [{
    title: `Wheel travel (bounds: ${millimetres(up)} mm up, ${millimetres(down)} mm down)`,
    lines: track.wheels.flatMap((wheel, i) => wheel.up > 0 ? [frame => run.value(frame, track.firstValue + 2 + i)] : []),
    bounds: [up, -down],
  }, {
    title: `Chain stretch (limit: ${stretchLimit}%)`,
    lines: [frame => 100 * run.value(frame, track.firstValue + 1)],
    bounds: [stretchLimit, -stretchLimit],
  }];
}

class Player {
  constructor(data, stretchLimit) {
    this.run = new Run(data);
    this.stretchLimit = stretchLimit;
    this.time = 0;
    this.playing = false;
    const count = this.run.tracks.length;
    const sideName = i => count === 2 ? ["Left track", "Right track"][i] : `Track ${i + 1}`;

    this.view = element("canvas", { className: "view", role: "img", ariaLabel: "Side view of the run" });
    this.button = element("button", { className: "play", onclick: () => this.play(!this.playing) }, "Play");
    this.slider = element("input", {
      type: "range", min: 0, max: this.run.duration, step: "any", value: 0, ariaLabel: "Time",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    this.clock = element("output", { ariaLive: "off" });
    this.side = element("select", { className: "side", ariaLabel: "Track", onchange: () => this.draw() },
      ...this.run.tracks.map((_, i) => new Option(sideName(i))));
    this.rate = element("select", { ariaLabel: "Speed" },
      ...[0.25, 1, 4].map(rate => new Option(`${rate}×`, rate, false, rate === 1)));
    const scrub = event => event.buttons === 1 && this.seek(event.offsetX / event.target.clientWidth * this.run.duration);
    this.plots = [0, 1].map(() => element("canvas", { className: "plot", onpointerdown: scrub, onpointermove: scrub }));
    this.card = element("div", { className: "card player" }, this.view,
      element("div", { className: "controls" }, this.button, this.slider, this.clock, this.side, this.rate), ...this.plots);
    new ResizeObserver(() => this.draw()).observe(this.card);
  }

  seek(time, track) {
    this.play(false);
    this.time = Math.min(Math.max(time, 0), this.run.duration);
    this.side.selectedIndex = track ?? this.side.selectedIndex;
    this.draw();
  }

  play(playing) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (this.time >= this.run.duration) this.time = 0;
    let before;
    const tick = now => {
      this.time = Math.min(this.time + (now - (before ?? now)) / 1000 * this.rate.value, this.run.duration);
      before = now;
      this.draw();
      if (this.time < this.run.duration && this.card.isConnected) this.request = requestAnimationFrame(tick);
      else this.play(false);
    };
    this.request = requestAnimationFrame(tick);
  }

  draw() {
    const track = this.run.tracks[this.side.selectedIndex];
    this.slider.value = this.time;
    this.clock.value = `${this.time.toFixed(2)} s, ${this.run.stageAt(this.time).name}`;
    drawView(this.view, this.run, track, this.time);
    plotsOf(this.run, track, this.stretchLimit).forEach((plot, i) => drawPlot(this.plots[i], this.run, plot, this.time));
  }
}
