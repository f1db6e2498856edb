(variable_declaration) @wrapper

(assignment_statement
  (expression_list . (function_call name: (identifier) @_call))
  (#eq? @_call "require")) @import

(function_declaration name: (method_index_expression) @name) @method
(function_declaration name: (_) @name) @function
(assignment_statement
  (variable_list . (_) @name)
  (expression_list . (function_definition) @value)) @function
(field name: (_) @name value: (function_definition) @value) @function

(assignment_statement (variable_list . (identifier) @name)) @constant

; A module hands out the table that it returns.
(return_statement (expression_list . (identifier) @public .))
