// Looks an answer up among the verdicts that forms.py worked out and scrambled.

// The status and the message that `mw.check` gives for these answers, one for each field.
function judge({ name, fields, why }, answers) {
  const verdicts = fields.map((field, i) => lookUp(name, field, answers[i]));
  const wrong = verdicts.find((verdict) => verdict?.hint);
  if (wrong) return ["wrong", wrong.hint];
  const blank = fields.filter((_, i) => !verdicts[i]).map((field) => field.key);
  if (blank.length === fields.length) return ["not started", "Give your answer first."];
  if (blank.length) return ["not started", `Good so far. Still to do: ${blank.join(", ")}.`];
  return ["right", unscramble([name, ...verdicts.map((verdict) => verdict.right)], [why])];
}

function lookUp(name, field, answer) {
  if (/^[. ]*$/.test(answer)) return undefined;
  if (field.options) return unscramble([name, field.key, answer], field.scrambled);
  const number = readNumber(answer);
  if (number === undefined) return { hint: field.unreadable.hint.replace("TYPED", () => answer) };
  const bucket = Math.floor(50 * Math.asinh(number));
  const bands = unscramble([name, field.key, bucket], field.scrambled) ?? [];
  for (const [centre, tolerance, verdict] of bands) {
    if (Math.abs(number - centre) <= tolerance) return verdict;
  }
  return field.otherwise;
}

// Takes the forms that `as_numbers` takes in Python: 0.3, 30% and 3/10.
function readNumber(answer) {
  const decimal = /^\s*[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)\s*$/i;
  const text = answer.trim().replace(/%$/, "/100").replace(/(\d)_(?=\d)/g, "$1");
  const [, numerator, denominator] = text.match(/^([^/]*)\/?(.*)$/s);
  const terms = [numerator, denominator || "1"];
  if (!terms.every((term) => decimal.test(term)) || Number(terms[1]) === 0) return undefined;
  return terms[0] / terms[1];
}

// The contents of whichever of the `candidates` was scrambled with this key.
function unscramble(key, candidates) {
  const advance = (state, byte = 0) => (state * 48271 + byte) % (2 ** 31 - 1);
  const seed = new TextEncoder().encode(key.join("\n")).reduce((s, byte) => advance(s, byte), 1);
  for (const scrambled of candidates) {
    let state = seed;
    let text = "";
    for (const character of atob(scrambled)) {
      state = advance(state);
      text += String.fromCharCode(character.charCodeAt(0) ^ state % 256);
    }
    if (text.startsWith("readable")) return JSON.parse(text.slice("readable".length));
  }
}
