#!/usr/bin/env python3
# Copyright (c) 2024 Acme. All rights reserved.
"""Carts and their totals."""

import json
from typing import overload

try:
    import tomllib
except ImportError:
    tomllib = None

#: How many items fit.
MAX_ITEMS = 50
_cache: dict = {}

type Items = list[Item]

double = lambda number: 2 * number


@dataclass(frozen=True)
class Cart(Basket):
    """Holds what a customer wants."""

    TAX_RATE = 0.2
    owner: str = "nobody"

    def __init__(self, owner):
        self.owner = owner

    @cached
    async def total(
        self,
        tax_rate: float,  # between 0 and 1
        rounded: bool = True,
    ) -> Price:
        """Adds up the prices.

        :param tax_rate: Between 0 and 1.
        """

        def gross(item):
            price = item.price
            return price * (1 + tax_rate)

        return sum(map(gross, self.items))

    @register
    class Receipt:
        @property
        def number(self):
            return self._number

        @number.setter
        def number(self, value):
            self._number = value

    # Empties it.
    def _clear(self): self.items = []


@overload
def load(source: str) -> Cart: ...
@overload
def load(source: bytes) -> Cart: ...
def load(source):
    return Cart(json.loads(source))


if __name__ == "__main__":
    print(load("{}"))
