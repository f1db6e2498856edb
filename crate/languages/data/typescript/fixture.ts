import type { Price } from "./money";
export * from "./item";

export type Items = readonly Item[];

export const enum Size {
  Small,
  Large,
}

/** What has a price. */
export interface Priced<out T> {
  currency: string;
  price(): T;
}

export const total = (items: Items): Price => sum(items);

/** Reads a cart. */
export function load(source: string): Cart;
export function load(source: Uint8Array): Cart;
export function load(source: unknown): Cart {
  return new Cart(parse(source));
}

/** Holds what a customer wants. */
@Component({
  selector: "cart",
})
export abstract class Cart<T extends Item> implements Priced<Price> {
  @Input() owner?: string;
  private items: T[] = [];

  constructor(private readonly store: Store) {}

  /** Adds up the prices. */
  @memoize()
  protected async total(
    taxRate: number,
    rounded = true,
  ): Promise<Price> {
    return total(this.items) * taxRate;
  }

  abstract price(): Price;
}

export namespace Receipts {
  @sealed
  export class Receipt {
    @Column() number = 0;
  }

  function next(): number {
    return 1;
  }
}

declare module "shop" {
  function open(): void;
}
