#include "write/next_search.h"

#include "base/text.h"
#include "base/unicode.h"
#include "options/next/next_parameters.h"

namespace prefilter {

std::string nextParametersText(const Job& job, const Warn& warn) {
  if (job.next_engine) return job.next_engine->copyFor(databaseToSearch(job));
  warn("-out_parameters stays empty without -next_parameters");
  return "# There was no -next_parameters to copy.\n";
}

std::string nextSearchLine(const Job& job, const Reduction& reduction) {
  if (reduction.residues == 0) return "there is nothing to search";
  if (reduction.decoys == 0)
    return "the reduced database has no decoys, and decoys made from it would understate the FDR";
  const std::string tag = validUtf8(job.settings.decoys.tag);
  const std::string decoys = concat("the database's decoys, which ",
                                    reduction.tag_is_suffix ? "end in " : "start with ", tag);
  const NextEngine* const engine = job.next_engine.get();
  if (engine != nullptr && !job.parameters_path.empty()) {
    return concat("run ", engine->name(), " with ", validUtf8(job.shownPath(job.parameters_path)),
                  "; it uses ", decoys, ", and makes none");
  }
  return concat(
      engine != nullptr ? engine->name() : "the engine", " must use ", decoys, ", and make none",
      engine != nullptr ? concat(" (", engine->decoySettings(tag), ')') : "",
      reduction.level == EntryLevel::kPeptide ? ", and must not cleave" : "",
      engine != nullptr ? "; -out_parameters sets that"
                        : "; -next_parameters and -out_parameters set up Comet, Sage or MSFragger");
}

void warnOfUnknownTag(const Job& job, const Reduction& reduction, const Warn& warn) {
  const std::string usual = DecoyOptions().tag;
  const std::string& tag = job.settings.decoys.tag;
  if (job.next_engine || reduction.decoys == 0 ||
      (tag.starts_with(usual) && !reduction.tag_is_suffix))
    return;
  warn(concat("SimpleSearchEngine knows only decoys that start with ", usual,
              ", and would pass every hit in -out_fasta; for it, leave out -decoys:string, since "
              "the usual tags of a database are found without it and written as ",
              usual));
}

}  // namespace prefilter
