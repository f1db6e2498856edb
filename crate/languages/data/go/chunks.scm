[(package_clause) (import_declaration)] @import

(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name) @method
(method_elem name: (_) @name) @method

(type_spec name: (_) @name type: [(struct_type) (interface_type)] @body) @type
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(var_spec . name: (_) @name value: (expression_list . (func_literal) @value)) @function
(const_spec . name: (_) @name) @constant
(var_spec . name: (_) @name) @constant

; In a group each name has its own comment.
[
  (const_declaration "(")
  (type_declaration "(")
  (var_declaration (var_spec_list))
  (var_spec_list)
] @transparent
[(const_declaration) (type_declaration) (var_declaration)] @wrapper
