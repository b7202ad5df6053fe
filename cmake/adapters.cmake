# The quasi-Newton adapters whose libraries were found, with a macro for each.
add_library(hyperlz_adapters INTERFACE)
foreach(adapter IN ITEMS liblbfgs gsl)
  if(TARGET hyperlz::${adapter})
    string(TOUPPER ${adapter} macro)
    target_link_libraries(hyperlz_adapters INTERFACE hyperlz::${adapter})
    target_compile_definitions(hyperlz_adapters INTERFACE HYPERLZ_HAS_${macro})
  endif()
endforeach()
