# Writes to OUTPUT the libraries that PROGRAM and the Qt plugins under PLUGINS load, one path a line.
file(GLOB_RECURSE plugins "${PLUGINS}/*.so")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${PROGRAM}" MODULES ${plugins}
  RESOLVED_DEPENDENCIES_VAR libraries CONFLICTING_DEPENDENCIES_PREFIX conflict)
foreach(name IN LISTS conflict_FILENAMES)
  list(APPEND libraries ${conflict_${name}})
endforeach()
list(JOIN libraries "\n" lines)
file(WRITE "${OUTPUT}" "${lines}\n")
