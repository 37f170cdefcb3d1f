// Where the evidence comes from. The report has it packed inside; live.js asks a server instead.
let source = {
  start() {
    this.panels = new Map(data.panels);
    this.vectors = new Int8Array(bytesOf(data.vectors.bytes).buffer);
  },

  async view({ word: typed }) {
    const word = data.words[rowOf(typed)] ?? (this.panels.has(fold(typed)) ? fold(typed) : typed);
    return { word, html: this.panels.get(word) ?? briefPanel(word).innerHTML };
  },

  async similarity(...typed) {
    const { words, dim } = data.vectors;
    const rows = typed.map((word) => words.indexOf(data.words[rowOf(word)]));
    if (rows.includes(-1))
      throw Error(`Choose two of the ${whole(words.length)} top and most frequent words. For others, run senseshift explain DIR WORD --with OTHER.`);
    const dot = (p, q) => p.reduce((sum, value, i) => sum + value * q[i], 0);
    return data.periods.map((_, period) => {
      const [u, v] = rows.map((row) => this.vectors.subarray((row * data.periods.length + period) * dim).slice(0, dim));
      const lengths = Math.sqrt(dot(u, u) * dot(v, v));
      return lengths ? dot(u, v) / lengths : null;
    });
  },
};

// For a word that has no full panel: its figures, its counts, and any sentences.
function briefPanel(word) {
  const [panel, row] = [document.createElement("div"), rowOf(word)];
  if (row < 0) {
    const rare = data.unlisted ? ` It may be among the ${whole(data.unlisted)} rarest, which this page leaves out.` : "";
    const text = /\s/.test(word) ? "This page does not count phrases." : "This is not among the words of these texts." + rare;
    add(panel, "p", { class: "verdict" }, text);
    return panel;
  }
  const figures = fields.filter(({ name, show, values }) => show && !["uses", "effect_low"].includes(name) && values[row] != null);
  const facts = figures.map(({ title, show, values }) => `${title} ${show(values[row])}`).join(" · ");
  const period = data.periods[data.columns.change_period?.[row]];
  const when = period ? ` in ${period}` : "";
  const [verdict, low, high] = ["verdict", "effect_low", "effect_high"].map((name) => data.columns[name]?.[row]);
  const basis =
    low != null ? `: the effect's 95% interval is ${low.toFixed(2)} to ${high.toFixed(2)}` + (data.bar == null ? "" : `, against a bar of ${+data.bar.toPrecision(3)}`)
    : verdict === "untested" ? "" : " (untested)";
  const moved = verdict === "unclear" && high < data.bar && data.columns.context_percentile?.[row];
  const disputed = moved ? `, but its contexts moved more than those of ${moved}% of words` : "";
  const text = isScored(row)
    ? `${capitalised(data.verdicts[verdict])}${when}${basis}${disputed}. ${facts}`
    : data.statuses[data.status[row]][1];
  add(panel, "p", { class: isMarked(row) ? "verdict changed" : "verdict" }, text);
  const reasons = (data.flags[row] || null)?.split(",").map((flag) => `${flag.replace("_", " ")} (${data.reasons[flag]})`);
  if (reasons) add(panel, "p", { class: "caution" }, `Flagged: ${reasons.join("; ")}.`);
  const sentences = data.sentences.filter(([own]) => own === word);
  const without = data.periods.filter((_, period) => data.counts[period][row] === 0);
  if (without.length) add(panel, "p", { class: "quiet" }, `No uses: ${without.join(", ")}.`);
  const columns = add(panel, "div", { class: "columns" });
  data.periods.forEach((name, period) => {
    if (without.includes(name)) return;
    const [section, count] = [add(columns, "section"), data.counts[period][row]];
    add(section, "h3", { dir: "auto" }, name + (count === null ? "" : `: ${whole(count)} ${count === 1 ? "use" : "uses"}`));
    for (const [, , before, form, after, cited] of sentences.filter(([, own]) => own === period)) {
      const quote = add(section, "blockquote");
      const line = add(quote, "p", { dir: "auto" }, before);
      add(line, "mark", {}, form).after(after);
      add(quote, "cite", { dir: "auto" }, cited);
    }
  });
  const hint = add(panel, "p", { class: "note" }, "The top words and the targets have a full panel here. For this one's, run ");
  add(hint, "code", {}, command("explain", word));
  return panel;
}

function command(name, word) {
  const quoted = /^[\p{L}\p{N}_]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  return `senseshift ${name} DIR ${word.startsWith("-") ? "-- " : ""}${quoted}`;
}
