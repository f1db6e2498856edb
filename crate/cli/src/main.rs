//! Search and navigate code from the terminal, or serve it to agents over MCP.

fn main() {}
