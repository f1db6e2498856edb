//! A stack with a limit.

const std = @import("std");
const Allocator = std.mem.Allocator;

/// How many items fit.
pub const max_items = 64;

pub const Error = error{ Full, Empty };

/// Numbers, the last first.
pub const Stack = struct {
    items: [max_items]u32,
    len: usize = 0,

    /// Puts a number on top.
    pub fn push(
        self: *Stack,
        number: u32,
    ) Error!void {
        if (self.isFull()) return error.Full;
        self.items[self.len] = number;
    }

    fn isFull(self: Stack) bool {
        return self.len == max_items;
    }
};

const Order = enum { rising, falling };

/// A pair of any type.
pub fn Pair(comptime T: type) type {
    return struct {
        left: T,
        right: T,

        pub fn swap(self: *@This()) void {
            std.mem.swap(T, &self.left, &self.right);
        }
    };
}

test "push fills the stack" {
    var stack: Stack = undefined;
    try stack.push(1);
}
