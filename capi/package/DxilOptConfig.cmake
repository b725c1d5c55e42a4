# find_package(DxilOpt) gives the command, DxilOpt::dxil-opt, and the C library, DxilOpt::shared or DxilOpt::static.

if(NOT TARGET DxilOpt::dxil-opt)
  get_filename_component(_dxil_opt_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

  add_executable(DxilOpt::dxil-opt IMPORTED)
  set_target_properties(DxilOpt::dxil-opt PROPERTIES IMPORTED_LOCATION "${_dxil_opt_prefix}/bin/dxil-opt")

  add_library(DxilOpt::shared SHARED IMPORTED)
  set_target_properties(DxilOpt::shared PROPERTIES
    IMPORTED_LOCATION "${_dxil_opt_prefix}/lib/libdxil_opt.so.0"
    IMPORTED_SONAME libdxil_opt.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_dxil_opt_prefix}/include")

  add_library(DxilOpt::static STATIC IMPORTED)
  set_target_properties(DxilOpt::static PROPERTIES
    IMPORTED_LOCATION "${_dxil_opt_prefix}/lib/libdxil_opt.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_dxil_opt_prefix}/include"
    INTERFACE_LINK_LIBRARIES "stdc++;m;pthread;dl")

  unset(_dxil_opt_prefix)
endif()
