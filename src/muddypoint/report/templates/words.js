// Find typed words in a text, whatever their case and accents.
"use strict";

const fold = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();

// Quotation marks and hyphens only part words, so `"red black"` and `red-black` find the same.
function patternsOf(query) {
  return fold(query).split(/[\s"“”«»„\p{Pd}]+/u).filter(Boolean).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    // One letter is a word, and a short word starts one, or "sd" would find "Wednesday".
    if (/^[a-z]$/.test(word)) return new RegExp(`\\b${literal}\\b`);
    return new RegExp(/^[a-z]{2,3}$/.test(word) ? `\\b${literal}` : literal);
  });
}

const holdsAll = (patterns, folded) => patterns.every((pattern) => pattern.test(folded));
