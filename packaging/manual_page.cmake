# Writes glyphscope-cli.1 from what the program `cli` says about itself.

function(append_help)
    execute_process(COMMAND ${cli} ${ARGN} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
    set(help "${help}" PARENT_SCOPE)
    string(REPLACE "\\" "\\e" text "${help}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REPLACE "\n" "\n\\&" text "${text}")
    file(APPEND glyphscope-cli.1 ".nf\n${text}\n.fi\n")
endfunction()

file(WRITE glyphscope-cli.1 ".TH GLYPHSCOPE\\-CLI 1 \"\" \"Glyphscope ${version}\"
.SH NAME
glyphscope\\-cli \\- read text and find objects in images, from scripts
.SH SYNOPSIS
")
append_help()
file(APPEND glyphscope-cli.1 ".SH COMMANDS\n")
string(REGEX MATCHALL "\n  [a-z]+" commands "${help}")
foreach(command ${commands})
    string(STRIP ${command} command)
    file(APPEND glyphscope-cli.1 ".SS ${command}\n")
    append_help(${command})
endforeach()
file(APPEND glyphscope-cli.1 ".SH SEE ALSO\n.BR glyphscope (1),\nand the manual in\n.IR /usr/share/doc/glyphscope/docs .\n")
