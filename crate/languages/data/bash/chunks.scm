(command name: (command_name) @_command (#any-of? @_command "source" ".")) @import

(function_definition name: (_) @name) @function

(declaration_command) @wrapper
(variable_assignment name: (variable_name) @name (#match? @name "^[A-Z_][A-Z0-9_]*$")) @constant
