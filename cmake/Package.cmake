# `cpack` makes a .deb and a tarball of the installed tree.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The framegate authors" CACHE STRING "The maintainer that the .deb names")
set(CPACK_PACKAGE_DESCRIPTION
    "Runs Lua tests that put budgets on GPU time, section by section,\nand gives the verdict as an exit status.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)

set(CPACK_PACKAGE_NAME framegate)
if(FG_STATIC)
  set(CPACK_PACKAGE_NAME framegate-headless)
  set(CPACK_DEBIAN_PACKAGE_PROVIDES framegate)
  set(CPACK_DEBIAN_PACKAGE_CONFLICTS framegate)
  set(CPACK_DEBIAN_PACKAGE_REPLACES framegate)
else()
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libglfw3, libsdl2-2.0-0, spirv-tools")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libmeshoptimizer2d)
if(FG_ASSIMP)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libassimp5 | libassimp6")
endif()
set(CPACK_PACKAGE_FILE_NAME "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# It is loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libegl1)

include(CPack)
