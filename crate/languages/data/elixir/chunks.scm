; Every definition is a call.

(call target: (identifier) @_call (#any-of? @_call "use" "import" "alias" "require")) @import

(call
  target: (identifier) @_call
  (arguments . (alias) @name)
  (do_block) @body
  (#any-of? @_call "defmodule" "defimpl")) @module
(call
  target: (identifier) @_call
  (arguments . (alias) @name)
  (do_block) @body
  (#eq? @_call "defprotocol")) @type

(call
  target: (identifier) @_call
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
    ])
  (do_block)? @body
  (#any-of? @_call "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")
  (#set! join "clause")) @function

(call
  target: (identifier) @_call
  (arguments . (string) @name)
  (do_block) @body
  (#any-of? @_call "test" "describe")) @test

(unary_operator
  operand: (call target: (identifier) @_name (arguments [(string) (sigil)] @doc))
  (#eq? @_name "moduledoc")) @docstring
(unary_operator
  operand: (call target: (identifier) @_name (arguments [(string) (sigil)] @doc))
  (#any-of? @_name "doc" "typedoc")) @attribute
(unary_operator
  operand: (call target: (identifier) @_name)
  (#any-of? @_name "moduledoc" "doc" "typedoc" "spec" "impl" "deprecated" "tag")) @attribute
(unary_operator
  operand: (call
    target: (identifier) @_name
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_name "type" "typep" "opaque")) @type
(unary_operator
  operand: (call
    target: (identifier) @_name
    (arguments (binary_operator left: (call target: (identifier) @name))))
  (#eq? @_name "callback")) @function
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @name)
  (#not-any-of? @name "behaviour" "derive" "enforce_keys" "compile" "dialyzer")
  (#set! visibility "private")) @constant
