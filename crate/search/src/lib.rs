//! From a query to ranked hits and packed context.
