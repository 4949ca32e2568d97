"use strict";
// What the other scripts share. They are joined into one.

const $ = (id) => document.getElementById(id);
const rounded = (value) => Math.round(value * 1e6) / 1e6;
const shown = (value) => String(Math.round(value * 100) / 100).replace("-", "\u2212");
const signed = (value) => (value > 0 ? "+" : "") + shown(value);
const counted = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

/** Strings among the children are text, never markup. */
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

function parsed(text) {
  const plain = text.trim().replace(",", ".").replace("\u2212", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Math.round(plain * 100) / 100 : NaN;
}

// Shared between tabs, so that one from before a restart can go on with the new token.
const tokenKey = `token ${document.body.dataset.term}`;
localStorage[tokenKey] = new URLSearchParams(location.search).get("token");

class Refusal extends Error {}

/** Throws a Refusal if trying again would not help. */
async function request(name, query = {}, body = undefined) {
  const address = `/api/${name}?${new URLSearchParams({...query, hide: +$("hide").checked})}`;
  const options = {method: body ? "POST" : "GET", body, headers: {"X-Token": localStorage[tokenKey]}};
  const response = await fetch(address, options).catch(() => {
    throw new Error("grader mark does not answer. Start it again and open its new address: this tab then goes on.");
  });
  if (response.ok) return response;
  const {error} = await response.json().catch(() => ({error: "grader mark failed. Its terminal says why."}));
  throw response.status === 403 || response.status >= 500 ? new Error(error) : new Refusal(error);
}

const ask = async (...parts) => (await request(...parts)).json();
const send = (name, change) => ask(name, {}, JSON.stringify(change));

let lastAction = Promise.resolve();
let interruptions = 0;

/** In turn, so that keys typed ahead reach the entry that they were meant for, or else none. */
function act(action) {
  const before = interruptions;
  lastAction = lastAction.then(() => before === interruptions && action()).catch((error) => {
    interruptions++;
    complain(error.message);
  });
}
