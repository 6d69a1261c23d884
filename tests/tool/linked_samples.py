"""Made-up spectra of cross-linked peptides."""

import itertools
import random

from samples import ISOTOPE, PROTON, WATER, Scan, mass

BS3 = 138.068080
HYDROLYSED_BS3 = 156.078644


def _peptides(count):
    """Each has two lysines within it, after 3 and after 7 residues."""
    generator = random.Random(5)

    def letters(number):
        return "".join(generator.choices("ADEFGHLNQSTVWY", k=number))

    return [f"{letters(3)}K{letters(3)}K{letters(generator.randint(3, 6))}R" for _ in range(count)]


PEPTIDES = _peptides(80)
PROTEINS = {f"sp|Q{i}|P{i}_TEST": "".join(PEPTIDES[8 * i : 8 * i + 8]) for i in range(10)}


def fragments(peptide, shifts):
    """The masses of the b and y ions. `shifts` has what each site adds, by residue from 1."""
    whole = mass(peptide) + WATER + sum(shifts.values())
    for bond in range(1, len(peptide)):
        b_ion = mass(peptide[:bond]) + sum(add for site, add in shifts.items() if site <= bond)
        yield from (b_ion, whole - b_ion)


def scan_with(ions, daltons, isotope_error=0, noise=40):
    """Heavy ions have two charges, and show it by a second isotope peak."""
    generator = random.Random(daltons)
    peaks = [(generator.uniform(150, 1800), generator.uniform(5, 60)) for _ in range(noise)]
    for ion in ions:
        charge, height = 1 + (ion > 1200), generator.uniform(40, 200)
        peaks.append((ion / charge + PROTON, height))
        if charge > 1:
            peaks.append(((ion + ISOTOPE) / charge + PROTON, 0.8 * height))
    return Scan(sorted(peaks), (daltons + isotope_error * ISOTOPE) / 4 + PROTON, 4)


def pair_mass(a, b, linker=BS3):
    return mass(a + b) + 2 * WATER + linker


def pair_scan(a, site_a, b, site_b, linker=BS3, mono_link_of_b=None, **more):
    mono = {mono_link_of_b: HYDROLYSED_BS3} if mono_link_of_b else {}
    whole = pair_mass(a, b, linker) + sum(mono.values())
    ions = [
        *fragments(a, {site_a: whole - mass(a) - WATER}),
        *fragments(b, {site_b: mass(a) + WATER + linker, **mono}),
    ]
    return scan_with(ions, whole, **more)


def unlinked_ions(peptide, added=0, sites=()):
    """Of a peptide with a mono-link on one site, or a loop between two, in which no bond breaks."""
    ions = fragments(peptide, {sites[0]: added} if sites else {})
    within_loop = range(*sites) if len(sites) == 2 else ()
    return [ion for i, ion in enumerate(ions) if i // 2 + 1 not in within_loop]


def distinct_pairs(count):
    """Links between proteins, each of another pair of residues."""
    pairs = itertools.product(PEPTIDES[:16], PEPTIDES[16:32])
    return [pair_scan(a, 4, b, 8) for a, b in itertools.islice(pairs, count)]


def mixed_scans(count, proteins=3):
    """True pairs, and as many of which only one peptide, or none, has its ions."""
    generator = random.Random(0)
    scans = []
    for _ in range(count):
        a, b = generator.sample(PEPTIDES[: 8 * proteins], 2)
        scans.append(pair_scan(a, 4, b, 8))
        whole = pair_mass(a, b) + generator.choice((14.01565, 27.99491, 42.01057, -17.02655))
        ions = fragments(a, {4: whole - mass(a) - WATER}) if generator.random() < 0.7 else []
        scans.append(scan_with(ions, whole, noise=150))
    return scans
