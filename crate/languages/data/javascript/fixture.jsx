"use strict";

import { sum } from "./maths.js";
const fs = require("node:fs");

/** How many items fit. */
export const MAX_ITEMS = 50;

/**
 * Adds up the prices.
 * @param {Item[]} items
 */
export const total = (items) => {
  return sum(items.map((item) => item.price));
};

exports.save = function (cart) {
  fs.writeFileSync("cart.json", JSON.stringify(cart));
};

function Receipt(number) {
  this.number = number;
}

Receipt.prototype.print = function () {
  console.log(this.number);
};

/** Holds what a customer wants. */
@observable
export class Cart extends Basket {
  static limit = 50;
  #items = [];

  constructor(owner) {
    super();
    this.owner = owner;
  }

  get size() {
    return this.#items.length;
  }

  onClear = () => {
    this.#items = [];
  };

  async *#pages(
    size,
    start = 0,
  ) {
    yield this.#items.slice(start, size);
  }
}

const handlers = {
  overflow(cart) {
    alert(cart.size);
  },
  empty: function (cart) {
    hide(cart);
  },
};

const Badge = memo(({ cart }) => <b>{cart.size}</b>);

export default function () {
  return <Badge cart={new Cart()} />;
}

export { Receipt };

describe("a cart", () => {
  it("starts empty", () => {
    expect(new Cart().size).toBe(0);
  });
});

app.get("/cart", (request, response) => {
  response.json(handlers);
});
