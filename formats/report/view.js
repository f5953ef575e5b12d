// Draws a moment of a run from the side, mirrored so that the vehicle drives from left to right.

const color = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
const degrees = radians => Math.round(radians * 180 / Math.PI) + 0;

// The wheels that the plot shows, each with the number and the colour that it has in the view too.
function keyedWheels(track) {
  const sprung = track.wheels.flatMap((wheel, index) => wheel.up > 0 ? [index] : []);
  return sprung.map((index, i) => ({
    index, name: `${i + 1}`, color: `hsl(${210 + 300 * i / sprung.length} 65% ${color("lightness")})`,
  }));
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
    const [z, y] = [piece.center[0], piece.center[1] - state.x * Math.tan(piece.bank)];
    const [[length, depth], [cos, sin]] = [piece.half, piece.along];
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

function drawDisc(context, [z, y], radius, turn, spokes) {
  context.beginPath();
  context.arc(z, y, radius, 0, 2 * Math.PI);
  if (spokes > 0) context.fill();
  context.stroke();
  for (let spoke = 0; spoke < spokes; spoke++) {
    const angle = turn + 2 * Math.PI * spoke / spokes;
    trace(context, [[z, y], [z + radius * Math.cos(angle), y + radius * Math.sin(angle)]]);
    context.stroke();
  }
}

// Those on the side of the track that is shown.
function drawTyres(context, run, track, state) {
  context.strokeStyle = color("chain");
  context.fillStyle = color("wheel");
  run.tyres.forEach(({ x, center: [z, y], radius }, i) => {
    if (x * track.x >= 0) drawDisc(context, [z, y + state.tyreOffsets[i]], radius, state.run / radius, 5);
  });
}

// A wheel on an arm moves on a circle about the pivot.
function centerOf({ center: [z, y], pivot }, offset) {
  if (!pivot) return [z, y + offset];
  const square = (z - pivot[0]) ** 2 - offset * (2 * (y - pivot[1]) + offset);
  return [pivot[0] + Math.sign(z - pivot[0]) * Math.sqrt(Math.max(square, 0)), y + offset];
}

function drawWheels(context, track, state, pixel) {
  const centers = track.wheels.map((wheel, i) => centerOf(wheel, state.offsets[i]));
  context.strokeStyle = color("chain");
  context.fillStyle = color("wheel");
  track.wheels.forEach((wheel, i) => {
    context.setLineDash(wheel.modelled ? [] : [3 * pixel, 3 * pixel]);
    drawDisc(context, centers[i], wheel.radius, state.run / wheel.chainRadius, wheel.modelled ? wheel.sprocket ? 8 : 3 : 0);
    trace(context, wheel.pivot ? [wheel.pivot, centers[i]] : []);
    context.stroke();
  });
  context.setLineDash([]);
  for (const key of keyedWheels(track)) {
    context.save();
    context.translate(...centers[key.index]);
    context.scale(-pixel, -pixel);
    context.beginPath();
    context.arc(0, 0, 7, 0, 2 * Math.PI);
    context.fillStyle = key.color;
    context.fill();
    Object.assign(context, { fillStyle: color("card"), font: "bold 10px system-ui, sans-serif", textAlign: "center" });
    context.fillText(key.name, 0, 3.5);
    context.restore();
  }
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

// Turned across the lane, it is drawn as wide as it is.
function drawTwin(context, run, track, twin) {
  const along = Math.cos(twin.heading);
  const width = Math.abs(Math.sin(twin.heading)) * run.width / (run.back - run.front);
  context.save();
  context.globalAlpha = 0.55;
  context.translate(...twin.origin);
  context.scale((along < -0.5 ? -1 : 1) * Math.max(Math.abs(along), width), 1);
  context.rotate(-twin.pitch);
  drawHull(context, run);
  trace(context, track.points);
  context.fillStyle = color("chain");
  context.fill();
  context.restore();
}

// What the side view cannot show: the vehicle from above, and from behind.
function drawInsets(context, state, width) {
  const outlines = [
    [`heading ${degrees(state.heading)}°`, -state.heading, [[-15, -9], [8, -9], [17, 0], [8, 9], [-15, 9]]],
    [`roll ${degrees(state.roll)}°`, state.roll, [[-15, 9], [-15, -2], [-6, -2], [-6, -9], [6, -9], [6, -2], [15, -2], [15, 9]]],
  ];
  context.textAlign = "center";
  outlines.forEach(([label, angle, points], i) => {
    context.save();
    context.translate(width - 46 - 76 * i, 26);
    context.fillStyle = color("ink");
    context.fillText(label, 0, 36);
    context.rotate(angle);
    trace(context, points);
    context.fillStyle = color("hull");
    context.fill();
    context.restore();
  });
}

function drawView(canvas, run, track, state) {
  const { context, width, height } = freshContext(canvas);
  const length = run.course.length;
  const tall = Math.max(0.4 * length, ...run.silhouette.map(([low, high]) => low <= high ? high : 0));
  const apart = state.twin ? clamp(state.origin[0] - state.twin.origin[0], 0, 1.5 * length) : 0;
  const zoom = Math.min(width / ((state.twin ? 2.8 : 1.5) * length), 0.55 * height / Math.min(tall, 1.2 * length));
  context.fillStyle = color("sky");
  context.fillRect(0, 0, width, height);
  context.save();
  context.translate(width / 2, 0.75 * height);
  context.scale(-zoom, -zoom);
  context.translate(apart / 2 - state.origin[0], -state.origin[1]);
  context.lineWidth = 1 / zoom;
  drawGround(context, run.course, state);
  if (state.twin) drawTwin(context, run, track, state.twin);
  context.translate(...state.origin);
  context.rotate(-state.pitch);
  drawHull(context, run);
  drawTyres(context, run, track, state);
  drawWheels(context, track, state, 1 / zoom);
  drawChain(context, track, state, 1 / zoom);
  context.restore();
  drawInsets(context, state, width);
}
