// Buttons to copy text and to save figures.
const PAINT = ["display", "fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "paint-order", "font-size", "font-weight"];

function addTools(root) {
  const tool = (parent, name, act) => {
    const button = add(parent, "button", { class: "tool", type: "button" }, name);
    button.onclick = async () => {
      button.textContent = (await act()) ?? name;
      setTimeout(() => (button.textContent = name), 1500);
    };
  };
  const copy = (text) => navigator.clipboard.writeText(text).then(() => "Copied", () => "Copying is not allowed here");
  for (const quote of root.querySelectorAll("blockquote")) {
    const text = `“${quote.querySelector("p").textContent}” (${quote.querySelector("cite").textContent})`;
    tool(quote, "Copy", () => copy(text));
  }
  for (const passage of root.querySelectorAll("[data-copy]")) {
    const text = passage.textContent.trim();
    tool(passage.matches("ul") ? passage.lastElementChild : passage, "Copy", () => copy(text));
  }
  for (const figure of root.querySelectorAll("figure[data-name]"))
    tool(figure.querySelector("figcaption"), "Save figure", () => saveFigure(figure));
}

async function saveFigure(figure) {
  const canvas = figure.querySelector("canvas");
  const file = canvas ? await new Promise((done) => canvas.toBlob(done)) : standalone(figure.querySelector("svg"));
  const name = [figure.closest("#panel") && byId("word").textContent, figure.dataset.name].filter(Boolean).join("-");
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file) });
  link.download = name + (canvas ? ".png" : ".svg");
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A copy that carries its own styles and size, with room for the axis that hangs outside it.
function standalone(svg) {
  const copy = svg.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  svg.querySelectorAll("*").forEach((element, number) => {
    const style = getComputedStyle(element);
    for (const name of PAINT) copies[number].setAttribute(name, style.getPropertyValue(name));
  });
  const { width, height } = svg.getBoundingClientRect();
  const page = document.createElementNS(svg.namespaceURI, "svg");
  const set = (element, values) => Object.entries(values).forEach((entry) => element.setAttribute(...entry));
  set(page, { width: width + 70, height, "font-family": "sans-serif" });
  add(page, "rect", { width: "100%", height: "100%", fill: "#fff" });
  set(page.appendChild(copy), { x: 50, width, height, overflow: "visible" });
  return new Blob([new XMLSerializer().serializeToString(page)], { type: "image/svg+xml" });
}
