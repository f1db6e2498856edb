[(header) (import)] @import
(header (exports (export . (_) @public)))

(data_type name: (_) @name) @type
(newtype name: (_) @name) @type
(type_synonym name: (_) @name) @type
(type_family name: (_) @name) @type
(class name: (_) @name declarations: (_)? @body) @type
(instance patterns: (type_patterns . (_) @name) declarations: (_)? @body) @extension

; A function is its signature and its equations.
(signature name: (_) @name (#set! join "clause")) @function
(function name: (_) @name (#set! join "clause")) @function @body
(function (infix operator: (_) @name) (#set! join "clause")) @function @body
(bind name: (_) @name (#set! join "clause")) @function @body

[(imports) (declarations)] @transparent
