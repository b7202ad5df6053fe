# A program may have .cpp and .cu files, and the linker keeps one copy of each inline function. So both compilers must
# give every type the same layout, which GCC checks when it links with -flto.

list(TRANSFORM INCLUDES PREPEND -I)
set(arguments -std=c++20 -w ${INCLUDES} -c "${CMAKE_CURRENT_LIST_DIR}/every_host_call.cpp")
execute_process(COMMAND "${CXX}" -flto ${arguments} -o by_gcc.o COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NVCC}" -ccbin "${CXX}" -x cu --fdevice-syntax-only -Xcompiler -flto ${arguments} -o by_nvcc.o COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${CXX}" -flto -Werror=odr -r -flinker-output=rel by_gcc.o by_nvcc.o -o both.o
                COMMAND_ERROR_IS_FATAL ANY)
