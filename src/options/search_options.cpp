// Names, defaults, ranges and help texts. INI files and workflows depend on the names.
// The INI editors show nothing else, so each text names its unit: tests/tool/test_options.py.
#include "options/search_options.h"

#include <array>
#include <set>
#include <string>
#include <vector>

#include "options/crosslink_options.h"
#include "options/fdr_options.h"
#include "options/learning_options.h"
#include "options/presets.h"
#include "search/settings.h"

namespace prefilter {
namespace {

constexpr std::array kToleranceUnits{"ppm", "Da"};
constexpr int kHighestCharge = 50;
constexpr int kMostThreads = 1024;
constexpr double kLargestMassShift = 100'000;

void addEngine(OptionList& list) {
  std::vector<std::string> engines = engineNames();
  engines.insert(engines.begin(), "auto");
  list.add("engine", "auto",
           "What computes the scores. All engines give the same hits. 'auto' takes 'gpu' if a GPU "
           "can be used, and else 'cpu'.")
      .oneOf(engines);
}

void addMachine(OptionList& list) {
  list.add("gpu:device", 0, "Number of the GPU to use, as CUDA counts them from 0.").atLeast(0);
  list.add("gpu:peptide_sort", "cpu",
           "What brings equal peptides together where the host digests for a GPU: its string merge "
           "sort, Thrust's sort, or the CPU. All give the same peptides.")
      .oneOf(kPeptideSorts.names)
      .advanced();
  list.section("gpu", "The GPU");
  list.add("memory:host_mb", 0,
           "Most memory for the whole run, in MiB. 0 means most of what is free, within a "
           "container's or a cluster job's limit. Less changes the speed, never the hits.")
      .atLeast(0);
  list.add("memory:gpu_mb", 0,
           "Most GPU memory for the search's arrays, in MiB. 0 means most of what is free. Less "
           "changes the speed, never the hits.")
      .atLeast(0);
  list.section("memory", "Memory budgets");
}

void addPrecursor(OptionList& list) {
  list.add("precursor:mode", "closed",
           "Which peptides compete for a spectrum. 'closed': those within the tolerance of the "
           "precursor's mass. 'open': those within the open window. 'off': all. "
           "'isolation': those within the spectrum's isolation window, for DIA.")
      .oneOf(kPrecursorModes.names);
  list.add("precursor:mass_tolerance", 20.0,
           "Tolerance of the precursor's neutral mass to either side, in ppm or Da as "
           "mass_tolerance_unit says. In 'closed' mode it must be above 0.")
      .between(0.0, kLargestMassShift);
  list.add("precursor:mass_tolerance_unit", "ppm", "Unit of the precursor tolerance.")
      .oneOf(kToleranceUnits);
  list.add("precursor:isotopes", std::vector{0, 1},
           "Isotope errors to allow, each a number of carbon-13 steps of 1.003 Da. 1 means that "
           "the second isotope peak was taken for the monoisotopic one.")
      .between(-10, 10);
  list.add("precursor:open_min", -150.0,
           "Lowest observed minus peptide mass in 'open' mode, in Da.")
      .between(-kLargestMassShift, kLargestMassShift);
  list.add("precursor:open_max", 500.0,
           "Highest observed minus peptide mass in 'open' mode, in Da.")
      .between(-kLargestMassShift, kLargestMassShift);
  list.add("precursor:mass_offsets", std::vector<double>{},
           "Further closed windows, at these values of observed minus peptide mass, in Da. For "
           "example, 79.96633 also finds peptides with a phosphate.")
      .between(-kLargestMassShift, kLargestMassShift)
      .advanced();
  list.add("precursor:min_charge", 2,
           "Lowest precursor charge to try where the file states none, and in an isolation window.")
      .between(1, kHighestCharge);
  list.add(
          "precursor:max_charge", 4,
          "Highest precursor charge to try where the file states none, and in an isolation window.")
      .between(1, kHighestCharge);
  list.add("precursor:isolation_width", 2.0,
           "Width of the window around the precursor where the file states none, in m/z. Outside "
           "'isolation' mode, further peptides may lie 1 m/z beyond it.")
      .between(0.0, kLargestMassShift)
      .advanced();
  list.section("precursor", "Precursors");
}

void addChimeric(OptionList& list) {
  list.add("chimeric:max_peptides", kUsualPeptidesOfSpectrum,
           "Largest number of peptides for one spectrum. Survey scans correct the precursors, and "
           "at high "
           "resolution the peaks that a hit leaves are searched against the whole isolation "
           "window. 1 searches only the precursors as they are stated.")
      .between(1, 32);
  list.section("chimeric", "Chimeric spectra");
}

void addFragment(OptionList& list) {
  list.add("fragment:mass_tolerance", 20.0,
           "Tolerance of a fragment's m/z to either side, in ppm or Da as mass_tolerance_unit "
           "says: 1 to 10000 ppm, or 0.001 to 5 Da. Ion traps need about 0.5 Da.")
      .between(0.001, 10'000.0);
  list.add("fragment:mass_tolerance_unit", "ppm", "Unit of the fragment tolerance.")
      .oneOf(kToleranceUnits);
  list.add("fragment:ion_types", Words{"b", "y"},
           "Ion series to match: b y for CID and HCD, c z for ETD. z is the radical z+1 ion.")
      .oneOf(kIonTypes.names);
  list.addFlag("fragment:ion_types_by_activation",
               "Choose each spectrum's ion series from its activation: b y for CID and HCD, c z "
               "for ETD and ECD, b c y z for EThcD. ion_types then holds where none is stated.");
  list.section("fragment", "Fragment ions");
}

void addPeptide(OptionList& list) {
  list.add("peptide:specificity", "full",
           "Ends of a peptide that must be cuts of the enzyme: both ('full'), at least one "
           "('semi'), or 'none'.")
      .oneOf(kSpecificities.names);
  list.add("peptide:missed_cleavages", 2,
           "Highest number of the enzyme's cuts within a peptide. No limit applies with "
           "specificity 'none'.")
      .between(0, kLongestPeptide);
  list.add("peptide:min_size", 7, "Length of the shortest peptide, in residues.")
      .between(1, kLongestPeptide);
  list.add("peptide:max_size", 40, "Length of the longest peptide, in residues.")
      .between(1, kLongestPeptide);
  list.addFlag("peptide:clip_methionine",
               "Also search each protein without its initial methionine.");
  list.add("peptide:shortlist", "auto",
           "Score peptides on the CPU as they are digested, without an index. 'auto' does so where "
           "that is quicker, unless the GPU digests. It changes the speed, never the hits.")
      .oneOf(kShortlistUses.names)
      .advanced();
  list.add("peptide:anchors", "auto",
           "Where any shift is allowed, score only the peptides whose ends match pairs of ions "
           "best. 'auto' does so in large searches that are not fully specific. 'never' scores "
           "them all, which is far slower and may find a few more.")
      .oneOf(kAnchorUses.names)
      .advanced();
  list.section("peptide", "Peptides");
}

void addModifications(OptionList& list, const ChemistryCatalogue& catalogue) {
  std::set<std::string> names;
  for (const UniModEntry& entry : catalogue.unimod) names.insert(entry.name);
  list.add("modifications:fixed", Words{"Carbamidomethyl (C)"},
           "Modifications that are always there, by UniMod name, such as 'TMT6plex (N-term)'.")
      .oneOf(names)
      .orOtherSpellings();
  list.add("modifications:variable", Words{"Oxidation (M)"},
           "Modifications that may be there, by UniMod name, such as 'Acetyl (Protein N-term)'. "
           "The command line also takes 'Phospho (STY)' and 'UNIMOD:21 (S)'.")
      .oneOf(names)
      .orOtherSpellings();
  list.add("modifications:fixed_masses", Words{},
           "Fixed modifications by their mass in Da, with a site as in UniMod's names, such as "
           "'28.0313 (N-term)'.");
  list.add("modifications:variable_masses", Words{},
           "Variable modifications by their mass in Da, such as '114.04293 (K)'. Each adds to the "
           "fixed modification of its site.");
  list.add("modifications:channels", Words{},
           "Label channels, of which each peptide has exactly one. Each is 'none', or names and "
           "masses joined by ';', such as 'Label:13C(6) (K); Label:13C(6) (R)'.");
  list.add("modifications:labile", Words{"auto"},
           "The modifications that a collision may knock off the fragments, by name or mass. "
           "'auto' stands for sugars, sulfate, ADP-ribose and others that UniMod lists as lost.")
      .advanced();
  list.add(
          "modifications:diagnostic_ions", std::vector<double>{},
          "The m/z of ions that show a labile modification, beside those of sugars and ADP-ribose.")
      .between(1.0, kLargestMassShift)
      .advanced();
  list.add("modifications:blocking", Words{"auto"},
           "The variable modifications at which the enzyme does not cut, by name or mass. 'auto' "
           "stands for GG, acyl groups and trimethyl on K, and citrulline.")
      .advanced();
  list.add("modifications:metabolic_label", "none",
           "The isotope that the sample was grown on. With '15N', every residue is heavier by its "
           "nitrogens.")
      .oneOf(kMetabolicLabels.names);
  list.add("modifications:variable_max_per_peptide", 2,
           "Highest number of variable modifications on one peptide. A label that is on all its "
           "sites does not count.")
      .between(0, kLongestPeptide);
  list.add("modifications:max_forms_per_peptide", 4096,
           "Highest number of modified forms of one peptide. Those with the fewest modifications "
           "are kept, and "
           "the summary counts the peptides that had more.")
      .between(1, 1'000'000)
      .advanced();
  list.addFlag("modifications:discover",
               "Find the run's frequent mass shifts in an open search, name them from UniMod, and "
               "search again with them as modifications.");
  list.section("modifications", "Modifications");
}

void addDecoys(OptionList& list) {
  list.add("decoys:mode", "auto",
           "Where the decoys come from. 'auto': use the database's decoys, or generate them if it "
           "has none. 'generate': "
           "generate them, in place of any that it has. 'off': generate none.")
      .oneOf(kDecoyModes.names);
  list.add("decoys:string", "DECOY_",
           "Prefix or suffix of the database's decoy accessions, and prefix of generated ones. Any "
           "one word.");
  list.section("decoys", "Decoys");
}

void addScore(OptionList& list) {
  list.add("score:type", "calibrated",
           "'calibrated': the best candidates are rescored, with any mass shift in its place, and "
           "get the negative log10 of an e-value. "
           "'weighted': deisotoped peaks, weighted by intensity rank and mass error. 'count' and "
           "'gaussian': the scores of CandidateVectorSearch, on all peaks.")
      .oneOf(kScoreTypes.names)
      .advanced();
  list.addFlag("score:normalize",
               "Divide the 'count' or 'gaussian' score by the number of the peptide's ions.")
      .advanced();
  list.add("score:max_peaks", 150,
           "Number of the strongest peaks that the 'calibrated' and 'weighted' scores use.")
      .between(1, 100'000)
      .advanced();
  list.section("score", "The score");
}

void addReport(OptionList& list) {
  list.add("report:top_hits", 10, "Number of candidates to keep for each spectrum, best first.")
      .between(1, static_cast<int>(kMaxTopHits));
  list.add("report:max_total_hits", 2'000'000'000,
           "Highest number of hits to write in all, as a guard against a full disk. The run stops "
           "with an error before it passes it. 0 means no limit.")
      .atLeast(0)
      .advanced();
  list.addFlag("report:features", "Add each hit's rescoring features to -out_tsv.");
  list.addFlag("report:fragments",
               "Add each hit's matched fragments to -out_tsv and the idXML, from which TOPPView "
               "draws them.");
  list.section("report", "What is reported");
}

void addPreset(OptionList& list) {
  Words names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  list.add("preset", Words{},
           "Kinds of experiment, which can be combined. Each adds its modifications, and sets "
           "options that are otherwise left at their defaults.")
      .oneOf(names);
}

void addEnzyme(OptionList& list, const ChemistryCatalogue& catalogue) {
  Words names;
  for (const auto& [name, rule] : catalogue.enzymes) names.push_back(name);
  list.add("enzyme", "Trypsin",
           "The enzyme that digested the sample. 'unspecific cleavage' cuts everywhere, and 'no "
           "cleavage' takes each entry of the database for one peptide.")
      .oneOf(names);
  list.add("enzyme_rule", "",
           "A regular expression for the cuts, in place of -enzyme, such as '(?<=[FWY])(?!P)'. It "
           "may look at two residues before a cut and one after it.");
}

}  // namespace

void addSearchOptions(OptionList& list, const ChemistryCatalogue& catalogue) {
  addPreset(list);
  addEnzyme(list, catalogue);
  list.add("threads", 0,
           "Number of threads, or 0 for all cores. It changes the speed, never the hits.")
      .between(0, kMostThreads);
  addEngine(list);
  addReport(list);
  addFdrOptions(list);
  addPrecursor(list);
  addChimeric(list);
  addFragment(list);
  addPeptide(list);
  addModifications(list, catalogue);
  addLearningOptions(list);
  addCrosslinkOptions(list);
  addDecoys(list);
  addScore(list);
  addMachine(list);
}

void addReductionOptions(OptionList& list) {
  list.addInput("next_parameters", {"params", "json"},
                "A parameter file of Comet, Sage or MSFragger, whose search -out_fasta is to "
                "cover. It also gives this search what no option or preset does");
  list.addOutput("out_parameters", {"params"},
                 "A copy of -next_parameters that searches -out_fasta with its decoys")
      .orFormats({"json"});
  list.add("out_fasta_level", "protein",
           "The entries of -out_fasta: whole proteins, or peptides for a search without cleavage.")
      .oneOf(kEntryLevels.names);
  list.add("selection:scope", "wide",
           "'wide' keeps what any likely next search could identify, also with other modifications "
           "and ends. 'search' keeps what this one finds, and is quicker.")
      .oneOf(kSelectionScopes.names);
  list.add("selection:chance_share", ReductionOptions{}.chance_fraction,
           "The fraction of the database that may be kept for chance candidates; the wide scope "
           "takes up to about half of it. The more spectra, the more a candidate must then stand "
           "out. 1 keeps every candidate.")
      .between(1e-6, 1.0);
  list.addFlag("selection:keep_all",
               "Write every protein and its decoy, for a search to compare with.")
      .advanced();
  list.section("selection", "What -out_fasta holds");
}

}  // namespace prefilter
