// Plays one vehicle's run: the side view, and plots that share its clock. It can review a check, which is to
// play only the span around that check's worst moment.

// In time units: how long before and after a vehicle is carried on the view says so.
const NOTICE_TIME = 1.5;

class Player {
  // The one that the keys steer: the last that was made or used.
  static current = null;

  constructor(data, stretchLimit) {
    const run = this.run = new Run(data);
    Object.assign(this, { time: 0, playing: false, span: null });
    const sideName = i => run.tracks.length === 2 ? ["Left track", "Right track"][i] : `Track ${i + 1}`;

    this.reviewed = element("p", { role: "status" });
    this.banner = element("div", { className: "review", hidden: true }, this.reviewed,
      element("button", { className: "whole", onclick: () => this.leaveReview() }, "Whole run"));
    this.view = element("canvas", { className: "view", role: "img" });
    this.notice = element("p", { className: "notice" });
    this.button = element("button", { className: "play", onclick: () => this.play(!this.playing) }, "Play");
    this.slider = element("input", {
      type: "range", min: 0, max: run.duration, step: "any", value: 0, ariaLabel: "Time",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    this.clock = element("output", { ariaLive: "off" });
    this.side = element("select", { className: "side", ariaLabel: "Track", onchange: () => this.draw() },
      ...run.tracks.map((_, i) => new Option(sideName(i))));
    this.rate = element("select", { className: "rate", ariaLabel: "Speed" },
      ...[0.25, 1, 4].map(rate => new Option(`${rate}×`, rate, false, rate === 1)));
    this.plots = [track => wheelTravel(run, track), track => chainStretch(run, track, stretchLimit)]
      .map(describe => new Plot(run, describe, time => this.seek(time)));
    this.card = element("section", { className: "card player", ariaLabel: `The run of ${run.subject}` },
      this.banner, element("div", { className: "scene" }, this.view, this.notice),
      element("div", { className: "controls" }, this.button, this.slider, this.clock, this.side, this.rate),
      ...this.plots.map(plot => plot.figure));
    this.card.addEventListener("focusin", () => { Player.current = this; });
    Player.current = this;
    new ResizeObserver(() => this.draw()).observe(this.view);
  }

  review(check) {
    this.span = { ...this.run.spanOf(check.time), worst: check.time };
    this.reviewed.replaceChildren(element("strong", { className: check.status }, check.name),
      ` is ${check.figure}, and should be ${check.bound}: ${check.message}`);
    this.banner.hidden = false;
    this.side.selectedIndex = check.track ?? this.side.selectedIndex;
    this.seek(this.span.from);
    this.play(true);
    this.card.scrollIntoView({ block: "start" });
    this.button.focus({ preventScroll: true });
  }

  leaveReview() {
    this.span = null;
    this.banner.hidden = true;
    this.draw();
  }

  seek(time) {
    this.play(false);
    this.time = clamp(time, 0, this.run.duration);
    const stage = this.span?.stage;
    if (stage && (this.time < stage.time - SAME_TIME || this.time > stage.end + SAME_TIME)) this.leaveReview();
    this.draw();
  }

  handleKey(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!step || modified || !this.card.isConnected || event.target.tagName === "SELECT") return;
    event.preventDefault();
    const frame = this.run.frameAt(this.time);
    const between = this.time > this.run.times[frame] + SAME_TIME;
    this.seek(this.run.times[clamp(frame + (between && step < 0 ? 0 : step), 0, this.run.frames - 1)]);
  }

  // It stops at the end of the run or of the span, and from there it starts over.
  play(playing) {
    cancelAnimationFrame(this.request);
    this.playing = playing;
    this.button.textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    const end = () => this.span?.until ?? this.run.duration;
    if (this.time >= end() - SAME_TIME) this.time = this.span?.from ?? 0;
    let before;
    const tick = now => {
      this.time = Math.min(this.time + (now - (before ?? now)) / 1000 * this.rate.value, end());
      before = now;
      this.draw();
      if (this.time < end() && this.card.isConnected) this.request = requestAnimationFrame(tick);
      else this.play(false);
    };
    this.request = requestAnimationFrame(tick);
  }

  draw() {
    const { run, time, span } = this;
    const track = run.tracks[this.side.selectedIndex];
    const state = run.stateAt(time, track);
    const carrying = run.carryings.find(found => found.why && Math.abs(found.time - time) < NOTICE_TIME * run.timeUnit);
    this.slider.value = time;
    this.slider.ariaValueText = this.clock.value = `${time.toFixed(2)} s, ${run.stageAt(time).name}`;
    this.notice.textContent = carrying ? `Carried on at ${carrying.time.toFixed(1)} s, since ${carrying.why}` : "";
    this.view.ariaLabel = `Side view of the run: heading ${degrees(state.heading)}°, pitch ${degrees(state.pitch)}°, ` +
      `roll ${degrees(state.roll)}°`;
    drawView(this.view, run, track, state);
    const range = span ? [span.stage.time, span.stage.end] : [0, run.duration];
    for (const plot of this.plots) plot.draw(track, time, range, span?.worst);
  }
}
