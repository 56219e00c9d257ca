// A sentence that a browser may translate, but for the settings, labels and names in it.
import { html, verbatim } from "./dom.js";
import { isName } from "./labels.js";

// acks=all, linger.ms, orders/0, NOT_LEADER_OR_FOLLOWER, send(), ISR
const codeLike = /[=_]|[a-z]\.[a-z]|\/\d|\(\)|^[A-Z]{3}$/;
// "A is lost" and "it sends A" speak of a record. "A record is lost" does not.
const article = /(?<=^|[.?!:]\s)A(?= (?!is |was |has |and )[a-z])|a(?= (?!is |was |has |and )\w)/y;

/** @param {string} text */
export function prose(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(/[^\s,;"'([]*[^\s,;"'()[\].:?!](\(\))?/g)) {
    article.lastIndex = index;
    if (!codeLike.test(word) && (!isName(word) || article.test(text))) continue;
    pieces.push(text.slice(done, index), html("span", verbatim, word));
    done = index + word.length;
  }
  return [...pieces, text.slice(done)];
}

/** What somebody does. @param {{who: string, text: string}} step */
export const sentence = ({ who, text }) => [who && html("b", prose(who), " "), ...prose(text)];
