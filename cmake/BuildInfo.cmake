# Runs at every build, so that results name the commit that was built. The output changes only when its text does.
set(commit "")
if(EXISTS ${SOURCE}/.git)
    execute_process(COMMAND git -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
                    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
    set(commit unknown)
endif()
string(REGEX REPLACE "([\\\"])" "\\\\\\1" FLAGS "${FLAGS}")
string(STRIP "${FLAGS}" FLAGS)
file(CONFIGURE OUTPUT ${OUTPUT} @ONLY CONTENT [[
#include "harness/system/build_info.h"

const BuildInfo build_info = {
    "@VERSION@", "@commit@", "@COMPILER@", "@FLAGS@", "@LIBRARY@", "@HEADERS@", "@RUNTIMES@",
};
]])
