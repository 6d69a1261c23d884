#pragma once

namespace prefilter::test {

/// Runs a kernel whose assertion fails. Every CUDA call of this process fails from then on, as
/// after a fault of the hardware, while the GPU and other processes go on as before.
void provokeStickyError();

}  // namespace prefilter::test
