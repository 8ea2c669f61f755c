// Keeps figures legible, and all of a table or a formula in sight, on a narrow screen.

const isTooWide = (box) => box.scrollWidth > box.clientWidth + 1;

// A table that is too wide is set more tightly. If that is not enough, it is shown row by row, with
// each value under the name of its column.
function fitTable(table) {
  table.classList.remove("tight", "stacked");
  table.classList.toggle("tight", isTooWide(table));
  if (!isTooWide(table) || !table.tHead) return;
  for (const cell of table.querySelectorAll("tbody :is(th, td)")) {
    cell.dataset.column ??= headingsAbove(cell, table).join(" ").trim();
  }
  table.classList.replace("tight", "stacked");
}

// By position, since a heading may span several columns.
function headingsAbove(cell, table) {
  const { left, right } = cell.getBoundingClientRect();
  const middle = (left + right) / 2;
  const isAbove = (box) => box.left < middle && middle < box.right;
  const headings = [...table.tHead.querySelectorAll("th")];
  return headings.filter((th) => isAbove(th.getBoundingClientRect())).map((th) => th.textContent);
}

// A figure is wide enough to read, and slides sideways. This button shrinks it to the screen.
function addSizeButton(figure) {
  const frame = document.createElement("div");
  const button = document.createElement("button");
  const label = (isWhole) => (isWhole ? "Enlarge the figure" : "Show the whole figure");
  figure.style.setProperty("--width", `${figure.firstElementChild.getAttribute("width")}px`);
  frame.append(figure.firstElementChild);
  button.textContent = label(false);
  button.addEventListener("click", () => {
    button.textContent = label(figure.classList.toggle("whole"));
  });
  figure.append(frame, button);
}

function fitAll() {
  document.querySelectorAll("main table").forEach(fitTable);
  for (const printed of document.querySelectorAll("main .columns")) {
    printed.classList.remove("wrapped");
    printed.classList.toggle("wrapped", isTooWide(printed));
  }
  for (const formula of document.querySelectorAll("main .formula")) {
    formula.firstChild.style.zoom = "";
    const share = formula.clientWidth / formula.scrollWidth;
    if (isTooWide(formula)) formula.firstChild.style.zoom = 0.96 * share;
  }
  for (const figure of document.querySelectorAll("main .figure:not(.whole):has(button)")) {
    const [frame, button] = figure.children;
    button.hidden = !isTooWide(frame);
  }
}

document.querySelectorAll(".figure:has(> img[width])").forEach(addSizeButton);
let lastWidth = innerWidth;
addEventListener("resize", () => {
  // A phone also resizes as its address bar slides away, which changes only the height.
  if (innerWidth !== lastWidth) fitAll();
  lastWidth = innerWidth;
});
addEventListener("toggle", fitAll, { capture: true }); // what is folded has no size
fitAll();
