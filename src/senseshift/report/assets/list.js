// The list of words: search, filter, sort and page.
const PAGE = 50;
let data, folded, uses, fields;

const isScored = (row) => data.status[row] === "scored";
const isMarked = (row) => data.columns.verdict?.[row] === "changed";
const brief = (share) => share.toFixed(2).replace(/^0|\.00$/, "");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const isFolded = (row) =>
  !!data.flags[row] && !data.targets.has(data.words[row]) && !(data.flags[row] === "grammar" && isMarked(row));
const linkTo = (word) => "#word=" + encodeURIComponent(word);

function rowOf(typed) {
  const exact = data.words.indexOf(typed);
  return exact >= 0 ? exact : folded.indexOf(fold(typed));
}

function verdictOf(row) {
  if (!isScored(row)) return data.statuses[data.status[row]][0];
  const period = data.columns.change_period?.[row] ?? null;
  return period === null ? data.verdicts[data.columns.verdict[row]] : data.periods[period].split("–")[0];
}

function startList() {
  const { columns } = data;
  const order = (row) => ["untested", "stable", "unclear", "changed"].indexOf(columns.verdict[row]) + (columns.change_period?.[row] ?? 0);
  folded = data.words.map(fold);
  data.targets = new Set(data.targets);
  uses = data.words.map((_, row) =>
    data.counts.reduce((sum, counts) => (counts[row] === null ? sum : sum + counts[row]), null),
  );
  fields = [
    { name: "rank", title: "Rank", show: whole },
    { name: "word", title: "Word", values: data.words },
    { name: "score", title: "Score", show: (value) => value.toFixed(3), descending: true },
    { name: "changed", title: "Verdict", values: columns.rank?.map((_, row) => order(row)), descending: true },
    { name: "effect", title: "Effect", show: (value) => value.toFixed(2), descending: true },
    { name: "effect_low", title: "95%", show: (low, row) => `${brief(low)}–${brief(columns.effect_high[row])}`, descending: true },
    { name: "uses", title: "Uses", show: whole, values: uses, descending: true },
  ]
    .map((field) => ({ values: columns[field.name], ...field }))
    .filter(({ values }) => values?.some((value) => value !== null));
  for (const field of fields) {
    field.header = add(byId("words").tHead.rows[0], "th", { scope: "col", class: field.name === "word" ? "text" : "" });
    add(field.header, "button", {}, field.title).onclick = () => {
      const [first, second] = field.descending ? ["-", ""] : ["", "-"];
      const sort = (state().sort === first + field.name ? second : first) + field.name;
      go({ sort, page: "" }, { replace: true });
    };
  }
  for (const [value, { title }] of Object.entries(filters())) add(byId("show"), "option", { value }, title);
  byId("show").onchange = (event) => go({ show: event.target.value, page: "" });
  byId("unfold").onchange = (event) => go({ flagged: event.target.checked ? "1" : "", page: "" }, { replace: true });
  byId("search").oninput = (event) => go({ search: event.target.value, page: "" }, { replace: true });
  byId("search").addEventListener("keydown", (event) => event.key === "Enter" && openSearched());
  byId("list").onkeydown = moveByArrows;
  byId("words").tBodies[0].onclick = ({ target }) => target.closest("a") || target.closest("tr").querySelector("a").click();
}

function filters() {
  const marked = data.tested ? capitalised(data.verdicts.changed) : "Marked";
  const all = {
    "": { title: "Scored words", keeps: isScored },
    changed: { title: marked, keeps: isMarked },
  };
  for (const verdict of data.tested ? ["unclear", "stable"] : [])
    all[verdict] = { title: capitalised(data.verdicts[verdict]), keeps: (row) => data.columns.verdict[row] === verdict };
  if (data.targets.size) all.targets = { title: "Your targets", keeps: (row) => data.targets.has(data.words[row]) };
  if (data.flags.some(Boolean)) all.flagged = { title: "Flagged", keeps: (row) => isScored(row) && isFolded(row) };
  for (const period of [...new Set(data.columns.change_period)].filter((p) => p !== null).sort((a, b) => a - b)) {
    const keeps = (row) => data.columns.change_period[row] === period;
    all["changed-" + (period + 1)] = { title: `${marked} in ${data.periods[period]}`, keeps };
  }
  for (const status of new Set(data.status)) {
    const name = data.statuses[status]?.[0];
    if (name) all[status] = { title: capitalised(name), keeps: (row) => data.status[row] === status };
  }
  if (data.live || data.labelled.length)
    all.labelled = { title: "With your senses", keeps: (row) => data.labelled.includes(data.words[row]) };
  return all;
}

// A search covers the words without a score too, and always lists the word itself.
function listedRows({ search = "", show = "", sort = "" }) {
  const query = fold(search);
  const { keeps } = filters()[show] ?? filters()[""];
  const found = (row) => folded[row] === query || (folded[row].includes(query) && (!show || keeps(row)));
  const rows = [...data.words.keys()].filter(query ? found : keeps);
  const field = fields.find(({ name }) => name === sort.replace("-", ""));
  if (field) {
    const { values } = field;
    const compare = field.name === "word" ? new Intl.Collator().compare : (a, b) => a - b;
    const direction = sort.startsWith("-") ? -1 : 1;
    rows.sort((a, b) => (values[a] == null) - (values[b] == null) || direction * compare(values[a], values[b]) || a - b);
  }
  const closeness = (row) => (folded[row] === query) + folded[row].startsWith(query);
  return query ? rows.sort((a, b) => closeness(b) - closeness(a)) : rows;
}

function openSearched() {
  const typed = byId("search").value.trim();
  const [first] = listedRows(state());
  const row = rowOf(typed) >= 0 ? rowOf(typed) : folded[first]?.startsWith(fold(typed)) ? first : -1;
  go({ word: data.words[row] ?? typed });
}

let listed = null;

function showList(now, { again = false } = {}) {
  const body = byId("words").tBodies[0];
  const wanted = JSON.stringify(LIST_KEYS.map((key) => now[key]));
  if (again || wanted !== listed) drawList(now, body);
  listed = wanted;
  const open = data.words[rowOf(now.word ?? "")];
  for (const link of body.querySelectorAll("a")) markCurrent(link, link.textContent === open);
}

function drawList(now, body) {
  const every = listedRows(now);
  const folding = now.search || ["flagged", "labelled"].includes(now.show) ? 0 : every.filter(isFolded).length;
  const rows = folding && !now.flagged ? every.filter((row) => !isFolded(row)) : every;
  byId("unfold").checked = !!now.flagged;
  byId("unfold").parentNode.hidden = !folding;
  byId("folded").textContent = `Show ${whole(folding)} flagged, such as names`;
  const pages = Math.max(Math.ceil(rows.length / PAGE), 1);
  const page = Math.min(Math.max(parseInt(now.page) || 1, 1), pages);
  const shown = rows.slice((page - 1) * PAGE, page * PAGE);
  if (byId("search").value !== (now.search ?? "")) byId("search").value = now.search ?? "";
  byId("show").value = Object.hasOwn(filters(), now.show) ? now.show : "";
  for (const { name, header } of fields) {
    const way = { [name]: "ascending", ["-" + name]: "descending" }[now.sort];
    if (way) header.setAttribute("aria-sort", way);
    else header.removeAttribute("aria-sort");
  }
  body.replaceChildren();
  for (const row of shown) {
    const line = add(body, "tr");
    for (const { name, show, values } of fields) {
      const cell = add(line, "td", { class: name === "word" ? "text" : name === "changed" && isMarked(row) ? "yes" : "" });
      if (name !== "word") cell.textContent = name === "changed" ? verdictOf(row) : values[row] == null ? "–" : show(values[row], row);
      else add(cell, "a", { href: linkTo(values[row]), dir: "auto" }, values[row]);
      if (name === "word" && data.flags[row]) add(cell, "span", { title: "Flagged: " + data.flags[row] }, " ⚑");
      if (name === "word" && data.labelled.includes(values[row]))
        add(cell, "span", { title: "It has your own senses. This list has the machine's figures." }, " ✎");
    }
  }
  body.closest(".scroll").scrollTop = 0;
  for (const [id, target] of [["previous", page - 1], ["next", page + 1]]) {
    const last = target < 1 || target > pages;
    if (last && document.activeElement === byId(id)) body.querySelector("a")?.focus();
    byId(id).disabled = last;
    byId(id).onclick = () => go({ page: target > 1 ? target : "" }, { replace: true });
  }
  const first = (page - 1) * PAGE;
  byId("shown").textContent = rows.length
    ? `${whole(first + 1)} to ${whole(first + shown.length)} of ${whole(rows.length)}`
    : now.search ? "No word matches. Enter looks it up." : "None.";
}

function moveByArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [byId("search"), ...byId("words").querySelectorAll("a")];
  const at = stops.indexOf(event.target);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}
