# `cmake --install`, and the Debian package that CPack makes of it.

include(GNUInstallDirs)
set(desktop "${PROJECT_SOURCE_DIR}/packaging/desktop")
set(data "${CMAKE_INSTALL_DATADIR}")
set(documents "${data}/doc/tourlab")
install(TARGETS tourlab)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${documents}")
install(FILES LICENSE DESTINATION "${documents}" RENAME copyright)
install(DIRECTORY docs DESTINATION "${documents}")
install(DIRECTORY resources/samples DESTINATION "${data}/tourlab")
install(FILES "${desktop}/tourlab.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${desktop}/completion.bash" DESTINATION "${data}/bash-completion/completions" RENAME tourlab)
if(TOURLAB_GUI)
  install(FILES "${desktop}/tourlab.desktop" DESTINATION "${data}/applications")
  install(FILES "${desktop}/org.tourlab.TourLab.metainfo.xml" DESTINATION "${data}/metainfo")
  install(FILES "${desktop}/mime.xml" DESTINATION "${data}/mime/packages" RENAME tourlab.xml)
  install(FILES resources/tourlab.svg DESTINATION "${data}/icons/hicolor/scalable/apps")
endif()

# A conda environment's libraries go along. Any others stay where the program was linked to them.
cmake_path(GET prefix_libraries PARENT_PATH environment)
if(EXISTS "${environment}/conda-meta" AND NOT TOURLAB_TORCH)
  set_target_properties(tourlab PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/tourlab")
  install(CODE "
    set(root \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}\")
    execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND [[${PROJECT_SOURCE_DIR}/packaging/bundle-libraries]]
      [[$<TARGET_FILE:tourlab>]] [[${environment}]] \"\${root}/lib/tourlab\" \"\${root}/${documents}/licences\")")
else()
  set_target_properties(tourlab PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tourlab)
set(CPACK_PACKAGE_CONTACT "The TourLab maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Workbench for neural solvers of the travelling salesman problem")
set(CPACK_PACKAGE_DESCRIPTION "Trains actor-critic policies on the processor, shows their attention at every step
of a tour, compares them with classical solvers, and exports figures and tables.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36)")
if(TOURLAB_GUI)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libqt6widgets6 (>= 6.4), libqt6svg6, libqcustomplot2.1-qt6,"
    " qt6-qpa-plugins, qt6-wayland, fonts-inter, fonts-dejavu-core")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-cjk, slurm-client")
endif()
include(CPack)
