# Configures hyperlz with stand-ins for an old CUDA and an old GPU. Each must give the CPU build, and say why.

function(expect reason release capability)
  file(REMOVE_RECURSE "${WORK}")
  file(WRITE "${WORK}/bin/nvcc" "#!/bin/sh\necho 'Cuda compilation tools, release ${release}, V${release}.0'\n")
  file(WRITE "${WORK}/bin/nvidia-smi" "#!/bin/sh\necho ${capability}\n")
  file(CHMOD "${WORK}/bin/nvcc" "${WORK}/bin/nvidia-smi" PERMISSIONS OWNER_READ OWNER_EXECUTE)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env --unset=CUDACXX --unset=CUDAARCHS "PATH=${WORK}/bin:$ENV{PATH}"
                          "${CMAKE_COMMAND}" -S "${SOURCE}" -B "${WORK}/build" "-DCMAKE_CXX_COMPILER=${CXX}"
                          -DHYPERLZ_CUDA=ON -DHYPERLZ_MPI=OFF
                  OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "for the CPU only: ${reason}")
    message(FATAL_ERROR "expected '${reason}' in:\n${output}")
  endif()
endfunction()

expect("CUDA 12.4 is older" 12.4 9.0)
expect("CUDA 13 needs a GPU of architecture 75 or later, not 70" 13.0 7.0)
expect("nvcc cannot compile" 13.0 9.0)
