#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace prefilter {

/// In UTF-16, as Xerces has all texts. The value ends in a zero.
struct XmlAttribute {
  std::u16string_view name;
  const char16_t* value = u"";
};
using XmlAttributes = std::span<const XmlAttribute>;

/// Null if there is none of that name.
inline const char16_t* valueOf(XmlAttributes attributes, std::u16string_view name) {
  const auto found = std::ranges::find(attributes, name, &XmlAttribute::name);
  return found == attributes.end() ? nullptr : found->value;
}

/// Follows a parser through a document. What it is shown lasts only for the call.
class XmlListener {
 public:
  virtual ~XmlListener() = default;

  virtual void startElement(std::u16string_view name, XmlAttributes attributes) = 0;
  virtual void endElement() = 0;
  virtual void characters(std::u16string_view text) = 0;
};

}  // namespace prefilter
