[(package_clause !body) (import_declaration)] @import

(package_clause name: (_) @name) @module
(package_object name: (_) @name) @module
(class_definition name: (_) @name) @type
(object_definition name: (_) @name) @type
(trait_definition name: (_) @name) @type
(enum_definition name: (_) @name) @type
(type_definition name: (_) @name) @type

(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function

(given_definition name: (_) @name) @constant
(val_definition pattern: (identifier) @name) @property
(var_definition pattern: (identifier) @name) @property

(extension_definition) @transparent
