{-# LANGUAGE LambdaCase #-}
-- | Shapes and their areas.
module Geometry.Shape
  ( Shape (..)
  , Sized (..)
  , area
  , (<+>)
  ) where

import Data.List (sortOn)
import qualified Data.Map as Map

-- | Something that can be drawn.
data Shape
  = Circle Double
  | Rectangle Double Double
  deriving (Show)

newtype Canvas = Canvas [Shape]

type Area = Double

-- | What has a size.
class Sized a where
  -- | The size, in points.
  size :: a -> Int

instance Sized Shape where
  size shape =
    round (area shape)

-- | The area that a shape covers.
area :: Shape -> Area
area (Circle radius) = pi * radius * radius
area (Rectangle width height) = width * height

{- | The largest first. -}
largestFirst
  :: [Shape]
  -> [Shape]
largestFirst = sortOn negated
  where
    negated shape = negate (area shape)

(<+>) :: Shape -> Shape -> Area
left <+> right = area left + area right

margin = 4
