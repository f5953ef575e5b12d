// Builds the page: a fleet table for many inputs, and for one input its verdict, runs and checks.
// The address's fragment says which input is shown, so the browser's Back button works.

const results = JSON.parse(document.getElementById("results").textContent);

const withStatus = (input, status) => input.checks.filter(check => check.status === status);
const problemsOf = input => [...withStatus(input, "fail"), ...withStatus(input, "warn")];
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const statusOf = input => input.passed ? problemsOf(input)[0]?.status ?? "pass" : "fail";

function figure(value, unit) {
  if (value === null) return "–";
  const number = Math.abs(value) < 1000 ? Number(Number(value.toFixed(4)).toPrecision(3)) : Math.round(value);
  return `${number}${unit === "" || unit === "%" ? "" : " "}${unit}`;
}

function table(headings, rows) {
  return element("div", { className: "card" }, element("table", {},
    element("thead", {}, element("tr", {}, ...headings.map(heading => element("th", {}, heading)))),
    element("tbody", {}, ...rows)));
}

const cell = (content, className = "") => element("td", { className }, content);

function verdict(passed, subject) {
  document.title = `${passed ? "Passed" : "Failed"}: ${subject}`;
  return element("h1", {}, element("span", { className: passed ? "pass" : "fail" }, passed ? "Passed" : "Failed"), ` ${subject}`);
}

function checkTable(input, checks, players) {
  const several = new Set(input.checks.map(check => check.subject)).size > 1;
  return table(["Result", "Check", "Value", "Limit", "Detail", ""], checks.map(check => {
    const player = check.time === null ? undefined : players.get(check.subject);
    const row = element("tr", {}, cell(check.status, check.status), cell(check.name), cell(figure(check.value, check.unit)),
      cell(`${check.at_least ? "≥" : "≤"} ${figure(check.limit, check.unit)}`),
      cell(several ? `${check.subject}: ${check.message}` : check.message, "wraps"),
      cell(player ? element("button", {}, `${check.time.toFixed(1)} s`) : ""));
    if (player) {
      row.className = "jumps";
      row.onclick = () => {
        player.seek(check.time, check.track);
        player.card.scrollIntoView({ block: "nearest" });
      };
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
  const tally = `${withStatus(input, "fail").length} failed, ${counted(withStatus(input, "warn").length, "warning")}` +
    `${results.strict ? " (strict)" : ""}, ${withStatus(input, "pass").length} passed, ` +
    `${withStatus(input, "skipped").length} skipped.`;
  const unrecorded = input.checks.some(check => check.time !== null && !players.has(check.subject));
  return [
    results.inputs.length > 1 && element("p", {}, element("a", { href: "#" }, "All inputs")),
    verdict(input.passed, input.input),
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
  const passing = results.inputs.filter(input => input.passed).length;
  return [
    verdict(results.passed, `${passing} of ${results.inputs.length} inputs pass`),
    element("p", {}, "Worst first. Choose an input to see its checks and its run."),
    table(["Result", "Input", "Kind", "Failed", "Warnings", "First problem"], worstFirst.map(index => {
      const input = results.inputs[index];
      const first = problemsOf(input)[0];
      return element("tr", { className: "jumps", onclick: () => { location.hash = index + 1; } },
        cell(statusOf(input), statusOf(input)), cell(element("a", { href: `#${index + 1}` }, input.input), "path"),
        cell(input.kind), cell(count(index, "fail")), cell(count(index, "warn")), cell(first ? `${first.name}: ${first.message}` : "", "wraps"));
    })),
  ];
}

function show() {
  const input = results.inputs[results.inputs.length === 1 ? 0 : Number(location.hash.slice(1)) - 1];
  document.querySelector("main").replaceChildren(...(input ? inputPage(input) : fleetPage()).filter(Boolean));
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
show();
