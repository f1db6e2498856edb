package com.acme.shop

import com.acme.money.Price

/** Holds what a customer wants. */
@SerialVersionUID(1L)
class Cart(owner: Customer) extends Basket {
  private val items = ListBuffer.empty[Item]

  /** Adds up the prices.
    * @param taxRate between 0 and 1
    */
  @throws[Overflow]
  def total(
      taxRate: Double,
      rounded: Boolean = true
  ): Price = {
    items.map(_.price * taxRate).sum
  }

  private[shop] def +=(item: Item): Unit = items += item
}

object Cart {
  val MaxItems = 50

  def empty: Cart =
    new Cart(Customer.nobody)
}

case class Item(name: String, price: Price)

trait Priced:
  def price: Price

  protected def discounted(rate: Double): Price =
    val cut = price * rate
    price - cut

// Sizes that are in stock.
enum Size:
  case Small, Large

type Items = List[Item]

given byPrice: Ordering[Item] = Ordering.by(_.price)

extension (item: Item)
  def label: String = item.name.toUpperCase
