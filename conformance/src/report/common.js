"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

// `el("td.number", {title}, ...children)`. Strings become text nodes, so data can never become markup.
function el(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.classList.add(...classes);
  if (rest[0]?.constructor === Object) Object.assign(node, rest.shift());
  node.append(...rest.flat(Infinity).filter((child) => child != null && child !== false));
  return node;
}

const count = (number) => Math.round(number).toLocaleString("en");
