"use strict";
// Users' text only ever enters the page through textContent.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { columns } = data;
const words = columns.word ?? [];
const rowOf = new Map(words.map((word, row) => [word, row]));
const linkTo = (word) => "#word=" + encodeURIComponent(word);
const fold = (text) => text.normalize("NFC").toLowerCase();
const fixed = (digits) => (value) => value.toFixed(digits);
const whole = (value) => value.toLocaleString("en");

function add(parent, tag, attributes = {}, text = "") {
  const child = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return parent.appendChild(child);
}

// The table

const PAGE = 20;
const FIELDS = [
  { name: "rank", title: "Rank", show: whole, first: 1 },
  { name: "word", title: "Word", first: 1, text: true },
  { name: "encoder_score", title: "Encoder", show: fixed(3), first: -1 },
  { name: "score", title: "Score", show: fixed(3), first: -1 },
  { name: "changed", title: "Changed", show: (value) => (value ? "yes" : "no"), first: -1 },
  { name: "change_period", title: "From", show: (label) => label.split("..")[0], first: 1 },
  { name: "senses", title: "Senses", show: whole, first: -1 },
  { name: "effect", title: "Effect", show: fixed(2), first: -1 },
  { name: "q_value", title: "q", show: (value) => value.toPrecision(2), first: 1 },
  { name: "count", title: "Uses", show: whole, first: -1 },
].filter((field) => columns[field.name]?.some((value) => value !== null));
const folded = words.map(fold);
const view = { order: words.map((_, row) => row), page: 0, word: null };

function sortBy(field, header) {
  const was = { ascending: 1, descending: -1 }[header.getAttribute("aria-sort")];
  const direction = was ? -was : field.first;
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const periods = (label) => (label === null ? null : data.periods.indexOf(label));
  const values = field.name === "change_period" ? columns[field.name].map(periods) : columns[field.name];
  const compare = field.text ? new Intl.Collator().compare : (a, b) => a - b;
  view.order.sort((a, b) => {
    const missing = (values[a] === null) - (values[b] === null);
    return missing || direction * compare(values[a], values[b]) || a - b;
  });
  showPage(0);
}

function showPage(page) {
  const query = fold(byId("search").value.trim());
  const all = !byId("only-changed").checked;
  const rows = view.order.filter((row) => folded[row].includes(query) && (all || columns.changed[row]));
  if (query) rows.sort((a, b) => (folded[b] === query) - (folded[a] === query));
  const body = byId("words").tBodies[0];
  body.replaceChildren();
  for (const row of rows.slice(page * PAGE, (page + 1) * PAGE)) {
    const line = add(body, "tr");
    for (const { name, show, text } of FIELDS) {
      const value = columns[name][row];
      if (text) add(add(line, "td", { class: "text" }), "a", { href: linkTo(value), dir: "auto" }, value);
      else add(line, "td", {}, value === null ? "–" : show(value));
    }
  }
  view.page = page;
  const last = Math.min((page + 1) * PAGE, rows.length);
  byId("previous").disabled = page === 0;
  byId("next").disabled = last === rows.length;
  byId("shown").textContent = rows.length
    ? `${whole(page * PAGE + 1)} to ${whole(last)} of ${whole(rows.length)}`
    : "No scored word matches.";
  markCurrent();
}

function markCurrent() {
  for (const link of byId("words").querySelectorAll("a")) {
    if (link.textContent === view.word) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}

for (const field of FIELDS) {
  const header = add(byId("words").tHead.rows[0], "th", { scope: "col", class: field.text ? "text" : "" });
  add(header, "button", {}, field.title).onclick = () => sortBy(field, header);
}
byId("search").oninput = byId("only-changed").onchange = () => showPage(0);
byId("search").onkeydown = (event) => {
  if (event.key === "Enter") byId("words").querySelector("a")?.click();
};
byId("previous").onclick = () => showPage(view.page - 1);
byId("next").onclick = () => showPage(view.page + 1);

// A word's panel

function showWord(word) {
  view.word = byId("word").textContent = word;
  const evidence = byId("evidence");
  const template = byId("panel-" + data.panels.indexOf(word));
  evidence.replaceChildren(template?.content.cloneNode(true) ?? "");
  if (!template) {
    const row = rowOf.get(word);
    const facts = FIELDS.filter(({ name, text }) => !text && columns[name][row] != null).map(
      ({ name, title, show }) => `${title}: ${show(columns[name][row])}`,
    );
    add(evidence, "p", { class: "verdict" }, facts.join(" · ") || "This word was not scored.");
    const hint = add(evidence, "p", {}, "This page holds the evidence of the top words and the targets. For any other, run ");
    add(hint, "code", {}, "senseshift explain DIR " + word);
  }
  markCurrent();
  drawPlot();
}

function followLink() {
  const word = new URLSearchParams(location.hash.slice(1)).get("word");
  if (word === null) return showWord(data.panels[0] ?? "");
  showWord(word);
  byId("word").focus({ preventScroll: true });
  const top = byId("word").getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) byId("word").scrollIntoView();
}

// Change against frequency

const counted = data.counted;
const xs = (counted ? columns.count : (columns.rank ?? [])).map(Math.log10);
const ys = columns.signal;
const span = (values) => values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, -Infinity]);
const [left, right] = span(xs);
const [bottom, top_] = span([0, ...ys, ...data.band.flatMap(([, low, high]) => [low, high])]);
let place = null;

function drawPlot() {
  const canvas = byId("plot");
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = canvas.getContext("2d");
  [canvas.width, canvas.height] = [2 * width, 2 * height];
  pen.scale(2, 2);
  const x = (value) => 46 + ((value - left) / (right - left || 1)) * (width - 60);
  const y = (value) => height - 42 - ((value - bottom) / (top_ - bottom || 1)) * (height - 72);
  place = (row) => [x(xs[row]), y(ys[row])];
  const shape = (color, points) => {
    pen.fillStyle = color;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.fill();
  };
  const write = (text, at, down, align, color = "#5b6570") => {
    Object.assign(pen, { fillStyle: color, textAlign: align });
    pen.fillText(text, at, down);
  };

  pen.font = "12px system-ui, sans-serif";
  const step = top_ - bottom > 0.6 ? 0.2 : top_ - bottom > 0.15 ? 0.05 : 0.01;
  for (let tick = Math.ceil(bottom / step); tick * step <= top_; tick++) {
    write((tick * step).toFixed(2), 36, y(tick * step) + 4, "right");
    pen.fillStyle = "#e6e9ed";
    pen.fillRect(42, y(tick * step), width, 1);
  }
  for (let power = Math.ceil(left); power <= right; power++) write(whole(10 ** power), x(power), height - 24, "center");
  write(counted ? "Uses" : "Rank", width / 2, height - 6, "center");
  write(data.signal, 0, 12, "left");

  words.forEach((_, row) => {
    if (ys[row] === null) return;
    const [a, b] = place(row);
    if (columns.changed[row]) return shape("#d55e00aa", [[a, b - 3], [a + 2.6, b + 2], [a - 2.6, b + 2]]);
    pen.fillStyle = "#5b657044";
    pen.beginPath();
    pen.arc(a, b, 1.4, 0, 7);
    pen.fill();
  });
  const edge = (side) => data.band.map((bin) => [x(Math.log10(bin[0])), y(bin[side])]);
  shape("#56b4e966", [...edge(2), ...edge(1).reverse()]);

  const row = rowOf.get(view.word);
  if (ys[row] == null) return;
  const [a, b] = place(row);
  pen.font = "bold 13px system-ui, sans-serif";
  pen.beginPath();
  pen.arc(a, b, 6, 0, 7);
  pen.stroke();
  write(view.word, a + (a < width / 2 ? 10 : -10), b + 4, a < width / 2 ? "left" : "right", "#1c2127");
}

function wordAt({ offsetX, offsetY }) {
  let [best, nearest] = [null, 8];
  words.forEach((word, row) => {
    const [a, b] = place(row);
    const distance = ys[row] === null ? Infinity : Math.hypot(a - offsetX, b - offsetY);
    if (distance < nearest) [best, nearest] = [word, distance];
  });
  return best;
}

byId("plot").onmousemove = (event) => (event.target.title = wordAt(event) ?? "");
byId("plot").onclick = (event) => wordAt(event) !== null && (location.hash = linkTo(wordAt(event)));

// Two words over time

const vectors = Int8Array.from(atob(data.vectors.bytes), (byte) => byte.charCodeAt(0));

function cosine(a, b, period) {
  const { dim } = data.vectors;
  const [u, v] = [a, b].map((row) => vectors.subarray((row * data.periods.length + period) * dim).slice(0, dim));
  const dot = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
  return dot(u, v) / Math.sqrt(dot(u, u) * dot(v, v));
}

function drawSimilarity() {
  const plot = byId("similarity-plot");
  const typed = [byId("one").value.trim(), byId("other").value.trim()];
  const known = data.vectors.words;
  const rows = typed.map((word) => known.indexOf(known.includes(word) ? word : fold(word)));
  plot.replaceChildren();
  if (rows.includes(-1)) {
    byId("similarity-text").textContent =
      `Choose two of the ${whole(known.length)} words on this page. For others, run senseshift explain DIR WORD --with OTHER.`;
    return;
  }
  const values = data.periods.map((_, period) => cosine(...rows, period));
  const floor = values.some((value) => value < 0) ? -1 : 0;
  const x = (period) => 50 + (500 * (period + 0.5)) / values.length;
  const y = (value) => 150 - (140 * (value - floor)) / (1 - floor);
  for (const tick of [floor, (floor + 1) / 2, 1]) {
    add(plot, "path", { class: "grid", d: `M40 ${y(tick)}H560` });
    add(plot, "text", { x: 34, y: y(tick) + 4, "text-anchor": "end" }, tick);
  }
  values.forEach((value, period) => {
    const label = data.periods[period];
    if (period % (1 + Math.floor(values.length / 11)) === 0)
      add(plot, "text", { x: x(period), y: 172, "text-anchor": "middle" }, label.split("..")[0] || label);
    if (isNaN(value)) return;
    add(plot, "circle", { cx: x(period), cy: y(value), r: 4 });
    if (!isNaN(values[period - 1]))
      add(plot, "path", { class: "trend", d: `M${x(period - 1)} ${y(values[period - 1])} ${x(period)} ${y(value)}` });
  });
  const figures = values.map((value, period) => `${data.periods[period]}: ${isNaN(value) ? "–" : value.toFixed(2)}`);
  byId("similarity-text").textContent = "Cosine similarity. " + figures.join("; ");
}

for (const word of data.vectors.words.slice(0, 1000)) add(byId("vector-words"), "option", { value: word });
[byId("one").value, byId("other").value] = data.pair;
byId("one").oninput = byId("other").oninput = drawSimilarity;

addEventListener("hashchange", followLink);
addEventListener("resize", drawPlot);
showPage(0);
followLink();
drawSimilarity();
