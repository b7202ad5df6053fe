# At -Og, the sanitizers make this file take six times as long to compile.
set_source_files_properties(cmake/compiled/objective.cpp PROPERTIES COMPILE_OPTIONS -O1)
