// One vehicle's recorded run; see recording.h for a frame's layout. Points are [z, y], as in the rig's side
// view, so the vehicle drives toward -z.

const [TIME, X, Y, Z, ROTATION, TWIN, FIRST_TRACK] = [0, 1, 2, 3, 4, 8, 12];

// Recorded times are rounded.
const SAME_TIME = 0.002;

const lerp = (a, b, t) => a + (b - a) * t;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// In radians: nose up, left side up, and to the left of the lane.
function attitudeOf([x, y, z, w]) {
  const [rightUp, up, backUp] = [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)];
  return {
    rightUp,
    pitch: Math.atan2(-backUp, up),
    roll: Math.atan2(-rightUp, up),
    heading: Math.atan2(2 * (y * w - x * z), 1 - 2 * (y * y + z * z)),
  };
}

class Run {
  constructor(data) {
    Object.assign(this, data);
    this.shifts = Int8Array.from(atob(data.shifts), letter => letter.charCodeAt(0));
    this.valuesPerFrame = FIRST_TRACK;
    this.shiftsPerFrame = 0;
    for (const track of this.tracks) {
      track.firstValue = this.valuesPerFrame;
      track.firstShift = this.shiftsPerFrame;
      this.valuesPerFrame += 2 + track.wheels.length;
      this.shiftsPerFrame += 2 * track.points.length;
    }
    for (const tyre of this.tyres) tyre.value = this.valuesPerFrame++;
    this.times = Array.from({ length: this.frames }, (_, frame) => this.value(frame, TIME));
    this.duration = this.times.at(-1);
    this.timeUnit = Math.sqrt(this.course.length / 9.81);
    this.course.stages.forEach((stage, i, stages) => { stage.end = stages[i + 1]?.time ?? this.duration; });
  }

  value(frame, index) {
    return this.values[frame * this.valuesPerFrame + index];
  }

  // The last frame that is not after that time.
  frameAt(time) {
    return Math.max(this.times.findLastIndex(moment => moment <= time + SAME_TIME), 0);
  }

  // A stage's last moment belongs to it, and not to the next.
  stageAt(time) {
    return this.course.stages.findLast(stage => stage.time < time - SAME_TIME) ?? this.course.stages[0];
  }

  // What to play for a check's worst moment: what led up to it, and a little after, within its stage.
  // A check that ends its stage measured all of it.
  spanOf(time) {
    const stage = this.stageAt(time);
    const lead = time > stage.end - SAME_TIME ? 12 * this.timeUnit : 3 * this.timeUnit;
    const first = this.times[Math.min(this.frameAt(stage.time) + 1, this.frames - 1)];
    const from = Math.min(Math.max(time - Math.max(lead, 2), first), time);
    return { stage, from, until: Math.min(time + this.timeUnit, stage.end) };
  }

  // The hull, and one track's chain and wheels, blended between two frames.
  stateAt(time, track) {
    const frame = this.frameAt(time);
    const next = Math.min(frame + 1, this.frames - 1);
    const [start, end] = [this.times[frame], this.times[next]];
    const carried = this.carryings.some(carrying => Math.abs(carrying.time - start) < SAME_TIME);
    const blend = carried || end <= start ? 0 : clamp((time - start) / (end - start), 0, 1);
    const value = index => lerp(this.value(frame, index), this.value(next, index), blend);
    const shift = index => {
      const [now, then] = [frame, next].map(at => this.shifts[at * this.shiftsPerFrame + track.firstShift + index]);
      return this.shiftUnit * lerp(now, then, blend);
    };
    const attitude = attitudeOf([0, 1, 2, 3].map(i => value(ROTATION + i)));
    return {
      ...attitude,
      // Where the track's middle is. The side view ignores heading, and an inset shows it.
      x: value(X) + track.x,
      origin: [value(Z), value(Y) + track.x * attitude.rightUp],
      twin: this.stageAt(time).twin && {
        origin: [value(TWIN), value(TWIN + 1)], pitch: value(TWIN + 2), heading: this.value(frame, TWIN + 3),
      },
      run: value(track.firstValue),
      offsets: track.wheels.map((_, i) => value(track.firstValue + 2 + i)),
      tyreOffsets: this.tyres.map(tyre => value(tyre.value)),
      chain: track.points.map(([z, y], i) => [z + shift(2 * i), y + shift(2 * i + 1)]),
    };
  }
}
