[(library_name) (import_or_export) (part_directive) (part_of_directive)] @import

(class_declaration name: (_) @name) @type
(class_declaration (mixin_application_class . (identifier) @name)) @type
(mixin_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(extension_type_declaration name: (extension_type_name . (identifier) @name)) @type
(type_alias (type_identifier) @name) @type
(extension_declaration name: (_) @name) @extension
(extension_declaration class: (_) @name) @extension

(function_declaration signature: (_ name: (_) @name)) @function
(getter_declaration signature: (_ name: (_) @name)) @function
(setter_declaration signature: (_ name: (_) @name)) @function
(external_function_declaration signature: (_ name: (_) @name)) @function
(external_getter_declaration signature: (_ name: (_) @name)) @function
(external_setter_declaration signature: (_ name: (_) @name)) @function
(local_function_declaration (function_signature name: (_) @name) (function_body) @body) @function
(top_level_variable_declaration (_ . (_ name: (identifier) @name))) @constant

; A member with a body is a `method_declaration`, and one without a `declaration`. Of the names in
; `Cart.empty()`, the last is the constructor's own.
(member_declaration) @wrapper
(method_declaration signature: (_ (getter_signature name: (_) @name))) @property
(method_declaration signature: (_ (setter_signature name: (_) @name))) @property
(method_declaration signature: (_ (operator_signature operator: _ @name))) @method
(method_declaration signature: (_ (_ name: (identifier) @name . parameters: (_)))) @method
(declaration (getter_signature name: (_) @name)) @property
(declaration (setter_signature name: (_) @name)) @property
(declaration (operator_signature operator: _ @name)) @method
(declaration (_ name: (identifier) @name . parameters: (_))) @method
(declaration (static_final_declaration_list . (_ name: (_) @name))) @constant

(call_expression
  function: (identifier) @_test
  arguments: (arguments . (string_literal) @name (function_expression) @value)
  (#any-of? @_test "group" "test" "testWidgets")) @test
