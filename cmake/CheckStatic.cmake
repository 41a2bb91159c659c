# A script that fails the static build if the executable needs a shared library beyond the C library.
# Where an archive is missing, the linker takes the shared library and says nothing.
execute_process(COMMAND "${OBJDUMP}" -p "${EXECUTABLE}" OUTPUT_VARIABLE headers
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "NEEDED +[^\n]+" needed "${headers}")
list(TRANSFORM needed REPLACE "NEEDED +" "")
list(FILTER needed EXCLUDE REGEX "^(lib(c|m|dl|rt|pthread)\\.|ld-)")
if(needed)
  list(JOIN needed ", " needed)
  message(FATAL_ERROR "${EXECUTABLE} still needs ${needed}. Install the static libraries, "
                      "and configure in an empty build folder.")
endif()
