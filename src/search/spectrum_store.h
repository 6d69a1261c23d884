// The read and prepare stages, which every pass over the spectra goes through.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "base/background_work.h"
#include "base/spool.h"
#include "search/batch.h"
#include "search/stage_clock.h"

namespace prefilter {

/// One input, in pieces that any thread can turn into spectra. Throws CorruptInput.
class SpectraInput {
 public:
  using Piece = std::function<SpectrumList()>;

  virtual ~SpectraInput() = default;

  /// Calls come one at a time, and not at the end. A worker has one piece at a time.
  virtual Piece next(unsigned worker) = 0;
  /// Takes work off a later next(). Unlike the rest, any thread may call it at any time.
  virtual void readAhead() {}

  [[nodiscard]] virtual bool atEnd() const = 0;
  /// From 0 to 1.
  [[nodiscard]] virtual double fractionRead() const = 0;
};

using OpenInput = std::function<std::unique_ptr<SpectraInput>(std::size_t input)>;

/// The spectra of all inputs, a batch at a time, so that no file is ever in memory as a whole.
class SpectrumStore {
 public:
  /// Takes a piece of an input, as it was read, on any thread.
  using Look = std::function<void(std::size_t input, const SpectrumList&)>;

  using IsWanted = std::function<bool(std::size_t input, std::size_t position)>;

  /// With a `spool`, the first pass leaves the spectra there, and the others parse no file again.
  /// That ends with the input that takes it past `most_kept_bytes`, to spare the disk.
  SpectrumStore(std::size_t inputs, OpenInput open, StageClock& clock, Spool* spool = nullptr,
                std::uint64_t most_kept_bytes = 4096 * kMebibyte)
      : open_(std::move(open)),
        clock_(clock),
        spool_(spool),
        most_kept_bytes_(most_kept_bytes),
        kept_(inputs) {}

  /// Between passes. As Settings has them.
  void calibrateWith(std::vector<FileCalibration> calibrations) {
    calibrations_ = std::move(calibrations);
  }

  /// Between passes. Their batches then hold only the spectra that `is_wanted`.
  void restrictTo(IsWanted is_wanted) { is_wanted_ = std::move(is_wanted); }

  /// Starts a pass that only shows all spectra to `look`, on a thread of its own if the method has
  /// several. take() waits for its end.
  void beginToLook(const SearchMethod& method, Look look);

  /// Starts to fill the next batch up to `limit`, on a thread of its own if the method has several.
  /// A pass has the method of its first call.
  void prefetch(const SearchMethod& method, BatchLimit limit);
  /// That batch. One without parts ends the pass, and the next pass starts from the first input.
  Batch take();

  /// A corrupt input ends each pass as if it were the last, so that those before it are not lost.
  /// If there are none, take() throws instead.
  void rethrowFailure() const {
    if (failure_) std::rethrow_exception(failure_);
  }
  [[nodiscard]] bool hasFailed() const { return failure_ != nullptr; }
  /// Those before the corrupt one, or else all. How much of the others a Look sees is up to chance.
  [[nodiscard]] std::size_t soundInputs() const { return sound_inputs_; }

 private:
  /// An input that a pass has begun to read, and not yet put into batches to its end.
  struct Source {
    std::size_t file = 0;
    /// Null while kept pieces are read, and after the last piece.
    std::shared_ptr<SpectraInput> input{};
    bool is_being_kept = false;
    bool is_read = false;
    double fraction_read = 0;
    std::size_t pieces_read = 0;
    /// Of any MS level.
    std::size_t spectra_read = 0;
    /// What was read, but is in no batch yet.
    std::deque<PreparedSpectrum> waiting{};
    SpectrumCounts counts{};
    std::exception_ptr failure{};
  };

  /// What a worker makes of a piece.
  struct Outcome {
    Source* source = nullptr;
    PreparedList prepared{};
    Spool::Block kept{};
    std::exception_ptr failure{};
  };
  using Work = std::function<void(Outcome&, std::string& buffer)>;

  void fill(Batch& batch, BatchLimit limit);
  void addPart(Batch& batch, BatchLimit& limit);
  /// Puts a little more than `limit` in waiting, or all that is left. It reads on from one input to
  /// the next, since a small one has too few pieces for all threads.
  void readPieces(BatchLimit limit);
  /// The first with a piece left, if there is one and none has failed.
  Source* sourceToRead();
  Work nextPiece(Source& source, unsigned worker);
  void use(SpectrumList read, Outcome& outcome) const;
  void collect(Outcome& outcome);

  OpenInput open_;
  StageClock& clock_;
  Spool* spool_;
  std::uint64_t most_kept_bytes_;
  std::uint64_t kept_bytes_ = 0;
  std::vector<FileCalibration> calibrations_;
  IsWanted is_wanted_;
  /// By input. Those before `inputs_kept_` are whole.
  std::vector<std::vector<Spool::Block>> kept_;
  std::size_t inputs_kept_ = 0;
  std::exception_ptr failure_;
  std::size_t sound_inputs_ = kept_.size();

  /// How far a pass has come.
  struct Cursor {
    SearchMethod method;
    Look look{};
    std::size_t next_file = 0;
    std::deque<Source> sources{};
  };
  std::unique_ptr<Cursor> pass_;
  std::optional<BackgroundWork<Batch>> next_;
};

}  // namespace prefilter
