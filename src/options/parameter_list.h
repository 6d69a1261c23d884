#pragma once

#include <OpenMS/DATASTRUCTURES/Param.h>

#include <string>
#include <vector>

#include "openms/versions.h"

namespace prefilter {

/// Builds an OpenMS::Param with one statement per option: add() it, then restrict it.
class ParameterList {
 public:
  using Value = ParameterValue;

  void section(const std::string& name, const std::string& description) {
    parameters_.setSectionDescription(name, description);
  }

  ParameterList& add(const std::string& name, const Value& value, const std::string& description) {
    parameters_.setValue(last_ = name, value, description);
    return *this;
  }

  ParameterList& addFlag(const std::string& name, const std::string& description) {
    return add(name, "false", description).oneOf(std::vector<std::string>{"true", "false"});
  }

  ParameterList& between(int least, int most) {
    parameters_.setMinInt(last_, least);
    parameters_.setMaxInt(last_, most);
    return *this;
  }

  ParameterList& atLeast(int least) {
    parameters_.setMinInt(last_, least);
    return *this;
  }

  ParameterList& between(double least, double most) {
    parameters_.setMinFloat(last_, least);
    parameters_.setMaxFloat(last_, most);
    return *this;
  }

  template <typename Names>
  ParameterList& oneOf(const Names& names) {
    ParameterStrings choices;
    for (const auto& name : names) choices.emplace_back(std::string(name));
    parameters_.setValidStrings(last_, choices);
    return *this;
  }

  ParameterList& advanced() {
    parameters_.addTag(last_, "advanced");
    return *this;
  }

  [[nodiscard]] const OpenMS::Param& parameters() const { return parameters_; }

 private:
  OpenMS::Param parameters_;
  std::string last_;
};

}  // namespace prefilter
