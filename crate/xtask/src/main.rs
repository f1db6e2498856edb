//! Set-up, build, serve, test, bench and package.

fn main() {}
