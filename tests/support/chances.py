"""Whether counts of outcomes fit their exact chances."""

from scipy.stats import chisquare

LEAST_EXPECTED = 5
SIGNIFICANCE = 1e-6  # hundreds of seeded samples are tested


def assert_fits(counts, chances):
    assert set(counts) <= {outcome for outcome, chance in chances.items() if chance}
    total, bins = sum(counts.values()), [[0, 0.0]]
    for outcome in sorted(chances, key=chances.get):  # rare outcomes share a bin
        if bins[-1][1] >= LEAST_EXPECTED:
            bins.append([0, 0.0])
        bins[-1][0] += counts.get(outcome, 0)
        bins[-1][1] += float(chances[outcome]) * total
    if len(bins) > 1:
        assert chisquare(*zip(*bins, strict=True)).pvalue > SIGNIFICANCE, bins
