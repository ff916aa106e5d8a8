#include "io/medical/itk_image.h"

#include <fmt/core.h>
#include <itkGDCMImageIO.h>
#include <itkMetaDataObject.h>
#include <itkMetaImageIO.h>
#include <itkNiftiImageIO.h>
#include <itkNrrdImageIO.h>

#include "core/error.h"
#include "io/text/text.h"

namespace bonetrack {
namespace {

itk::ImageIOBase::Pointer NewItkReader(MedicalFormat format) {
  if (format == MedicalFormat::kNrrd) return itk::NrrdImageIO::New().GetPointer();
  if (format == MedicalFormat::kNifti) return itk::NiftiImageIO::New().GetPointer();
  if (format == MedicalFormat::kMetaImage) return itk::MetaImageIO::New().GetPointer();
  return itk::GDCMImageIO::New().GetPointer();
}

// ITK's descriptions start with a class and its address, and give the deepest cause last.
FileError UnreadableImage(const std::filesystem::path& path, const itk::ExceptionObject& error) {
  std::string cause(Trimmed(error.GetDescription()));
  cause.erase(0, cause.rfind('\n') + 1);
  if (const size_t address_end = cause.find("): "); address_end != std::string::npos) {
    cause.erase(0, address_end + 3);
  }
  return {path,
          fmt::format("the image is damaged, incomplete or of another format; export it again ({})", cause)};
}

ItkHeader OpenItkImage(itk::ImageIOBase& reader, const std::filesystem::path& path) {
  if (!std::filesystem::is_regular_file(path)) throw FileError(path, "no such file");
  reader.SetFileName(path.string());
  reader.ReadImageInformation();
  const unsigned dimensions = reader.GetNumberOfDimensions();
  if (dimensions < 3) throw FileError(path, "this is a single picture, not a 3D image");
  for (unsigned axis = 3; axis < dimensions; ++axis) {
    if (reader.GetDimensions(axis) != 1)
      throw FileError(path, "this is a series of 3D images; export one of them");
  }
  ItkHeader header{.components = static_cast<int>(reader.GetNumberOfComponents())};
  Vec3 size;
  for (int axis = 0; axis < 3; ++axis) {
    size[axis] = static_cast<double>(reader.GetDimensions(axis));
    header.grid.ct_from_index(axis, 3) = reader.GetOrigin(axis);
    for (int row = 0; row < 3; ++row) {
      header.grid.ct_from_index(row, axis) = reader.GetDirection(axis)[row] * reader.GetSpacing(axis);
    }
  }
  RequireVolumeSize(path, size, header.components);
  header.grid.size = size.cast<int>();
  const itk::MetaDataDictionary& dictionary = reader.GetMetaDataDictionary();
  for (const std::string& key : dictionary.GetKeys()) {
    if (std::string value; itk::ExposeMetaData(dictionary, key, value)) header.fields[key] = value;
  }
  return header;
}

template <typename Sample>
std::vector<float> ReadItkSamples(itk::ImageIOBase& reader) {
  std::vector<Sample> samples(reader.GetImageSizeInComponents());
  reader.Read(samples.data());
  return {samples.begin(), samples.end()};
}

std::vector<float> ReadItkValues(itk::ImageIOBase& reader, const std::filesystem::path& path) {
  itk::ImageIORegion region(reader.GetNumberOfDimensions());
  for (unsigned axis = 0; axis < reader.GetNumberOfDimensions(); ++axis) {
    region.SetSize(axis, reader.GetDimensions(axis));
  }
  reader.SetIORegion(region);
  using Type = itk::IOComponentEnum;
  switch (reader.GetComponentType()) {
    case Type::UCHAR:
      return ReadItkSamples<unsigned char>(reader);
    case Type::CHAR:
      return ReadItkSamples<signed char>(reader);
    case Type::USHORT:
      return ReadItkSamples<unsigned short>(reader);
    case Type::SHORT:
      return ReadItkSamples<short>(reader);
    case Type::UINT:
      return ReadItkSamples<unsigned>(reader);
    case Type::INT:
      return ReadItkSamples<int>(reader);
    case Type::ULONG:
      return ReadItkSamples<unsigned long>(reader);
    case Type::LONG:
      return ReadItkSamples<long>(reader);
    case Type::ULONGLONG:
      return ReadItkSamples<unsigned long long>(reader);
    case Type::LONGLONG:
      return ReadItkSamples<long long>(reader);
    case Type::FLOAT:
      return ReadItkSamples<float>(reader);
    case Type::DOUBLE:
      return ReadItkSamples<double>(reader);
    default:
      throw FileError(path, "unknown sample type; export the image with 16-bit samples");
  }
}

}  // namespace

bool IsDicomImage(const std::filesystem::path& path) {
  return NewItkReader(MedicalFormat::kDicom)->CanReadFile(path.string().c_str());
}

ItkHeader ReadItkHeader(const std::filesystem::path& path, MedicalFormat format) {
  try {
    return OpenItkImage(*NewItkReader(format), path);
  } catch (const itk::ExceptionObject& error) {
    throw UnreadableImage(path, error);
  }
}

ItkImage ReadItkImage(const std::filesystem::path& path, MedicalFormat format) {
  try {
    const itk::ImageIOBase::Pointer reader = NewItkReader(format);
    return {.header = OpenItkImage(*reader, path), .values = ReadItkValues(*reader, path)};
  } catch (const itk::ExceptionObject& error) {
    throw UnreadableImage(path, error);
  }
}

}  // namespace bonetrack
