# Builds the shop.

name: build
on: [push]

# What runs.
jobs:
  test:
    steps:
      - run: make test
