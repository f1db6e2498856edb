/*
 * Copyright (c) 2024 Acme. Licensed under the Apache License.
 */
package com.acme.shop;

import java.util.List;

/** Holds the {@link Item} objects that a customer wants. */
@Entity
public class Cart extends Basket {
  public static final int MAX_ITEMS = 50;
  private final List<Item> items = new ArrayList<>();

  static {
    Registry.add(Cart.class);
  }

  Cart(Customer owner) {
    super(owner);
  }

  /**
   * Adds up the prices.
   *
   * @param taxRate between 0 and 1
   */
  @Override
  protected <T extends Price> T total(
      double taxRate,
      boolean rounded) throws Overflow {
    return Price.sum(items, taxRate);
  }

  private Runnable clearer() {
    return new Runnable() {
      @Override
      public void run() {
        items.clear();
      }
    };
  }

  public enum Size {
    SMALL,
    LARGE;

    boolean fitsInPocket() {
      return this == SMALL;
    }
  }
}

interface Priced {
  Price price();
}

record Item(String name, Price price) {}

@interface Audited {
  String by() default "";
}
