# find_package(DxilOpt) gives the command, DxilOpt::dxil-opt, and the C library, DxilOpt::shared or DxilOpt::static.
# It also gives the function dxil_opt_shader.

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

# dxil_opt_shader(SOURCE file [OUTPUT file] [HEADER file [VARIABLE name]] [OPTIONS word...] [DEPENDS file...])
#
# Adds the rule that compiles a shader or a kernel, and again whenever a file that it includes has changed. SOURCE and
# DEPENDS are relative to the current source folder, OUTPUT and HEADER to the current binary folder.
if(CMAKE_VERSION VERSION_LESS 3.20)
  function(dxil_opt_shader)
    message(FATAL_ERROR "dxil_opt_shader needs CMake 3.20, for depfiles")
  endfunction()
  return()
endif()

# The function keeps these policies, whatever version its caller asks for.
cmake_policy(PUSH)
cmake_policy(VERSION 3.20)
function(dxil_opt_shader)
  cmake_parse_arguments(PARSE_ARGV 0 shader "" "SOURCE;OUTPUT;HEADER;VARIABLE" "OPTIONS;DEPENDS")
  if(DEFINED shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "dxil_opt_shader does not know `${shader_UNPARSED_ARGUMENTS}`; options go after OPTIONS")
  endif()
  if(NOT DEFINED shader_SOURCE OR NOT (DEFINED shader_OUTPUT OR DEFINED shader_HEADER))
    message(FATAL_ERROR "dxil_opt_shader needs SOURCE, and OUTPUT or HEADER")
  endif()
  cmake_path(ABSOLUTE_PATH shader_SOURCE NORMALIZE)

  set(keywords OUTPUT HEADER)
  set(options -Fo -Fh)
  set(outputs)
  set(folders)
  foreach(keyword option IN ZIP_LISTS keywords options)
    if(DEFINED shader_${keyword})
      cmake_path(ABSOLUTE_PATH shader_${keyword} BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE output)
      cmake_path(GET output PARENT_PATH folder)
      list(APPEND outputs "${output}")
      list(APPEND folders "${folder}")
      list(APPEND shader_OPTIONS ${option} "${output}")
    endif()
  endforeach()
  if(DEFINED shader_VARIABLE)
    list(APPEND shader_OPTIONS -Vn "${shader_VARIABLE}")
  endif()

  list(GET outputs 0 first)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    COMMAND DxilOpt::dxil-opt "${shader_SOURCE}" ${shader_OPTIONS} -MF "${first}.d"
    DEPENDS "${shader_SOURCE}" DxilOpt::dxil-opt ${shader_DEPENDS}
    DEPFILE "${first}.d"
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()
cmake_policy(POP)
