#include "read/file_formats.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <optional>
#include <span>
#include <system_error>

#include "base/errors.h"
#include "base/text.h"
#include "read/input_file.h"

namespace prefilter {
namespace {

using std::string_view_literals::operator""sv;

constexpr std::string_view kUseMsconvert = "convert it to mzML with ProteoWizard's msconvert";
constexpr std::string_view kSaveAsMgf = "convert it to MGF";

struct Format {
  std::string_view name;
  std::string_view signature{};
  std::string_view remedy = kUseMsconvert;
};

// InputFile unpacks one layer of the first four, if the build has their libraries.
constexpr std::array<Format, 5> kArchives{{
    {"zip", "PK\3\4"},
    {"bzip2", "BZh"},
    {"xz", "\xFD\x37zXZ"},
    {"Zstandard", "\x28\xB5\x2F\xFD"},
    {"7-Zip", "7z\xBC\xAF"},
}};

constexpr Format kThermoRaw{"a Thermo raw file",
                            "\x01\xA1"
                            "F\0i\0n\0n\0"sv,
                            "use the command peptideprefilter of the Python package, or convert it "
                            "to mzML with ThermoRawFileParser or ProteoWizard's msconvert"};

constexpr std::array<Format, 5> kBinaryFormats{{
    kThermoRaw,
    {"an OLE container, such as Sciex's wiff or Shimadzu's lcd", "\xD0\xCF\x11\xE0"},
    {"HDF5, such as mzMLb or mz5", "\x89HDF"},
    {"an SQLite database, such as Bruker's tdf, mzDB or a blib library", "SQLite format 3",
     "pass the whole .d folder, or convert the run to mzML, as with ProteoWizard's msconvert"},
    {"a Parquet table", "PAR1", kSaveAsMgf},
}};

constexpr std::array<Format, 5> kTextFormats{{
    {"an MSP or sptxt library", "Name:", kSaveAsMgf},
    {"an MSP or sptxt library", "NAME:", kSaveAsMgf},
    {"an mzSpecLib library", "<mzSpecLib", kSaveAsMgf},
    {"MaxQuant's apl", "peaklist start", kSaveAsMgf},
    {"FASTA", ">", "pass it as the database"},
}};

std::optional<Format> formatAmong(std::span<const Format> formats, std::string_view start) {
  const auto found = std::ranges::find_if(
      formats, [&](const Format& format) { return start.starts_with(format.signature); });
  return found == formats.end() ? std::nullopt : std::optional(*found);
}

std::optional<Format> binaryFormatOf(std::string_view start) {
  // They start with a type and a version in 32 bits each. Writers number the types differently.
  const auto isSmallNumber = [&](std::size_t at) {
    return start[at] >= 0 && start[at] < '\t' && start.substr(at + 1, 3) == "\0\0\0"sv;
  };
  if (start.size() >= 8 && isSmallNumber(0) && isSmallNumber(4) && start[4] != 0)
    return Format{"a binary MS2 or MS1 file (cms2, bms2, cms1 or bms1)"};
  return formatAmong(kBinaryFormats, start);
}

/// The ASCII characters of a text in any of Unicode's encodings, from the first that is visible.
std::string asciiOf(std::string_view start) {
  std::string text(start);
  std::erase_if(text, [](unsigned char c) { return c == 0 || c >= 0x80; });
  return text.erase(0, text.find_first_not_of(" \t\r\n"));
}

/// Empty if it does not lie within `xml`.
std::string_view rootElementOf(std::string_view xml) {
  while (xml.starts_with("<?") || xml.starts_with("<!")) {
    const std::size_t next = xml.find('<', xml.starts_with("<!--") ? xml.find("-->") : 1);
    xml.remove_prefix(std::min(next, xml.size()));
  }
  return xml.substr(0, xml.find_first_of(" \t\r\n>")).substr(xml.empty() ? 0 : 1);
}

std::optional<Format> textFormatOf(std::string_view text, std::string_view root) {
  if (root == "mzData")
    return Format{"mzData", {}, "convert it to mzML with OpenMS's FileConverter"};

  while (text.starts_with('#')) {
    text.remove_prefix(std::min(text.find_first_not_of("\r\n", text.find('\n')), text.size()));
  }
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (!line.empty() && line.find_first_not_of("0123456789. \t") == std::string_view::npos)
    return Format{"a bare peak list, such as DTA or PKL", {}, kSaveAsMgf};
  return formatAmong(kTextFormats, line);
}

bool isTimsTofFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path / "analysis.tdf", ignored);
}

void refuseFolder(const std::string& path) {
  if (isTimsTofFolder(path)) {
    throw CorruptInput(path, concat("it is Bruker's timsTOF folder; use the command "
                                    "peptideprefilter of the Python package, or ",
                                    kUseMsconvert));
  }
  if (std::error_code error; std::filesystem::is_directory(path, error)) {
    throw CorruptInput(path, concat("it is a folder, not an ordinary file; if it is Bruker's or "
                                    "Agilent's .d or Waters's .raw, ",
                                    kUseMsconvert));
  }
}

std::string startOfFile(const std::string& path) {
  std::string start(4096, '\0');
  start.resize(InputFile(path).read(start));
  return start;
}

SpectraFormat formatByStart(const std::string& path, std::string_view start) {
  refuseArchive(path, start);
  const std::string text = asciiOf(start);
  const std::string_view root = text.starts_with('<') ? rootElementOf(text) : "";
  std::optional<Format> other = binaryFormatOf(start);
  if (!other) other = textFormatOf(text, root);
  if (other) {
    throw CorruptInput(
        path, concat("it is ", other->name, ", not mzML, mzXML, MGF or MS2; ", other->remedy));
  }
  if (root == "mzXML" || root == "msRun") return SpectraFormat::kMzXml;
  if (text.size() > 1 && (text[0] == 'H' || text[0] == 'S') && isBlank(text[1]))
    return SpectraFormat::kMs2;
  return text.starts_with('<') ? SpectraFormat::kMzML : SpectraFormat::kMgf;
}

}  // namespace

bool hasVendorsFormat(const std::string& path) {
  std::string start(kThermoRaw.signature.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == kThermoRaw.signature || isTimsTofFolder(path);
}

SpectraFormat spectraFormatOf(const std::string& path) {
  refuseFolder(path);
  return formatByStart(path, startOfFile(path));
}

void refuseOtherFormat(const std::string& path) {
  refuseFolder(path);
  std::string start;
  try {
    start = startOfFile(path);
  } catch (const CorruptInput&) {
    return;
  }
  formatByStart(path, start);
}

void refuseArchive(const std::string& path, std::string_view start) {
  constexpr std::size_t kTarMarkAt = 257;
  std::optional<Format> archive = formatAmong(kArchives, start);
  // A tar file starts with a name, which zeros pad.
  if (start.size() > kTarMarkAt && start.substr(kTarMarkAt - 1).starts_with("\0ustar"sv))
    archive = Format{"tar"};
  if (!archive) return;
  throw CorruptInput(path, concat("it is packed with ", archive->name,
                                  "; unpack it, and gzip the file if you like"));
}

}  // namespace prefilter
