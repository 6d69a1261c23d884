// Calls from the library into the package's Python modules.
#pragma once

#include <new>
#include <string>

#include "base/text.h"
#include "python/bindings.h"

namespace prefilter {

/// Needs the GIL.
inline nb::object packageFunction(const char* module, const char* name) {
  return nb::module_::import_(concat("peptideprefilter.", module).c_str()).attr(name);
}

/// Runs `work` with the GIL, on any thread. What it raises becomes an `Error(arguments..., text)`,
/// but for Ctrl-C.
template <typename Error, typename Work, typename... Arguments>
auto inPython(Work work, const Arguments&... arguments) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
    if (!error.matches(PyExc_Exception)) throw;
    throw Error(arguments...,
                nb::cast<std::string>(packageFunction("_files", "cause_of")(error.value())));
  }
}

}  // namespace prefilter
