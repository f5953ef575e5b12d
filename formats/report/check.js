// Builds the page: a fleet table for many inputs, and for one input its verdict, runs and checks.
// The address's fragment says which input is shown, so the browser's Back button works.

const results = JSON.parse(document.getElementById("results").textContent);

// With --strict a warning is a failure, and is shown as one everywhere.
const STRICTLY = " (a warning, which --strict makes a failure)";
for (const check of results.inputs.flatMap(input => input.checks)) {
  if (results.strict && check.status === "warn") Object.assign(check, { status: "fail", message: check.message + STRICTLY });
}

const withStatus = (input, status) => input.checks.filter(check => check.status === status);
const problemsOf = input => [...withStatus(input, "fail"), ...withStatus(input, "warn")];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const statusOf = input => problemsOf(input)[0]?.status ?? "pass";

// On a narrow screen the headings are hidden, and each row becomes a block; see check.css.
function table(className, headings, rows) {
  return element("div", { className: "card" }, element("table", { className },
    element("thead", {}, element("tr", {}, ...headings.map(heading => element("th", { scope: "col" }, heading)))),
    element("tbody", {}, ...rows)));
}

const cell = (content, className = "") => element("td", { className }, content);

function headline(passed, verdict, rest) {
  document.title = `${verdict}${rest}`;
  return element("h1", {}, element("span", { className: passed ? "pass" : "fail" }, verdict), rest);
}

function checkTable(input, checks, players) {
  const several = new Set(input.checks.map(check => check.subject)).size > 1;
  return table("checks", ["Result", "Check", "Value", "Limit", "Detail", "Run"], checks.map(check => {
    const player = check.time === null ? undefined : players.get(check.subject);
    const watch = player && element("button", { ariaLabel: `Play ${check.name} at ${check.time.toFixed(1)} s` },
      `▶ ${check.time.toFixed(1)} s`);
    const row = element("tr", {}, cell(check.status, check.status), cell(check.name, "name"), cell(check.figure),
      cell(check.bound), cell(several ? `${check.subject}: ${check.message}` : check.message, "wraps"),
      cell(watch ?? "", "watch"));
    if (player) {
      row.className = "jumps";
      row.onclick = () => player.review(check);
    }
    return row;
  }));
}

function inputPage(input) {
  const players = new Map((input.runs ?? []).map(run => {
    const stretch = input.checks.find(check => check.subject === run.subject && check.name === "chain_stretch");
    return [run.subject, new Player(run, stretch?.limit ?? 0)];
  }));
  const problems = problemsOf(input);
  const tally = `${withStatus(input, "fail").length} failed, ${counted(withStatus(input, "warn").length, "warning")}, ` +
    `${withStatus(input, "pass").length} passed, ` +
    `${withStatus(input, "skipped").length} skipped.`;
  const unrecorded = input.checks.some(check => check.time !== null && !players.has(check.subject));
  return [
    results.inputs.length > 1 && element("p", {}, element("a", { href: "#" }, "All inputs")),
    headline(input.passed, input.passed ? "Passed" : "Failed", ` ${input.input}`),
    element("p", {}, input.note ? `${tally} It was ${input.note}.` : tally),
    problems.length > 0 && checkTable(input, problems, players),
    ...[...players].flatMap(([subject, player]) => [element("h2", {}, `${subject} on the proving ground`), player.card]),
    unrecorded && element("p", {}, "This page holds only the worst inputs' runs. Check this one alone to watch it."),
    ...input.portraits.flatMap(({ subject, svg }) => [element("h2", {}, `${subject} at rest`), element("img", {
      className: "card", alt: "Its parts, coloured by role", src: `data:image/svg+xml,${encodeURIComponent(svg)}` })]),
    element("h2", {}, "All checks"),
    checkTable(input, input.checks, players),
  ];
}

function fleetPage() {
  const count = (index, status) => withStatus(results.inputs[index], status).length;
  const broken = index => Number(results.inputs[index].kind === "unknown");
  const worstFirst = [...results.inputs.keys()].sort((a, b) =>
    broken(b) - broken(a) || count(b, "fail") - count(a, "fail") || count(b, "warn") - count(a, "warn"));
  const total = results.inputs.length;
  const failing = results.inputs.filter(input => !input.passed).length;
  return [
    failing > 0 ? headline(false, `${failing} of ${total}`, ` inputs ${failing === 1 ? "fails" : "fail"}`)
      : headline(true, `All ${total}`, " inputs pass"),
    element("p", {}, "Worst first. Choose an input to see its checks and its run."),
    table("fleet", ["Result", "Input", "Kind", "Failed", "Warnings", "First problem"], worstFirst.map(index => {
      const input = results.inputs[index];
      const first = problemsOf(input)[0];
      return element("tr", { className: "jumps", onclick: () => { location.hash = index + 1; } },
        cell(statusOf(input), statusOf(input)), cell(element("a", { href: `#${index + 1}` }, input.input), "path"),
        cell(input.kind), cell(count(index, "fail"), "failures"), cell(count(index, "warn"), "warnings"),
        cell(first ? `${first.name}: ${first.message}` : "", "wraps"));
    })),
  ];
}

// The fleet table is as it was left when the reader comes back to it.
const fleet = { shown: false, scroll: 0, chosen: "" };

function show() {
  const input = results.inputs[results.inputs.length === 1 ? 0 : Number(location.hash.slice(1)) - 1];
  if (fleet.shown) Object.assign(fleet, { scroll: scrollY, chosen: location.hash });
  fleet.shown = !input;
  document.querySelector("main").replaceChildren(...(input ? inputPage(input) : fleetPage()).filter(Boolean));
  scrollTo(0, input ? 0 : fleet.scroll);
  const link = !input && [...document.querySelectorAll("tbody a")].find(found => found.hash === fleet.chosen);
  if (link) {
    link.closest("tr").classList.add("chosen");
    link.focus({ preventScroll: true });
  }
}

history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("keydown", event => Player.current?.handleKey(event));
show();
