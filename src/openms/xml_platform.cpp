#include "openms/xml_platform.h"

#include <OpenMS/CONCEPT/GlobalExceptionHandler.h>

#include <QString>
#include <algorithm>
#include <mutex>
#include <string_view>
#include <xercesc/util/PlatformUtils.hpp>
#include <xercesc/util/TransService.hpp>
#include <xercesc/util/XMLNetAccessor.hpp>
#include <xercesc/util/XMLString.hpp>

namespace prefilter {
namespace {

using xercesc::MemoryManager;

std::u16string toUtf16(const char* text) { return QString::fromUtf8(text).toStdU16String(); }

/// OpenMS passes every tag and attribute through Xerces's one transcoder, whose lock would let
/// sixteen threads read no faster than two.
class LockFreeTranscoder final : public xercesc::XMLLCPTranscoder {
 public:
  char* transcode(const XMLCh* const text, MemoryManager* const memory) override {
    return text == nullptr ? nullptr : copyOf<char>(toUtf8(text), memory);
  }
  XMLCh* transcode(const char* const text, MemoryManager* const memory) override {
    return text == nullptr ? nullptr : copyOf<XMLCh>(toUtf16(text), memory);
  }

  XMLSize_t calcRequiredSize(const XMLCh* const text, MemoryManager* const) override {
    return toUtf8(text).size();
  }
  XMLSize_t calcRequiredSize(const char* const text, MemoryManager* const) override {
    return toUtf16(text).size();
  }

  bool transcode(const XMLCh* const text, char* const target, const XMLSize_t room,
                 MemoryManager* const) override {
    return fill(toUtf8(text), target, room);
  }
  bool transcode(const char* const text, XMLCh* const target, const XMLSize_t room,
                 MemoryManager* const) override {
    return fill(toUtf16(text), target, room);
  }

 private:
  /// `target` has `room` characters, and one more for the closing zero.
  template <typename Char, typename Text>
  static bool fill(const Text& text, Char* target, std::size_t room) {
    if (text.size() > room) return false;
    *std::ranges::transform(text, target, [](auto c) { return static_cast<Char>(c); }).out = 0;
    return true;
  }

  template <typename Char, typename Text>
  static Char* copyOf(const Text& text, MemoryManager* memory) {
    auto* const copy = static_cast<Char*>(memory->allocate((text.size() + 1) * sizeof(Char)));
    fill(text, copy, text.size());
    return copy;
  }
};

// Xerces's only way to set the transcoder is private. An explicit instantiation may name it.
void setTranscoder(xercesc::XMLLCPTranscoder* transcoder);

template <auto kTermString, auto kInitString>
struct TranscoderSetter {
  friend void setTranscoder(xercesc::XMLLCPTranscoder* transcoder) {
    kTermString();
    kInitString(transcoder, xercesc::XMLPlatformUtils::fgMemoryManager);
  }
};
template struct TranscoderSetter<&xercesc::XMLString::termString, &xercesc::XMLString::initString>;

/// Every OpenMS exception, even one that its mzML handler catches itself, writes to global strings
/// without a lock. Only a crash report reads them, but two threads that grew one would both free
/// it.
void makeRoomForExceptionTexts() {
  using OpenMS::Exception::GlobalExceptionHandler;
  const std::string room(1 << 16, ' ');
  GlobalExceptionHandler::getInstance();
  GlobalExceptionHandler::set(room, -1, room, room, room);
  GlobalExceptionHandler::set("unknown", -1, "unknown", "unknown exception", " - ");
}

}  // namespace

void startXmlPlatform() {
  static std::once_flag started;
  std::call_once(started, [] {
    xercesc::XMLPlatformUtils::Initialize();
    delete xercesc::XMLPlatformUtils::fgNetAccessor;
    xercesc::XMLPlatformUtils::fgNetAccessor = nullptr;
    setTranscoder(new LockFreeTranscoder);
    makeRoomForExceptionTexts();
  });
}

std::string toUtf8(const XMLCh* text) {
  const std::u16string_view wide = text;
  const bool is_ascii = std::ranges::all_of(wide, [](XMLCh c) { return c < 0x80; });
  return is_ascii ? std::string(wide.begin(), wide.end()) : QString::fromUtf16(text).toStdString();
}

std::string attribute(const xercesc::Attributes& attributes, const XMLCh* name) {
  const XMLCh* const value = attributes.getValue(name);
  return value == nullptr ? "" : toUtf8(value);
}

}  // namespace prefilter
