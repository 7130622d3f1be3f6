set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# Contraction is off because a fused multiply-add rounds once where the contracts round twice.
function(isobench_compile_options target)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        return()
    endif()
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -Wall -Wextra -Wconversion -Wshadow
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>"
        $<$<BOOL:${ISOBENCH_WERROR}>:-Werror>)
    if(MINGW) # its isfinite converts every argument to float, in a branch that is not taken
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()
