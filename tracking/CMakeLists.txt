find_library(FFTW_FLOAT fftw3f REQUIRED)
find_library(FFTW_FLOAT_THREADS fftw3f_threads REQUIRED)

bonetrack_library(tracking)
target_link_libraries(bonetrack_tracking
  PUBLIC bonetrack_core bonetrack_gpu
  PRIVATE ${FFTW_FLOAT_THREADS} ${FFTW_FLOAT})
