// Rewrites an image as Bonetrack reads it, in plain 16-bit TIFF, so that another reader can check it.

#include <cstdio>
#include <exception>

#include "io/images/image_file.h"

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  try {
    bonetrack::WriteRadiograph(argv[2], bonetrack::ReadRadiograph(argv[1]), 16);
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
