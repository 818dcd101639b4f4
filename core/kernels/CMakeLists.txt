tourlab_add_layer()
add_subdirectory(cpu)
add_subdirectory(cuda)
