(decorated_definition
  (decorator [(identifier) @_overload (attribute attribute: (identifier) @_overload)])
  (#eq? @_overload "overload")
  (#set! join "overload")) @wrapper
(decorated_definition) @wrapper

(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @type
(type_alias_statement left: (type) @name) @type

(expression_statement . (string) @doc .) @docstring
(expression_statement (assignment left: (identifier) @name right: (lambda) @value)) @function
(expression_statement (assignment left: (identifier) @name right: (_))) @variable

[(import_statement) (import_from_statement) (future_import_statement)] @import

[
  (if_statement)
  (elif_clause)
  (else_clause)
  (try_statement)
  (except_clause)
  (block)
] @transparent
