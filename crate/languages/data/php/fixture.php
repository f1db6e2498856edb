<?php

declare(strict_types=1);

namespace Acme\Shop;

use Acme\Money\Price;

const CURRENCY = 'EUR';

/**
 * Holds what a customer wants.
 *
 * @final
 */
#[Entity]
class Cart extends Basket implements Countable
{
    use Discounts;

    public const MAX_ITEMS = 50;
    private array $items = [];

    public function __construct(private Customer $owner)
    {
        $this->items = $owner->savedItems();
    }

    /**
     * Adds up the prices.
     *
     * @param float $taxRate between 0 and 1
     */
    #[Pure]
    protected function total(
        float $taxRate,
        bool $rounded = true
    ): Price {
        return Price::sum($this->items, $taxRate);
    }

    function count(): int { return count($this->items); }
}

interface Priced
{
    public function price(): Price;
}

enum Size: string
{
    case Small = 's';
}

if (!function_exists('cart')) {
    function cart(): Cart
    {
        return new Cart(current_customer());
    }
}
