#include "python/python_console.h"

#include "base/unicode.h"
#include "python/bindings.h"

namespace prefilter {
namespace {

// Taking the GIL from a busy thread costs 5 ms.
constexpr double kSecondsBetweenVisits = 0.1;

}  // namespace

PythonConsole::PythonConsole(const ShowProgress& show_progress)
    : show_progress_(show_progress), check_([this] { visitPython(); }) {}

void PythonConsole::warn(const std::string& message) {
  const std::scoped_lock lock(mutex_);
  warnings_.push_back(fromUtf8OrLatin1(message));
}

void PythonConsole::setFractionDone(double fraction) {
  fraction_ = fraction;
  InterruptionCheck::poll();
}

void PythonConsole::visitPython() {
  if (since_last_visit_.seconds() < kSecondsBetweenVisits) return;
  const nb::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  show_progress_(fraction_);
  since_last_visit_ = {};
}

}  // namespace prefilter
