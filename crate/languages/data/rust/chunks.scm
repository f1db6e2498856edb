[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import

(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name (#set! visibility "internal")) @function @body

(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(union_item name: (_) @name) @type
(type_item name: (_) @name) @type
(trait_item name: (_) @name (#set! members "public")) @type

(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant

(impl_item trait: (_) type: (_) @name (#set! visibility "public") (#set! members "public")) @extension
(impl_item type: (_) @name (#set! visibility "public")) @extension
(mod_item name: (_) @name) @module

[(foreign_mod_item) (declaration_list)] @transparent
