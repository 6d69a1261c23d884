// Takes its part of openms_internals.cpp once the build lists it.
