// Package shop has carts and their totals.
package shop

import (
	"errors"
	"fmt"
)

// MaxItems is how many items fit.
const MaxItems = 50

const (
	// Small fits in a pocket.
	Small Size = iota
	large
)

var ErrFull = errors.New("the cart is full")

type Size int

// Cart holds what a customer wants.
type Cart[T any] struct {
	Owner string
	items []T
}

// Priced is what has a price.
type Priced interface {
	// Price is without tax.
	Price() Price
}

// Total adds up the prices.
func (c *Cart[T]) Total(
	taxRate float64,
	rounded bool,
) (Price, error) {
	return sum(c.items) * taxRate, nil
}

func describe(size Size) string {
	return fmt.Sprint(size)
}

var onFull = func() error {
	return ErrFull
}
