//! Carts and their totals.

use std::fmt;

mod money;

/// How many items fit.
pub const MAX_ITEMS: usize = 50;
static mut CARTS: u32 = 0;

pub type Items = Vec<Item>;

/// Holds what a customer wants.
#[derive(Clone, Debug)]
pub struct Cart<T> {
    /// Who pays.
    pub owner: T,
    items: Items,
}

pub(crate) enum Size {
    Small,
    Large(u32),
}

pub trait Priced {
    /// Without tax.
    fn price(&self) -> Price;
}

impl<T> Cart<T> {
    /// Adds up the prices.
    #[must_use]
    pub async fn total(
        &self,
        tax_rate: f64,
    ) -> Price
    where
        T: Send,
    {
        self.items.iter().map(|item| item.price * tax_rate).sum()
    }

    fn is_full(&self) -> bool {
        self.items.len() == MAX_ITEMS
    }
}

impl<T> fmt::Display for Cart<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a cart")
    }
}

#[macro_export]
macro_rules! cart {
    ($owner:expr) => {
        Cart::new($owner)
    };
}

cfg_checkout! {
    pub fn checkout() {
        pay();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn starts_empty() {
        assert!(!cart!("nobody").is_full());
    }
}
