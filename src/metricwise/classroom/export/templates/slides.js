// Picks out what a lecture shows: findings, definitions, predictions, formulas, figures, tables,
// explorers and the exercises that a class can vote on. Code and most prose stay on the page.

// Each slide has its `nodes`, its section's `heading`, the `place` on the page that it comes from
// and, if it answers a prediction, the `fold` that hides it.
function makeSlides(main) {
  const slides = [];
  const used = new Set();
  let heading;
  for (const block of blocksOf(main)) {
    if (block.matches("h1, h2")) heading = block;
    if (used.has(block)) continue;
    for (const nodes of screensFor(block, heading, used)) {
      if (slides.at(-1)?.nodes.at(-1) === heading && nodes[0].matches("table, ul, ol")) {
        slides.at(-1).nodes.push(...nodes); // a heading with nothing under it
        continue;
      }
      nodes.forEach((node) => used.add(node));
      slides.push({ nodes, heading, place: block, fold: block.closest(".reveal") });
    }
  }
  return slides;
}

// Paragraphs, outputs and exercises in order, without solutions or teaching notes.
function blocksOf(parent) {
  return [...parent.children].flatMap((child) => {
    if (child.matches(".exercise")) return [...child.querySelectorAll("h2"), child];
    if (child.matches(".prose, .reveal, :has(.mw-report), .mw-report, .figures")) {
      return blocksOf(child);
    }
    return child.matches("details, summary, script, style, .code") ? [] : [child];
  });
}

function screensFor(block, heading, used) {
  const [before, after] = [block.previousElementSibling, block.nextElementSibling];
  const introduction = before?.matches("p") && !used.has(before) ? [before] : [];
  if (block.matches("h1, h2")) return [isPlain(after) ? [block, after] : [block]];
  if (block.matches(".exercise")) return exerciseScreens(block);
  if (isPrediction(block)) return [[...introduction, block, ...(isList(after) ? [after] : [])]];
  if (isFormula(block)) return [[...introduction, block]];
  if (block.matches(".figure, .live, figure, .cards, .watch")) return [[block]];
  const table = block.matches("table") ? block : block.querySelector("table");
  if (table) return inPieces(table, "tbody tr");
  if (block.textContent.startsWith("Next:")) return [];
  const isIntroduction = block.matches("p") && after && (isFormula(after) || isPrediction(after));
  if (isIntroduction) return []; // it goes on the next slide
  const definesATerm = block.matches("p:has(strong)");
  const isWanted = definesATerm || block.closest(".reveal") || words(heading) === "Summary";
  if (isWanted && isList(block)) return inPieces(block, ":scope > li");
  return isWanted || block.matches("pre.output:not(.columns)") ? [[block]] : [];
}

// A long question gets a screen before its form.
function exerciseScreens(exercise) {
  if (exercise.querySelector(".needs-code")) return [];
  const form = exercise.querySelector("form");
  const blocks = [...exercise.querySelector(".prose").children];
  const question = blocks.slice(Math.max(0, blocks.findIndex((block) => block.matches("h3"))));
  const isLong = form.querySelectorAll("fieldset, .number").length > 2;
  return isLong ? [question, [question[0], form]] : [[...question, form]];
}

// Copies of a table or a list, which share its rows evenly so that each fills about a screen.
function inPieces(whole, selector) {
  const rows = whole.querySelectorAll(selector).length;
  // A cell that spans rows would be lost if they were parted.
  const screens = whole.querySelector("[rowspan]")
    ? 1
    : Math.max(rows / 10, whole.textContent.replace(/\s+/g, " ").length / 500);
  const size = Math.ceil(rows / Math.ceil(screens));
  return Array.from({ length: Math.ceil(rows / size) }, (_, piece) => {
    const copy = whole.cloneNode(true);
    copy.querySelectorAll(selector).forEach((row, i) => {
      if (Math.floor(i / size) !== piece) row.remove();
    });
    if (whole.matches("ol")) copy.start = whole.start + piece * size;
    return [copy];
  });
}

const words = (heading) => heading?.textContent.replace(/#$/, "");
const isList = (block) => block?.matches("ul, ol");
const isPrediction = (block) => block.querySelector("strong")?.textContent.startsWith("Predict ");
const isFormula = (block) => block.matches(".formula, p:has(.formula)");
const isPlain = (block) => block?.matches("p") && !isPrediction(block) && !isFormula(block);
