(import) @import

(function name: (_) @name) @function
(external_function name: (_) @name) @function

; With no body named, the constructors are part of the signature.
(type_definition (type_name name: (_) @name)) @type
(type_alias (type_name name: (_) @name)) @type
(external_type (type_name name: (_) @name)) @type

(constant name: (_) @name) @constant

(target_group) @transparent
