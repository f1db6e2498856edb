; `const mem = std.mem;` only shortens a name, unless it is public.
((variable_declaration [(builtin_function) (field_expression)] .) @import
  (#match? @import "^const [A-Za-z0-9_]+ = (@import[(]|std[.][A-Za-z0-9_.]+;)"))

(variable_declaration
  . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (opaque_declaration) (error_set_declaration)] @body) @type
(variable_declaration . (identifier) @name) @constant

; A function that returns a type is a generic type, whose members stand in the `return`.
(function_declaration name: (_) @name type: (builtin_type) @_result (#eq? @_result "type")) @type
[(expression_statement) (return_expression) (struct_declaration) (union_declaration)] @transparent

(function_declaration name: (_) @name) @function
(test_declaration . [(string) (identifier)] @name (block) @body) @test
