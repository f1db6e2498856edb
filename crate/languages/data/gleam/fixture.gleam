//// Shapes and their areas.

import gleam/float
import gleam/list.{map}

/// Close enough.
pub const pi = 3.14159

/// Something that can be drawn.
pub type Shape {
  /// Round.
  Circle(radius: Float)
  Rectangle(width: Float, height: Float)
}

pub opaque type Canvas {
  Canvas(shapes: List(Shape))
}

pub type Area =
  Float

/// The area that a shape covers.
pub fn area(of shape: Shape) -> Area {
  case shape {
    Circle(radius) -> pi *. radius *. radius
    Rectangle(width, height) -> width *. height
  }
}

fn total_area(
  shapes: List(Shape),
  scale: Float,
) -> Float {
  scale *. float.sum(map(shapes, area))
}

/// The current time.
@external(erlang, "erlang", "system_time")
pub fn now() -> Int

@internal
pub fn blank() -> Canvas {
  Canvas([])
}
