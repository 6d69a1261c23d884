#include "python/installation.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "python/calls.h"
#include "read/file_formats.h"
#include "read/ini_markup.h"
#include "read/mzml/plain_core.h"
#include "read/packed/unpacker.h"

namespace prefilter {
namespace {

using Path = std::filesystem::path;

std::string_view viewOf(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// Calls a function of _libraries.py with the m/z values and the intensities.
nb::object withPeaks(const char* function, const std::vector<Peak>& peaks) {
  std::vector<double> mz(peaks.size());
  std::vector<double> intensity(peaks.size());
  std::ranges::transform(peaks, mz.begin(), &Peak::mz);
  std::ranges::transform(peaks, intensity.begin(), &Peak::intensity);
  const std::size_t size = peaks.size() * sizeof(double);
  return packageFunction("_libraries", function)(nb::bytes(mz.data(), size),
                                                 nb::bytes(intensity.data(), size));
}

class PyOpenMsLibraries final : public MzMLLibraries {
 public:
  [[nodiscard]] std::unique_ptr<MzMLCore> makeCore(bool reads_surveys) const override {
    return makePlainCore(reads_surveys);
  }

  [[nodiscard]] std::vector<double> fromNumpress(const std::string& bytes,
                                                 EncodedArray::Numpress kind) const override {
    return inPython<BadMzML>([&] {
      return nb::cast<std::vector<double>>(packageFunction("_libraries", "from_numpress")(
          nb::bytes(bytes.data(), bytes.size()), static_cast<int>(kind)));
    });
  }

  [[nodiscard]] std::vector<Peak> centroided(const std::vector<Peak>& profile) const override {
    return inPython<BadMzML>([&] {
      const auto [mz, intensity] =
          nb::cast<std::pair<Array<double>, Array<float>>>(withPeaks("centroided", profile));
      std::vector<Peak> peaks(mz.size());
      for (std::size_t i = 0; i < peaks.size(); ++i) peaks[i] = {mz(i), intensity(i)};
      return peaks;
    });
  }

  [[nodiscard]] bool looksLikeProfile(const std::vector<Peak>& points) const override {
    return inPython<BadMzML>(
        [&] { return nb::cast<bool>(withPeaks("looks_like_profile", points)); });
  }
};

class PythonUnpacker final : public Unpacker {
 public:
  explicit PythonUnpacker(Codec codec)
      : step_(inPython<std::runtime_error>([&] {
          return nb::cast<Step>(packageFunction("_unpackers", "unpacker")(static_cast<int>(codec)));
        })) {}

  Status unpack(std::span<char>& packed, std::span<char>& plain) override {
    return inPython<std::runtime_error>([&] {
      const auto result = step_(nb::bytes(packed.data(), packed.size()), plain.size());
      if (!result) return Status::kDamaged;
      const auto& [bytes, used, has_ended] = *result;
      std::ranges::copy(viewOf(bytes), plain.begin());
      plain = plain.subspan(bytes.size());
      packed = packed.subspan(used);
      return has_ended ? Status::kEnded : Status::kGoesOn;
    });
  }

 private:
  using Step = std::function<std::optional<std::tuple<nb::bytes, std::size_t, bool>>(nb::bytes,
                                                                                     std::size_t)>;

  Step step_;
};

/// pyOpenMS reads the vendor's format and restates it as mzML, which so has the same rules.
class VendorSlicer final : public Slicer {
 public:
  explicit VendorSlicer(const std::string& path)
      : path_(path),
        next_(inPython<CorruptInput>(
            [&] { return nb::cast<Next>(packageFunction("_vendors", "slicer")(Path(path))); },
            path)) {}

  void next(Slice& slice) override {
    slice.format = SpectraFormat::kMzML;
    std::tie(slice.text, fraction_) = inPython<CorruptInput>(std::ref(next_), path_);
  }
  [[nodiscard]] bool atEnd() const override { return fraction_ == 1; }
  [[nodiscard]] double fractionRead() const override { return fraction_; }

 private:
  using Next = std::function<std::pair<std::string, double>()>;

  std::string path_;
  Next next_;
  double fraction_ = 0;
};

void writeIdParquet(const std::string& path,
                    const std::function<void(const std::string&)>& write_idxml) {
  const auto write = [&](const Path& idxml) {
    const nb::gil_scoped_release no_gil;
    write_idxml(idxml);
  };
  inPython<CannotWrite>(
      [&] { packageFunction("_idparquet", "write")(Path(path), nb::cpp_function(write)); }, path);
}

/// Returns warnings. Throws CorruptInput if the package cannot read the format.
Words checkFormat(const std::string& path) {
  if (!hasVendorsFormat(path)) {
    refuseOtherFormat(path);
    return {};
  }
  return inPython<CorruptInput>(
      [&] { return nb::cast<Words>(packageFunction("_vendors", "check")(Path(path))); }, path);
}

class PyOpenMsInstallation final : public Installation {
 public:
  [[nodiscard]] std::string openMsRelease() const override {
    return inPython<std::runtime_error>([] {
      return "pyOpenMS " +
             nb::cast<std::string>(nb::module_::import_("pyopenms").attr("__version__"));
    });
  }
  [[nodiscard]] const ChemistryCatalogue& catalogue() const override { return pyOpenMsCatalogue(); }
  [[nodiscard]] bool lists(std::string_view /*tool*/) const override { return false; }
  [[nodiscard]] Words descriptionFormats() const override { return {}; }

  [[nodiscard]] std::vector<OptionWords> readIni(const std::string& path) const override {
    const std::string text = iniAsUtf8(path);
    const auto read = [&] {
      return nb::cast<NamedWords>(packageFunction("_ini", "items_of")(text));
    };
    std::vector<OptionWords> items;
    for (const auto& [name, words] : inPython<CorruptInput>(read, path))
      items.push_back({name, words});
    return items;
  }
  [[nodiscard]] OpenInput openSpectra(const Job& job, const Warn& warn) const override {
    for (const std::string& path : job.spectra_paths)
      std::ranges::for_each(checkFormat(path), warn);
    return spectrumFiles(
        job.spectra_paths,
        pyOpenMsReading(job.settings.threads(), job.settings.precursor.looksBeyondStated()));
  }
  [[nodiscard]] IdParquetWriter idParquetWriter() const override { return writeIdParquet; }
};

}  // namespace

const Installation& pyOpenMsInstallation() {
  static const PyOpenMsInstallation kInstallation;
  return kInstallation;
}

Reading pyOpenMsReading(unsigned threads, bool reads_surveys) {
  static const PyOpenMsLibraries kLibraries;
  const auto openVendors = [](const std::string& path) {
    return hasVendorsFormat(path) ? std::make_unique<VendorSlicer>(path) : nullptr;
  };
  return {kLibraries, threads, reads_surveys, Slicer::kUsualSliceBytes, openVendors};
}

void bindInstallation(nb::module_& module) {
  setSpareUnpackers([](Codec codec) -> std::unique_ptr<Unpacker> {
    return std::make_unique<PythonUnpacker>(codec);
  });
  module.def("check_format", [](const Path& path) { return checkFormat(path); });
}

}  // namespace prefilter
