package com.acme.shop

import com.acme.money.Price

const val MAX_ITEMS = 50

typealias Items = List<Item>

/** Holds what a customer wants. */
@Serializable
class Cart(val owner: Customer) : Basket() {
    private val items = mutableListOf<Item>()

    val size: Int
        get() = items.size

    constructor(name: String) : this(Customer(name)) {
        greet(name)
    }

    /**
     * Adds up the prices.
     * @param taxRate between 0 and 1
     */
    @Throws(Overflow::class)
    internal suspend fun total(
        taxRate: Double,
        rounded: Boolean = true,
    ): Price {
        return items.sumOf { it.price * taxRate }
    }

    companion object {
        fun empty() = Cart("nobody")
    }
}

data class Item(val name: String, val price: Price)

interface Priced {
    fun price(): Price
}

enum class Size { SMALL, LARGE }

object Registry {
    fun `find by owner`(owner: Customer): Cart? {
        return carts[owner]
    }
}

private fun String.toSku(): String {
    return uppercase().replace(" ", "-")
}
