#include "openms/ini_check.h"

#include <memory>
#include <xercesc/framework/MemBufInputSource.hpp>
#include <xercesc/sax2/DefaultHandler.hpp>
#include <xercesc/sax2/SAX2XMLReader.hpp>
#include <xercesc/sax2/XMLReaderFactory.hpp>

#include "common/ascii.h"
#include "common/errors.h"
#include "input/input_file.h"
#include "input/limits.h"
#include "input/numbers.h"
#include "openms/xml_platform.h"
#include "output/text.h"

namespace prefilter {
namespace {

class IniChecker final : public xercesc::DefaultHandler {
 public:
  explicit IniChecker(const std::string& path) : path_(path) {}

  /// OpenMS would take 0 for a number that it cannot read, and go on.
  void startElement(const XMLCh* const /*uri*/, const XMLCh* const /*local_name*/,
                    const XMLCh* const name, const xercesc::Attributes& attributes) override {
    const std::u16string_view tag = name;
    if (tag != u"LISTITEM") {
      option_ = attribute(attributes, u"name");
      type_ = attribute(attributes, u"type");
    }
    if (tag != u"ITEM" && tag != u"LISTITEM") return;
    const std::string value = attribute(attributes, u"value");
    const auto refuse = [&](std::string_view needed) {
      throw CorruptInput(path_, concat('\'', option_, "' is '", value, "', but needs ", needed));
    };
    if (type_ == "int" && !toNumber<int>(trimmed(value))) refuse(kSpellingOf<int>);
    if ((type_ == "double" || type_ == "float") && !toNumber(trimmed(value))) {
      refuse(kSpellingOf<double>);
    }
  }

  /// Xerces calls it before it reads anything that the declaration holds or names.
  void startDTD(const XMLCh* const /*name*/, const XMLCh* const /*public_id*/,
                const XMLCh* const /*system_id*/) override {
    throw CorruptInput(path_, "an INI file must not have a <!DOCTYPE>");
  }

 private:
  const std::string& path_;
  /// Of the item or list that began last.
  std::string option_;
  std::string type_;
};

std::string contentOf(const std::string& path) {
  InputFile file(path);
  std::string text;
  std::string block(1 << 16, 0);
  for (std::size_t size = file.read(block); size > 0; size = file.read(block)) {
    text.append(block, 0, size);
    if (text.size() > kMostIniMebibytes << 20) {
      throw CorruptInput(path, concat("it is longer than the limit of ", kMostIniMebibytes,
                                      " MiB for an INI file"));
    }
  }
  return text;
}

}  // namespace

void checkIniFile(const std::string& path) {
  const std::string text = contentOf(path);
  startXmlPlatform();
  IniChecker handler(path);
  const std::unique_ptr<xercesc::SAX2XMLReader> reader(
      xercesc::XMLReaderFactory::createXMLReader());
  reader->setFeature(xercesc::XMLUni::fgSAX2CoreNameSpaces, false);
  reader->setContentHandler(&handler);
  reader->setLexicalHandler(&handler);
  reader->setErrorHandler(&handler);
  try {
    reader->parse(xercesc::MemBufInputSource(reinterpret_cast<const XMLByte*>(text.data()),
                                             text.size(), u"ini"));
  } catch (const xercesc::SAXParseException& error) {
    throw CorruptInput(path, concat("its XML is damaged in line ", error.getLineNumber(), " (",
                                    toUtf8(error.getMessage()), ")"));
  } catch (const xercesc::XMLException& error) {
    throw CorruptInput(path, toUtf8(error.getMessage()));
  }
}

}  // namespace prefilter
