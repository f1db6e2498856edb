//! Plain data that the other crates exchange.
