(function_definition
  declarator: (function_declarator declarator: (identifier) @_test parameters: (_) @name)
  (#any-of? @_test "TEST" "TEST_F" "TEST_P" "TYPED_TEST" "BOOST_AUTO_TEST_CASE")) @test

; inherits: c

(using_declaration) @import
(namespace_definition name: (_) @name) @module
(namespace_definition (#set! members "private")) @transparent

(class_specifier name: (_) @name body: (_) (#set! members "private")) @type
(alias_declaration name: (_) @name) @type
(concept_definition name: (_) @name) @type

(declaration declarator: [(function_declarator) (reference_declarator (function_declarator)) (operator_cast)] @name) @function
(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)])
    (pointer_declarator declarator: (function_declarator))
    (reference_declarator (function_declarator))
  ] @name) @method
(field_declaration (storage_class_specifier) declarator: (_) @name default_value: (_)) @constant

(access_specifier) @label
[(template_declaration) (friend_declaration) (field_declaration type: (_ body: (_)))] @wrapper
