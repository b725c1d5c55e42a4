cmake_minimum_required(VERSION 3.20)
project(scale C)
find_package(DxilOpt 0.1 REQUIRED)

dxil_opt_shader(SOURCE shaders/scale.hlsl OUTPUT shaders/scale.dxil
  HEADER scale.h VARIABLE scale_shader OPTIONS -T cs_6_6)

add_executable(scale src/main.c "${CMAKE_CURRENT_BINARY_DIR}/scale.h")
target_include_directories(scale PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
